// Text format as a language, with protoc as the reference in both directions.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { kitchenSet, Sink } from "../support/kitchen.js";
import { runInTemporaryDirectory, runProtoc } from "../support/protoc.js";
import { createRandomBytes } from "../support/random.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeGroup,
  encodeInteger,
  encodeTag,
} from "../support/wire.js";

function convertWithProtoc(action, input) {
  return runInTemporaryDirectory((directory) => {
    const set = join(directory, "set.binpb");
    writeFileSync(set, kitchenSet);
    return runProtoc([`--descriptor_set_in=${set}`, `--${action}=kitchen.Sink`], input);
  });
}

describe("toText prints as protoc --decode does", () => {
  const edges = [
    0,
    -0,
    0.1,
    1e-5,
    1e6,
    123456.7,
    1e15,
    1e16,
    1e-45,
    5e-324,
    Infinity,
    -Infinity,
    NaN,
  ];
  test.each(
    Object.entries({
      "floats and doubles": {
        floats: [...edges, ...new Float32Array(createRandomBytes("f", 20_000).buffer)],
        doubles: [...edges, ...new Float64Array(createRandomBytes("d", 20_000).buffer)],
      },
      "every byte, and text": {
        data: Uint8Array.from({ length: 256 }, (_, i) => i),
        text: `plain for more than sixteen bytes, é😀 "'\\?\t\0`,
      },
      "integers, enums, maps and presence": {
        ...{ small: -(2 ** 31), large: -(2n ** 63n), unsignedLarge: 2n ** 64n - 1n },
        ...{ colors: ["GREEN", 7, "RED"], flag: false, second: "", inner: { inner: {} } },
        byName: { b: "RED", a: "GREEN", "": "RED", é: "RED" },
        byNumber: { 10: true, 9: false, "-1": true },
      },
      "unknown fields": {
        inner: {
          $unknown: concatBytes(
            ...[
              encodeInteger(100, -1),
              encodeFloat(101, 1),
              encodeTag(102, 1),
              createRandomBytes(1, 8),
              encodeDelimited(103),
            ],
            ...[
              encodeDelimited(104, "not a message"),
              encodeDelimited(105, encodeDelimited(1, encodeInteger(2, 3))),
            ],
            encodeGroup(106, encodeInteger(1, 2), encodeGroup(2)),
          ),
        },
      },
      "an Any of an unknown type": { any: { typeUrl: "x/no.Such", value: encodeInteger(1, 1) } },
    }),
  )("%s", (_, message) => {
    expect(Sink.toText(message)).toBe(convertWithProtoc("decode", Sink.encode(message)).toString());
  });
});

describe("an Any", () => {
  const typeUrl = "type.googleapis.com/kitchen.Sink";

  test("is printed as its content, which protoc reads", () => {
    const message = { any: { typeUrl, value: Sink.encode({ small: 1 }) } };
    const text = Sink.toText(message);
    expect(text).toBe(`any {\n  [${typeUrl}] {\n    small: 1\n  }\n}\n`);
    expect(new Uint8Array(convertWithProtoc("encode", text))).toEqual(Sink.encode(message));
  });

  test.each([encodeInteger(999, 1), Uint8Array.of(255)])(
    "stays bytes where text would lose some",
    (value) => {
      expect(Sink.fromText(Sink.toText({ any: { typeUrl, value } })).any).toEqual({
        typeUrl,
        value,
      });
    },
  );
});

test.each([
  "small: - 017, large: -0X7f; unsigned_large: 18446744073709551615 color: 1 colors: [] colors: [-5, RED]",
  "floats: [1, 1., .5, 1E3, 1e+3F, 1f, -Infinity, INF, 3.5e38, 1e-60, 16777217] doubles: [1e999, -0, 18446744073709551616]",
  String.raw`text: 'a"' "b'" # c
  "\u00e9\U0001F600" data: "\a\b\f\v\?\1\12\123\1234\x1\x123"`,
  'inner < inner: { flag: f } >, by_name: [{ key: "a" }, < value: GREEN >] by_number { value: 1 key: -1 }',
])("fromText reads as protoc --encode does: %s", (text) => {
  expect(Sink.fromText(text)).toEqual(
    Sink.decode(new Uint8Array(convertWithProtoc("encode", text))),
  );
});

test.each([
  "small 1",
  "small: 1.0",
  "unsigned_large: -0",
  "flag: 2",
  "doubles: 0x10",
  "floats: [1,]",
  'text: "a\nb"',
  'first: 1 second: "a"',
  "inner {} inner {}",
])("both reject %j", (text) => {
  expect(() => convertWithProtoc("encode", text)).toThrow("Failed to parse input");
  expect(captureError(() => Sink.fromText(text)).code).toBe("INVALID_TEXT");
});
