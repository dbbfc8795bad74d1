import { ConfigProto, messageType, TensorProtoError } from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory, readJsonLines, toHex } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { Sink } from "../support/kitchen.js";
import { corruptBytes } from "../support/random.js";

describe("handwritten text", () => {
  const cases = readJsonLines(`${dataDirectory}typed.jsonl`).filter((row) => "text" in row);

  test.each(cases.filter((row) => "hex" in row))("$name", ({ type, text, hex }) => {
    const { encode, fromText } = messageType(type);
    expect(toHex(encode(fromText(text)))).toBe(hex);
    expect(toHex(encode(fromText(Buffer.from(text))))).toBe(hex);
  });

  const advice = {
    "misspelled field": "did you mean log_device_placement?",
    "JSON name in text": "text format spells it allow_soft_placement",
    "field at the wrong level": "it belongs inside gpu_options",
    "misspelled enum": "Toggle; its values are DEFAULT, ON, OFF",
    "equals sign": "write a colon",
    "curly quotes": "curly quote; use straight quotes",
    "no-break space": "no-break space",
    "Windows path": "\\m is not a valid escape; in a Windows path, double each backslash or use /",
    "string without quotes": "is a string, and needs quotes",
    "decimal comma": "write a decimal point",
    "brace never closed": "gpu_options, opened on line 1, is not closed",
    "field set twice": "already set on line 1",
    "C++ comment": "comments start with #",
    "JSON given as text": "expected text format, but found JSON",
  };

  test.each(cases.filter((row) => "error" in row))("$name", ({ name, type, text, line }) => {
    const error = captureError(() => messageType(type).fromText(text));
    expect(error.reason).toContain(advice[name]);
    expect(error.line).toBe(line);
    expect(error.excerpt).toBe(`${text.split("\n")[line - 1]}\n${" ".repeat(error.column - 1)}^`);
  });
});

// ▸ marks the expected location.
test.each([
  [
    "gpu_options {\n  allow_growth: true▸\n\n",
    "gpu_options, opened on line 1, is not closed; add }",
  ],
  ["gpu_options < ▸}", "add >"],
  ["gpu_options {}\n▸}", "no message is open"],
  ['device_filters: ["a"▸, ]', "no trailing comma"],
  ['device_filters: ["a"\n▸placement_period: 1', "close the list opened on line 1"],
  ['device_filters: ▸"C:\\\\dir\\"', "double each backslash"],
  ['device_filters: "C:▸\\Users"', "Windows path"],
  ['device_filters: ▸"a”', "straight quote"],
  ["device_filters: ▸/job:a", "needs quotes"],
  ["placement_period: ▸–1", "ASCII minus"],
  ["placement_period▸：1", "full-width character; use :"],
  ["▸\u200bplacement_period: 1", "invisible character"],
  ['placement_period: ▸"1"', "without quotes"],
  ["placement_period: 1▸,000", "thousands separator"],
  ["placement_period: ▸08", "octal"],
  ["placement_period: ▸2147483648", "out of range for int32"],
  ["placement_period: ▸[1]", "one value, not a list"],
  ["allow_soft_placement: ▸yes", "true or false"],
  ["gpu_options: ▸None", "{ to open the message gpu_options"],
  ["gpu_options▸.allow_growth: true", "gpu_options { allow_growth"],
  ['▸"placement_period": 1', "only JSON quotes names"],
  ["▸```\nplacement_period: 1\n```", "Markdown code fence"],
  ["▸/* c */", "comments start with #"],
  ["▸\x08\x01", "may be binary protobuf"],
])("%j: %s", (marked, advice) => {
  const before = marked.slice(0, marked.indexOf("▸")).split("\n");
  const error = captureError(() => ConfigProto.fromText(marked.replace("▸", "")));
  expect(error.reason).toContain(advice);
  expect([error.line, error.column]).toEqual([before.length, before.at(-1).length + 1]);
});

test("the excerpt of a long line is short, and holds no control character", () => {
  const text = `text: "${"é".repeat(5000)}\x1b[2J" oops: 1 ${"#".repeat(5000)}`;
  const { excerpt, column } = captureError(() => Sink.fromText(text));
  const [line, caret] = excerpt.split("\n");
  expect(column).toBe(text.indexOf("oops") + 1);
  expect(line.slice(caret.length - 1)).toMatch(/^oops: 1 #{1,40}…$/);
  expect(line).toMatch(/^…é{1,60}\uFFFD/);
});

test("ignoreUnknown skips what the schema lacks, and reports each field", () => {
  const ignored = [];
  const text = `newer { a: [1, -inf] b < c: "}" 'x' > [an.extension] {} } small: 1
colors: [BLUE, GREEN]
inner { by_name { key: "a" value: BLUE } by_name { key: "b" value: GREEN } }`;
  const message = Sink.fromText(text, { ignoreUnknown: true, onIgnored: (f) => ignored.push(f) });
  expect(Sink.toJson(message)).toBe(
    '{"small":1,"colors":["GREEN"],"inner":{"byName":{"b":"GREEN"}}}',
  );
  expect(ignored).toEqual([
    { path: "newer", line: 1, column: 1 },
    { path: "colors", line: 2, column: 10 },
    { path: 'inner.by_name["a"]', line: 3, column: 35 },
  ]);
});

test.each(["inner {", "newer {", "newer: [{"])("%j repeated without limit", (opening) => {
  for (const maxDepth of [100, 500]) {
    const parse = () => Sink.fromText(opening.repeat(200_000), { ignoreUnknown: true, maxDepth });
    expect(captureError(parse).code).toBe("LIMIT_EXCEEDED");
  }
});

test("truncated or corrupt text is rejected, or else round-trips", () => {
  const text =
    Buffer.from(`small: -0x1f text: "\\u00e9\\n" 'é' data: "\\377\\x0" floats: [1.5f, nan] # c
by_name { key: "a" value: GREEN } any { [x/kitchen.Sink] < first: 1; flag: t > }`);
  const inputs = Array.from(text, (_, size) => text.subarray(0, size));
  for (let seed = 0; seed < 5000; seed++) inputs.push(corruptBytes(text, seed));
  let accepted = 0;
  for (const [i, bytes] of inputs.entries()) {
    let message;
    try {
      message = Sink.fromText(bytes, { ignoreUnknown: i % 2 === 0 });
    } catch (error) {
      if (error instanceof TensorProtoError && error.line > 0) continue;
      throw error;
    }
    expect(Sink.equals(Sink.fromText(Sink.toText(message)), message)).toBe(true);
    accepted++;
  }
  expect(accepted).toBeGreaterThan(50);
});

test("onIgnored must be a function", () => {
  const parse = () => Sink.fromText("", { ignoreUnknown: true, onIgnored: [] });
  expect(captureError(parse).code).toBe("INVALID_ARGUMENT");
});
