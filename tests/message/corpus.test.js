import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeTensor, messageType } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory, dataDirectory, readJsonLines } from "../support/data.js";
import { countDigests } from "../support/digest.js";

function findTensors(typeName, message) {
  if (typeName === "tensorflow.TensorProto") return [decodeTensor(message)];
  return messageType(typeName).fields.flatMap(({ type, typeName, label, property }) => {
    const value = message[property];
    if (type !== "message" || value === undefined) return [];
    const children = label === "repeated" || label === "map" ? Object.values(value) : [value];
    return children.flatMap((child) => findTensors(typeName, child));
  });
}

function testDirectory(directory) {
  const readers = { binary: "decode", text: "fromText", json: "fromJson" };
  const rows = readJsonLines(join(directory, "expected.jsonl")).filter(
    (row) => row.encoding in readers,
  );
  test.each(rows)("$path", ({ path, type: typeName, encoding, binaryBytes, tensors }) => {
    const type = messageType(typeName);
    const message = type[readers[encoding]](readFileSync(join(directory, path)));
    expect(type.encode(message).length).toBe(binaryBytes);
    expect(countDigests(findTensors(typeName, message))).toEqual(tensors);
    const text = type.toText(message, { ignoreUnknown: true });
    expect(type.toText(type.fromText(text)) === text).toBe(true);
    const json = type.toJson(message, { ignoreUnknown: true });
    // JSON cannot hold an Any of an unknown type, which text prints as its URL and bytes.
    const expected = text.replace(/^ *type_url: .*\n *value: .*\n/gm, "");
    expect(type.toText(type.fromJson(json)) === expected).toBe(true);
  });
}

describe("files that TensorFlow wrote, read as their type", () => {
  testDirectory(join(dataDirectory, "written"));
});

describe("public files, read as their type", () => {
  if (corpusDirectory) testDirectory(corpusDirectory);
  else test.skip("needs TENSORPROTO_CORPUS");
});
