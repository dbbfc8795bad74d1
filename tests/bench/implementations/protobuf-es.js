import * as es from "@bufbuild/protobuf";
import { fromText, toText } from "@bufbuild/protobuf/txtpb";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import descriptors from "../../../build/bench/descriptors.js";
import { addDerivedOperations } from "./hand-written-records.js";
import { createTensorOperations } from "./hand-written-tensors.js";

const loadRegistry = () =>
  es.createFileRegistry(es.fromBinary(FileDescriptorSetSchema, descriptors));
const registry = loadRegistry();

export function createCodec({ type }) {
  const schema = registry.getMessage(type);
  return addDerivedOperations({
    loadSchema: (bytes) => es.fromBinary(loadRegistry().getMessage(type), bytes),
    decode: (bytes) => es.fromBinary(schema, bytes),
    encode: (message) => es.toBinary(schema, message),
    fromText: (text) => fromText(schema, text),
    toText: (message) => toText(schema, message),
    fromJson: (json) => es.fromJsonString(schema, json),
    toJson: (message) => es.toJsonString(schema, message),
    clone: (message) => es.clone(schema, message),
    create: (partial) => es.create(schema, partial),
    equals: ([a, b]) => es.equals(schema, a, b),
    merge(source) {
      const target = es.create(schema);
      // protobuf-es's merge aliases submessages of `source`, whereas tensorproto copies them.
      es.merge(schema, target, es.clone(schema, source));
      return target;
    },
  });
}

export function createTensorCodec(benchmark) {
  const { decode, encode, create } = createCodec(benchmark);
  const dialect = {
    getPropertyName: (name) => name,
    toNumber: Number,
    needsArrays: true,
    fromLongs: (longs) => Array.from(longs, BigInt),
  };
  return createTensorOperations(
    benchmark,
    { decode, encode: (partial) => encode(create(partial)) },
    dialect,
  );
}
