import { describe, expect, test } from "vitest";
import { encodeRecords, exportTable, importTable } from "./support.js";

describe("a file as a spreadsheet saves it", () => {
  const clean = "id,price,city\n1,2.5,Köln\n2,,Oslo\n3,1200,\n";
  const expected = [
    { id: "int64 [1]", price: "float32 [2.5]", city: "string ['Köln']" },
    { id: "int64 [2]", city: "string ['Oslo']" },
    { id: "int64 [3]", price: "float32 [1200]" },
  ];
  const semicolons = clean.replaceAll(",", ";");
  const utf16 = Buffer.from(`\ufeff${clean.replaceAll(",", "\t")}`, "utf16le");
  test.each(
    Object.entries({
      clean,
      "byte order mark": `\ufeff${clean}`,
      "UTF-16 with tabs": utf16,
      "big-endian UTF-16": Buffer.from(utf16).swap16(),
      CRLF: clean.replaceAll("\n", "\r\n"),
      CR: clean.replaceAll("\n", "\r"),
      "no final line break": clean.trimEnd(),
      semicolons,
      "decimal commas": semicolons.replace("2.5", "2,5"),
      "thousands separators": semicolons.replace("2.5", "2,5").replace("1200", "1.200"),
      "quoted decimal commas": clean.replace("2.5", '"2,5"'),
      "sep=": `sep=|\r\n${clean.replaceAll(",", "|")}`,
      "empty rows": `,,\n\n${clean.replace("\n2", "\n,,\n\n2")},,\n`,
      "empty last columns": clean.replaceAll("\n", ",,\n"),
      "every cell quoted": `${clean}\n`.replace(/(?<=^|,|\n)[^,\n]*(?=[,\n])/g, '"$&"'),
      "padded numbers": clean.replace("id,price", "id, price").replace("2.5", " 2.5 "),
      "a space after each comma": clean.replaceAll(",", ", "),
      "NA for a number": clean.replace("2,,", "2,NA,"),
    }),
  )("%s", async (_, table) => {
    expect(await importTable(table)).toEqual(expected);
  });

  test("in a legacy encoding needs the option encoding", async () => {
    const table = Buffer.from(clean, "latin1");
    await expect(importTable(table)).rejects.toMatchObject({ hint: "setEncoding" });
    expect(await importTable(table, { encoding: "windows-1252" })).toEqual(expected);
  });
});

test.each([
  ["1 2", {}, "int64 [1]"],
  ["1 2.5", {}, "float32 [1]"],
  ["TRUE false", {}, "int64 [1]"],
  ["007 8", {}, "string ['007']"],
  ["007 8", { dtypes: { x: "int64" } }, "int64 [7]"],
  ["7 8", { dtypes: { x: "string" } }, "string ['7']"],
  ["1 one", {}, "string ['1']"],
  ["NA NA", {}, "string ['NA']"],
  ["-inf 1", {}, "float32 [-Infinity]"],
  ["\u22122 1", {}, "int64 [-2]"],
  ["2,5 1", {}, "float32 [2.5]"],
  ["1.234 1", {}, "float32 [1.23399997]"],
  ["1.234 1", { decimalSeparator: "," }, "int64 [1234]"],
  ["16777217 0.5", { dtypes: { x: "float32" } }, "float32 [16777216]"],
])("reads the column %j with %j as %s", async (cells, options, expected) => {
  const [first] = await importTable(`x\n${cells.replace(" ", "\n")}\n`, options);
  expect(first.x).toBe(expected);
});

test("takes a type from all rows, not from the first ones", async () => {
  const records = await importTable(`x,y\n${`1,${"a".repeat(1000)}\n`.repeat(600)}0.5,b\n`);
  expect([records[0].x, records.at(-1).x]).toEqual(["float32 [1]", "float32 [0.5]"]);
});

test("names the unnamed index that pandas writes", async () => {
  expect(await importTable(",x\n0,a\n")).toEqual([{ index: "int64 [0]", x: "string ['a']" }]);
});

test.each([
  ["a,b\n1,2\n3\n", "row 3: expected 2 cells, as in the header, but found 1"],
  ["a,b\n1,2,3\n", 'row 2: cell 3 has the value "3", but no name'],
  ["Sales\na,b,c\n1,2,3\n", 'row 2: cell 2 has the value "b", but no name in the header'],
  ["1,0.5\n2,0.25\n", "row 1: expected the names of the columns, but found the number 0.5"],
  ["a,a\n1,2\n", 'two columns have the name "a"'],
  ['a,b\n1,"x\n', "row 2: a quoted cell has no closing quote"],
  ['a,b\n1,"x\\"y"\n', "row 2: a quoted cell continues after its closing quote"],
  ["a\tb\n1\t1,234\n", 'row 2, column "b": "1,234" has either a decimal or a thousands'],
  ["a\n1\n9223372036854775808\n", 'row 3, column "a": int64 cannot hold 9223372036854775808'],
  ["a\n0.5\n16777217\n", 'row 3, column "a": float32 cannot hold 16777217'],
  ["a\n1e39\n", 'row 2, column "a": float32 cannot hold 1e+39'],
  ["a\n1e999\n", 'row 2, column "a": float32 cannot hold'],
  ["a\n1e-60\n", "float32 cannot hold 1e-60, which would become 0"],
  [`a\n${"1\n".repeat(9)}Total\n`, 'row 11, column "a": expected a number, as in other rows'],
  ["a\n#DIV/0!\n1\n", 'row 2, column "a": expected a number, as in other rows'],
  ["", "the input is empty"],
  ["PK\x03\x04", "a zip archive or a workbook"],
])("rejects %j", async (table, message) => {
  await expect(importTable(table)).rejects.toThrow(message);
});

test("rejects text in a column that is declared numeric", async () => {
  await expect(importTable("a\n1\nx\n", { dtypes: { a: "int64" } })).rejects.toThrow(
    'row 3, column "a": expected a number, but found "x"',
  );
});

describe("an export", () => {
  const exportCsv = async (...records) =>
    String(await exportTable(await encodeRecords(records.map((context) => ({ context }))), "csv"));

  test("keeps formulas text", async () => {
    const csv = await exportCsv({ "=name": "=1+1", b: "x;=A1" }, { "=name": "'@a", b: "-5" });
    expect(csv).toBe(`'=name,b\n"'=1+1","x;'=A1"\n"''@a","-5"\n`);
    expect(await importTable(csv)).toEqual([
      { "=name": "string ['=1+1']", b: "string ['x;=A1']" },
      { "=name": "string [''@a']", b: "string ['-5']" },
    ]);
  });

  test.each([
    [[{ a: [1n, 2n] }], 'the feature "a": it has lists'],
    [[{ a: 1n }, { a: new BigInt64Array() }], 'the feature "a": it has lists'],
    [[{ a: "x" }, { a: Uint8Array.of(0xff) }], "its value in record 1 is not UTF-8"],
    [[{ a: "x" }, {}], "record 1, which has none of the features"],
  ])("rejects what a cell cannot hold (%#)", async (records, message) => {
    await expect(exportCsv(...records)).rejects.toThrow(message);
  });
});
