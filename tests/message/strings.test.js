import { deepStrictEqual } from "node:assert/strict";
import { Features, NodeDef, parseBytes } from "tensorproto";
import { expect, test } from "vitest";

const createName = (index) => `${"é_😀x".repeat(index % 9)}${index}`;

test("strings that recur from call to call keep their values", () => {
  // There are more names than the cache has elements, so they replace each other.
  for (let call = 0; call < 3000; call++) {
    const input = Array.from({ length: call % 70 }, (_, i) =>
      createName((call * 7 + i * i) % 1500),
    );
    deepStrictEqual(NodeDef.decode(NodeDef.encode({ input })).input, input);
  }
});

test("cached strings survive a getter that starts another instance", () => {
  const bytes = NodeDef.encode({ name: "outer", op: "Add" });
  const node = {
    get name() {
      parseBytes("0a 00");
      return NodeDef.decode(NodeDef.encode({ name: "inner" })).name;
    },
  };
  NodeDef.decode(bytes);
  expect(NodeDef.clone(node).name).toBe("inner");
  expect(NodeDef.decode(bytes)).toMatchObject({ name: "outer", op: "Add" });
});

test.each([2, 15, 16, 17, 33, 300])("a map of %i keys is written in byte order", (keyCount) => {
  const prefixes = ["", "a", "a\0", "image/ob", "image/object/bbox/", "é", "\uffff", "😀"];
  const keys = Array.from(
    { length: keyCount },
    (_, i) =>
      prefixes[(i * 5) % prefixes.length] + (i < prefixes.length ? "" : `_${(i * 37) % 307}`),
  );
  const encodeKeys = (list) =>
    Features.encode({ feature: Object.fromEntries(list.map((key) => [key, {}])) });
  const sorted = keys.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  const expected = Buffer.concat(sorted.map((key) => encodeKeys([key])));
  expect(Buffer.from(encodeKeys(keys))).toEqual(expected);
  expect(Buffer.from(encodeKeys(sorted))).toEqual(expected);
});
