import { expect, test } from "vitest";
import { importTable } from "./support.js";

test("reads the lines that other programs write", async () => {
  const lines = [
    '\ufeff{"id": 9007199254740993, "x": 1, "ok": true, "user": {"name": "a\\/b"}, "tags": []}\r',
    "",
    '{"id": null, "x": 0.5, "ok": false, "tags": ["\\u00e9", {"b64": "/w=="}], "y": NaN}',
  ];
  expect(await importTable(lines.join("\n"))).toEqual([
    {
      id: "int64 [9007199254740993]",
      x: "float32 [1]",
      ok: "int64 [1]",
      "user/name": "string ['a/b']",
      tags: "string []",
    },
    { x: "float32 [0.5]", ok: "int64 [0]", tags: "string ['é',0xff]", y: "float32 [NaN]" },
  ]);
});

test("reads lists of lists as feature lists", async () => {
  expect(await importTable('{"context":{"a":1},"m":[]}\n{"m":[[1],[2,3]]}')).toEqual([
    { "context/a": "int64 [1]", "m[]": [] },
    { "m[]": ["int64 [1]", "int64 [2,3]"] },
  ]);
});

test("a declared dtype converts between numbers and digits", async () => {
  const dtypes = { a: "string", b: "int64" };
  expect(await importTable('{"a":1.50,"b":"12"}', { dtypes })).toEqual([
    { a: "string ['1.50']", b: "int64 [12]" },
  ]);
});

test("an unselected column may hold anything", async () => {
  const table = '{"a":1,"b":[{"c":[null]}]}';
  expect(await importTable(table, { columns: ["a"] })).toEqual([{ a: "int64 [1]" }]);
});

test.each([
  ['{"a":"x"}', 6, 'feature "a": expected int64, but found the string "x"'],
  ['{"a":[1,null]}', 9, 'feature "a": a feature cannot hold null in a list'],
  ['{"a":[{"b":1}]}', 7, 'feature "a": a feature cannot hold an object in a list'],
  ['{"b":[[[1]]]}', 8, 'feature "b": a feature cannot hold a third level of lists'],
  ['{"a":9223372036854775808}', 6, "int64 cannot hold 9223372036854775808"],
  ['{"b":1e999}', 6, "float32 cannot hold 1e999"],
  ['{"b":[0.5,123456789]}', 11, "float32 cannot hold 123456789"],
  ['{"b":{"b64":"!"}}', 6, 'invalid base64 "!"'],
  ['{"a":1,"a":2}', 12, "the line has this name twice"],
  ['{"a":\n1}\n', 1, "expected the object on a single line"],
  ["[1]", 1, "expected an object on each line"],
  ['{"a":1', 7, "expected ',' or '}'"],
])("rejects %j with its location", async (line, column, reason) => {
  const padding = `{"a":1,"text":"${"x".repeat(1000)}"}\n`.repeat(300);
  await expect(importTable(padding + line)).rejects.toMatchObject({
    line: 301,
    column,
    reason: expect.stringContaining(reason),
  });
});
