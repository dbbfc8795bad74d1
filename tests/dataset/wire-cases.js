// Encodings of Examples that writers may produce, with the values that TensorFlow reads from them.
// tests/interop/columns.interop.js checks those against TensorFlow.
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeInteger,
  encodePacked,
} from "../support/wire.js";

export const encodeInt64s = (...values) => encodeDelimited(3, encodePacked(1, values));
export const encodeFloats = (...values) =>
  encodeDelimited(2, encodeDelimited(1, Float32Array.from(values)));
export const encodeStrings = (...values) =>
  encodeDelimited(1, ...values.map((value) => encodeDelimited(1, value)));
export const encodeEntry = (name, ...value) =>
  encodeDelimited(1, encodeDelimited(1, name), encodeDelimited(2, ...value));
export const encodeFeatures = (...entries) => encodeDelimited(1, ...entries);
export const encodeFeatureLists = (...entries) => encodeDelimited(2, ...entries);
export const encodeSteps = (...steps) =>
  concatBytes(...steps.map((step) => encodeDelimited(1, step)));

const encodeX = (...value) => encodeFeatures(encodeEntry("x", ...value));
const encodeXEntries = (...values) =>
  encodeFeatures(...values.map((value) => encodeEntry("x", value)));
const NO_KIND = new Uint8Array(0);

/** `[name, record, dtype of "x", its values as a list, its values with a fixed shape if they differ]` */
export const WIRE_CASES = [
  ["one value", encodeX(encodeInt64s(300)), "int64", [300n]],
  ["a negative value", encodeX(encodeInt64s(-(2n ** 63n))), "int64", [-(2n ** 63n)]],
  ["two one-byte values", encodeX(encodeInt64s(1, 2)), "int64", [1n, 2n]],
  [
    "unpacked integers",
    encodeX(encodeDelimited(3, encodeInteger(1, 5), encodeInteger(1, -6))),
    "int64",
    [5n, -6n],
  ],
  [
    "unpacked floats",
    encodeX(encodeDelimited(2, encodeFloat(1, 0.5), encodeFloat(1, -2))),
    "float32",
    [0.5, -2],
  ],
  [
    "a padded varint",
    encodeX(encodeDelimited(3, encodeDelimited(1, Uint8Array.of(0x81, 0x80, 0)))),
    "int64",
    [1n],
  ],
  [
    "the value before the key",
    encodeFeatures(
      encodeDelimited(1, encodeDelimited(2, encodeInt64s(4)), encodeDelimited(1, "x")),
    ),
    "int64",
    [4n],
  ],
  ["a repeated key", encodeXEntries(encodeInt64s(1), encodeInt64s(2, 3)), "int64", [2n, 3n]],
  [
    "a repeated key of another type",
    encodeXEntries(encodeFloats(1), encodeInt64s(2)),
    "int64",
    [2n],
  ],
  ["a repeated key without a kind", encodeXEntries(encodeInt64s(1), NO_KIND), "int64", [], [1n]],
  [
    "concatenated messages",
    concatBytes(encodeX(encodeStrings("a")), encodeX(encodeStrings("b", "")), encodeFeatures()),
    "string",
    ["b", ""],
  ],
  [
    "unknown fields around the features",
    concatBytes(encodeInteger(9, 1), encodeX(encodeFloats(1)), encodeDelimited(200, "abc")),
    "float32",
    [1],
  ],
  [
    "a malformed feature that is not read",
    encodeFeatures(encodeEntry("y", Uint8Array.of(0xff)), encodeEntry("x", encodeInt64s(1))),
    "int64",
    [1n],
  ],
  [
    "two packed runs",
    encodeX(encodeDelimited(3, encodePacked(1, [1]), encodePacked(1, [2]))),
    "int64",
    [1n],
  ],
  ["two lists in one feature", encodeX(encodeInt64s(1), encodeFloats(2)), "int64", [1n]],
  ["an empty packed run", encodeX(encodeFloats()), "float32", []],
  ["an empty list", encodeX(encodeDelimited(1)), "string", []],
  ["a feature without a kind", encodeX(), "int64", []],
  ["an empty record", NO_KIND, "int64", []],
];

/** `[name, record]`, which TensorFlow rejects when it reads "x" as int64. */
export const MALFORMED_CASES = [
  ["a truncated message", encodeX(encodeInt64s(1)).subarray(0, -1)],
  ["a truncated varint", encodeX(encodeDelimited(3, encodeDelimited(1, Uint8Array.of(0x80))))],
  [
    "a varint of 11 bytes",
    encodeX(
      encodeDelimited(3, encodeDelimited(1, new Uint8Array(10).fill(0x80), Uint8Array.of(0))),
    ),
  ],
  ["an unknown kind", encodeX(encodeDelimited(4))],
  [
    "a packed run after an unpacked value",
    encodeX(encodeDelimited(3, encodeInteger(1, 1), encodePacked(1, [2]))),
  ],
];
