import {
  Any,
  ConfigProto,
  convertMessage,
  GraphDef,
  loadSchema,
  messageType,
  open,
  TensorProto,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { compileSources } from "../support/protoc.js";

const READERS = { binary: "decode", text: "fromText", json: "fromJson" };
const WRITERS = { binary: "encode", text: "toText", json: "toJson" };
const ENCODINGS = Object.keys(READERS);

function getOutcome(operation) {
  try {
    return { result: operation() };
  } catch (error) {
    if (error.name !== "TensorProtoError") throw error;
    return { error: { ...error, message: error.message } };
  }
}

/** Compares the result or the error for each target encoding with that of the object path. */
function expectSameAsObjects(type, input, from, options) {
  return ENCODINGS.map((to) => {
    const actual = getOutcome(() => convertMessage(type, input, { ...options, from, to }));
    expect(actual).toEqual(
      getOutcome(() => type[WRITERS[to]](type[READERS[from]](input, options), options)),
    );
    return actual.error?.code;
  });
}

const unknownField = Uint8Array.of(0x32, 5, 0x20, 1, 0xf8, 0x3e, 7);

describe("convertMessage", () => {
  test("equals reading and then writing, for every pair of encodings", () => {
    const jsonOptions = { indent: 1, protoNames: true, emitDefaults: true };
    for (const [i, row] of readJsonLines(`${dataDirectory}messages.jsonl`).entries()) {
      const inputs = { ...row, binary: fromBase64(row.binary) };
      for (const from of ENCODINGS) {
        expectSameAsObjects(messageType(row.type), inputs[from], from, i % 2 ? jsonOptions : {});
      }
    }
  });

  test("converts large fields, which the decoder leaves in the input", () => {
    const floatVal = Float32Array.from({ length: 20_000 }, (_, i) => i / 8);
    const bytes = TensorProto.encode({ floatVal, tensorContent: new Uint8Array(50_000).fill(7) });
    expect(expectSameAsObjects(TensorProto, bytes, "binary")).toEqual(Array(3).fill(undefined));
    expect(convertMessage(TensorProto, bytes, { to: "binary" }).buffer).not.toBe(bytes.buffer);
  });

  test("keeps unknown fields or throws, unless they are ignored", () => {
    const codes = expectSameAsObjects(ConfigProto, unknownField, "binary");
    expect(codes).toEqual([undefined, undefined, "UNKNOWN_FIELD"]);
    expect(convertMessage(ConfigProto, unknownField, { to: "binary" })).toEqual(unknownField);
    expect(convertMessage(ConfigProto, unknownField, { to: "text" })).toContain("1007: 7");
    expectSameAsObjects(ConfigProto, unknownField, "binary", { ignoreUnknown: true });
  });

  test("reports each ignored field once", () => {
    const fields = [];
    const options = { to: "json", ignoreUnknown: true, onIgnored: (field) => fields.push(field) };
    expect(convertMessage(ConfigProto, "newer: 1", options)).toBe("{}");
    expect(fields).toEqual([{ path: "newer", line: 1, column: 1 }]);
  });

  test.each([
    ["binary", unknownField.subarray(0, 4), {}, "TRUNCATED"],
    ["binary", unknownField, { maxMessageBytes: 3 }, "LIMIT_EXCEEDED"],
    ["binary", unknownField, { maxDepth: 0 }, "LIMIT_EXCEEDED"],
    ["binary", "gpu_options {}", {}, "INVALID_ARGUMENT"],
    ["text", "gpu_options { allow_growht: true }", {}, "UNKNOWN_FIELD"],
    ["text", "gpu_options {} gpu_options {}", { mergeDuplicates: false }, "INVALID_TEXT"],
    ["json", '{"gpuOptions": {},}', {}, "INVALID_JSON"],
  ])("throws the reader's error for %s input (%#)", (from, input, options, code) => {
    expect(expectSameAsObjects(ConfigProto, input, from, options)).toEqual(Array(3).fill(code));
  });

  test("expands an Any", () => {
    const json = '{"@type":"type.googleapis.com/tensorflow.GraphDef","version":3}';
    expectSameAsObjects(Any, json, "json");
    expectSameAsObjects(Any, Any.encode(Any.fromJson(json)), "binary");
  });

  test("converts a loaded type, and checks its required fields", () => {
    const source = 'syntax = "proto2"; message Row { required int32 id = 1; }';
    const Row = loadSchema(compileSources({ "row.proto": source })).messageType("Row");
    expect(convertMessage(Row, Uint8Array.of(8, 5), { to: "json" })).toBe('{"id":5}');
    expect(expectSameAsObjects(Row, new Uint8Array(0), "binary")[0]).toBe("MISSING_FIELD");
  });

  test("infers the encoding of a string", () => {
    for (const input of ["version: 3", '\ufeff\r\n {"version": 3}']) {
      expect(convertMessage(GraphDef, input, { to: "binary" })).toEqual(Uint8Array.of(24, 3));
    }
  });

  test("rejects a missing or invalid encoding", () => {
    const rule = 'must be "binary", "text" or "json"';
    expect(() => convertMessage(GraphDef, "")).toThrow(`to ${rule}`);
    expect(() => convertMessage(GraphDef, "", { from: "pb", to: "text" })).toThrow(`from ${rule}`);
  });
});

describe("the message of an opened file", () => {
  test("is enumerable, and is the same object on each access", async () => {
    const file = await open(Buffer.from("gpu_options { allow_growth: true }"));
    expect({ ...file }.message).toBe(file.message);
    expect(file.message).toEqual(ConfigProto.decode(file.bytes));
  });

  test.each(ENCODINGS)("is the same before and after other calls, for %s", async (encoding) => {
    const expected = TensorProto.create({ dtype: "DT_UINT8", tensorContent: Uint8Array.of(1, 2) });
    const input = Buffer.from(TensorProto[WRITERS[encoding]](expected));
    const openInput = () => open(input, { type: TensorProto });
    for (const properties of [
      ["message", "bytes"],
      ["bytes", "message"],
    ]) {
      for (const file of [await openInput(), await openInput()].reverse()) {
        const { message, bytes } = Object.fromEntries(properties.map((key) => [key, file[key]]));
        expect(message).toEqual(expected);
        expect([...bytes]).toEqual([...TensorProto.encode(expected)]);
      }
    }
  });

  test("may be larger than maxMessageBytes as binary, if its text is not", async () => {
    const text = Buffer.from(`int_val: [${"-1,".repeat(20)}-1]`);
    const file = await open(text, { type: TensorProto, maxMessageBytes: text.length });
    expect(file.message.intVal).toEqual(new Int32Array(21).fill(-1));
  });
});
