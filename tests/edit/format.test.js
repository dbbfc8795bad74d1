import { formatText } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";

test.for([
  ["", ""],
  ["\uFEFFa:1;b : < c:'x',d{} >\r\n", "a: 1\nb {\n  c: 'x'\n  d {\n  }\n}\n"],
  ["\n\n# a \n\n\n\nb {\n\n\tc: 1,#d\n\n#e\n\n}#f", "# a\n\nb {\n  c: 1  #d\n\n  #e\n}  #f\n"],
  ["a # b\n: - # c\n 1", "# b\n# c\na: -1\n"],
  ["a: [1,\n\n-2] b: [] c [{}]", "a: [1, -2]\nb: []\nc: [\n  {\n  }\n]\n"],
  ["a: [1, # b\n2]", "a: [\n  1,  # b\n  2\n]\n"],
  ["a: 'b' \"#c\"", "a: 'b'\n    \"#c\"\n"],
  ["[ a . b ]: 0x1F [c/d.E] {}", "[a.b]: 0x1F\n[c/d.E] {\n}\n"],
])("%j", ([text, expected]) => {
  expect(formatText(text)).toBe(expected);
});

test("a long list of scalars wraps at 100 columns", () => {
  const lines = formatText(`a: [${Array(40).fill(1000)}]`).split("\n");
  expect(lines.map(({ length }) => length)).toEqual([99, 97, 49, 0]);
});

test.for([
  ["a {\n  b: 1", "INVALID_TEXT", 2],
  ['{"a": 1}', "INVALID_TEXT", 1],
  ["a {".repeat(101), "LIMIT_EXCEEDED", 1],
  [Buffer.from("a: 1\n# é", "latin1"), "INVALID_UTF8", 2],
])("invalid input %#", ([text, code, line]) => {
  expect(captureError(() => formatText(text))).toMatchObject({ code, line });
});
