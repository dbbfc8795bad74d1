import { deepStrictEqual } from "node:assert";
import { messageType } from "tensorproto";
import { expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";

const cases = readJsonLines(`${dataDirectory}messages.jsonl`);

test.each(cases)("%#: $type", ({ type, binary, text }) => {
  const { decode, encode, fromText, toText, equals, clone, byteLength } = messageType(type);
  const bytes = fromBase64(binary);
  const message = decode(bytes);
  expect(equals(fromText(text), message)).toBe(true);
  expect(fromText(toText(message))).toEqual(fromText(text));
  expect(decode(encode(message))).toEqual(message);
  expect(byteLength(message)).toBe(bytes.length);
  expect(clone(message)).toEqual(message);
  deepStrictEqual(structuredClone(message), message);
});

test.each(cases)("%#: $type as JSON", ({ type, binary, json }) => {
  const { decode, fromJson, toJson, equals } = messageType(type);
  const message = decode(fromBase64(binary));
  expect(equals(fromJson(json), message)).toBe(true);
  // Python may print a float with more digits than it needs, and some cases use proto names.
  const asFloat = (_, value) =>
    Number.isInteger(value) || typeof value !== "number" ? value : Math.fround(value);
  const printed = [false, true].map((protoNames) => toJson(message, { protoNames }));
  expect(printed.map((text) => JSON.parse(text, asFloat))).toContainEqual(
    JSON.parse(json, asFloat),
  );
  for (const options of [{}, { indent: 2, protoNames: true, emitDefaults: true }]) {
    expect(equals(fromJson(toJson(message, options)), message)).toBe(true);
  }
});
