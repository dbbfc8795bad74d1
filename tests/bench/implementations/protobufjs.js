import protojson from "protobufjs/ext/protojson.js";
import textformat from "protobufjs/ext/textformat.js";
import reflected from "../../../build/bench/protobufjs-reflected.js";
import root from "../../../build/bench/protobufjs.js";
import { addDerivedOperations } from "./hand-written-records.js";
import { createTensorOperations } from "./hand-written-tensors.js";

/** protobufjs decodes fastest from a Node Buffer. */
export const adaptBytes = (bytes) =>
  globalThis.Buffer?.from(bytes.buffer, bytes.byteOffset, bytes.length) ?? bytes;

export function createCodec({ type, isLoaded, isVerified, dtype, typedFields }) {
  // protobufjs needs `eval` for a run-time schema, and loaded schemas are compared without `eval`.
  if (isLoaded) return {};
  const generated = type.split(".").reduce((scope, name) => scope[name], root);
  const reflectedType = reflected.lookupType(type);
  // Reusing a grown writer is faster, unless that copies one large buffer twice.
  const reusedWriter = generated.encode({});
  const decode = (bytes) => generated.decode(bytes);
  function verifyAndEncode(message) {
    const reason = generated.verify(message);
    if (reason) throw new Error(reason);
    return generated.encode(message, reusedWriter.reset()).finish();
  }
  if (isVerified) return { decode, encode: verifyAndEncode };
  return addDerivedOperations({
    decode,
    encode:
      dtype && !typedFields
        ? (message) => generated.encode(message).finish(true)
        : (message) => generated.encode(message, reusedWriter.reset()).finish(),
    byteLength: (message) => generated.encode(message, reusedWriter.reset()).len,
    create: (partial) => generated.fromObject(partial),
    fromText: (text) => textformat.fromText(reflectedType, text),
    toText: (message) => textformat.toText(reflectedType, message),
    fromJson: (json) => protojson.fromJsonString(reflectedType, json),
    toJson: (message) => protojson.toJsonString(reflectedType, message),
  });
}

export const createTensorCodec = (benchmark) =>
  createTensorOperations(benchmark, createCodec(benchmark), {
    getPropertyName: (name) => name,
    toNumber: (long) => long.toNumber(),
    fromLongs: (longs) => Array.from(longs, Number),
    writeLong(words, offset, { low, high }) {
      words[offset] = low;
      words[offset + 1] = high;
    },
  });
