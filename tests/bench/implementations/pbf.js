import { PbfReader, PbfWriter } from "pbf";
import * as generated from "../../../build/bench/pbf.js";
import { addDerivedOperations } from "./hand-written-records.js";
import { createTensorOperations } from "./hand-written-tensors.js";

/**
 * pbf decodes a oneof as all members plus the name of the active one, but encodes every member.
 * Inactive members are cleared in place, because pbf encodes rebuilt objects more slowly.
 */
function prepareForWriting(value) {
  if (typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if ("placeholder" in value) {
    for (const key in value) if (key !== "value" && key !== value.value) value[key] = undefined;
  }
  if (value.version_label === "") value.version_label = undefined;
  Object.values(value).forEach(prepareForWriting);
  return value;
}

function createBinaryCodec(type, isSingleBuffer) {
  const name = type.split(".").at(-1);
  const read = generated[`read${name}`];
  const write = generated[`write${name}`];
  // Reusing a grown writer is faster, unless that copies one large buffer twice.
  const reusedWriter = new PbfWriter();
  return {
    decode: (bytes) => read(new PbfReader(bytes)),
    encode(message) {
      const writer = isSingleBuffer ? new PbfWriter() : reusedWriter;
      writer.pos = 0;
      write(message, writer);
      return isSingleBuffer ? writer.finish() : writer.buf.slice(0, writer.pos);
    },
  };
}

export const createCodec = ({ type, isLoaded, isVerified }) =>
  isLoaded || isVerified
    ? {}
    : addDerivedOperations({ ...createBinaryCodec(type), prepareForWriting });

export const createTensorCodec = (benchmark) =>
  createTensorOperations(benchmark, createBinaryCodec(benchmark.type, !benchmark.typedFields), {
    getPropertyName: (name) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    toNumber: (number) => number,
    fromLongs: (longs) => Array.from(longs, Number),
    writeLong(words, offset, number) {
      words[offset] = number;
      words[offset + 1] = Math.floor(number / 2 ** 32);
    },
  });
