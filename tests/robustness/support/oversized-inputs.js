// Input that exceeds each limit. A case creates its input, and returns the call that must reject it.
import { deflateSync, gzipSync } from "node:zlib";
import * as library from "tensorproto";
import { encodeCheckpoint, encodeRecordHeader, frameRecord } from "../../support/formats.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeTag,
  encodeTensorHeader,
  encodeVarint,
} from "../../support/wire.js";

const { decodeTensor, FullTypeDef, GraphDef, NodeDef, open, TensorProto } = library;

const bindInput = (input, call) => () => call(input);
const lowLimits = { maxMessageBytes: 2 ** 20 };

async function readRecords(source) {
  for await (const record of (await open(source)).records()) void record;
}

async function readTensors(source) {
  for await (const entry of (await open(source)).tensors()) await entry.read();
}

/** A start, and then a gigabyte of ones, in members that repeat. */
function createCompressionBomb(compress, start) {
  const member = compress(new Uint8Array(2 ** 24).fill(1));
  return concatBytes(
    compress(concatBytes(start, new Uint8Array(2 ** 13).fill(1))),
    ...Array(64).fill(member),
  );
}

const hugeTensor = concatBytes(
  encodeTensorHeader(4, [2 ** 30]),
  encodeTag(4, 2),
  encodeVarint(2 ** 30),
);

const createSharedTree = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, {});

function createNestedBytes(depth) {
  const heads = [];
  for (let size = 0; heads.length < depth; size += heads.at(-1).length) {
    heads.push([...encodeTag(2, 2), ...encodeVarint(size)]);
  }
  return Uint8Array.from(heads.reverse().flat());
}

export const oversizedInputs = {
  "nesting, in binary": () => bindInput(createNestedBytes(1e5), FullTypeDef.decode),
  "nesting, in unknown groups": () => bindInput(new Uint8Array(1e6).fill(0x7b), FullTypeDef.decode),
  "nesting, in text": () => bindInput("args {".repeat(1e5), FullTypeDef.fromText),
  "nesting, in JSON": () => bindInput('{"args":['.repeat(1e5), FullTypeDef.fromJson),
  "nesting, in JSON that is skipped": () =>
    bindInput(`{"newer":${"[".repeat(1e6)}`, (json) =>
      NodeDef.fromJson(json, { ignoreUnknown: true }),
    ),
  "nesting, in a file": () =>
    bindInput(Buffer.from("args {".repeat(1e5)), (text) => open(text, { type: FullTypeDef })),
  "nesting, without a schema": () => bindInput("a {".repeat(1e5), library.showUnknown),
  "nesting, in objects": () =>
    bindInput(
      Array.from({ length: 1e5 }).reduce((inner) => ({ args: [inner] }), {}),
      FullTypeDef.encode,
    ),

  "message size, in binary": () =>
    bindInput(new Uint8Array(2 ** 26), (bytes) => GraphDef.decode(bytes, lowLimits)),
  "message size, in text": () =>
    bindInput(" ".repeat(2 ** 26), (text) => GraphDef.fromText(text, lowLimits)),
  "message size, in a Blob": () =>
    bindInput(
      new Blob([
        hugeTensor,
        ...Array(3).fill(new Blob(Array(1024).fill(new Blob([new Uint8Array(2 ** 20)])))),
      ]),
      open,
    ),
  "message size, of one array many times": () =>
    bindInput({ stringVal: Array(4096).fill(new Uint8Array(2 ** 20)) }, TensorProto.encode),

  ...Object.fromEntries(
    ["encode", "toText", "clone"].map((writer) => [
      `message size, of shared objects in ${writer}`,
      () =>
        bindInput(
          createSharedTree(60, (inner) => ({ args: [inner, inner] })),
          FullTypeDef[writer],
        ),
    ]),
  ),
  "message size, of shared objects in maps": () =>
    bindInput(
      createSharedTree(30, (inner) => ({ func: { attr: { a: inner, b: inner, c: inner } } })),
      library.AttrValue.encode,
    ),
  "message size, of one string many times": () =>
    bindInput({ input: Array(4096).fill("x".repeat(2 ** 20)) }, NodeDef.encode),
  "message size, of one node many times": () =>
    bindInput(
      { node: Array(1e6).fill({ attr: { a: { list: { i: new BigInt64Array(4096) } } } }) },
      GraphDef.encode,
    ),
  "message size, of a tensor's strings": () =>
    bindInput({ data: Array(4096).fill("x".repeat(2 ** 20)) }, library.encodeTensor),
  "message size, of a sparse array": () => bindInput({ input: Array(2 ** 32 - 1) }, NodeDef.encode),

  "tensor size, of a fill": () =>
    bindInput(concatBytes(encodeTensorHeader(1, [2 ** 29 + 1]), encodeFloat(5, 1)), decodeTensor),
  "tensor size, of a repeated string": () =>
    bindInput(
      concatBytes(encodeTensorHeader(7, [2 ** 22]), encodeDelimited(8, "x".repeat(1000))),
      decodeTensor,
    ),
  "tensor size, of empty strings": () => bindInput(encodeTensorHeader(7, [2 ** 30]), decodeTensor),
  "tensor size, of empty variants": () =>
    bindInput(encodeTensorHeader(21, [2 ** 24]), decodeTensor),
  "tensor size, of a repeated variant": () =>
    bindInput(
      concatBytes(
        encodeTensorHeader(21, [2 ** 19]),
        encodeDelimited(15, ...Array(100).fill(encodeDelimited(3))),
      ),
      decodeTensor,
    ),

  "a record's claimed length": () =>
    bindInput(concatBytes(frameRecord(concatBytes()), encodeRecordHeader(2 ** 40)), readRecords),
  "expansion, of a gzip message": () =>
    bindInput(createCompressionBomb(gzipSync, hugeTensor), open),
  "expansion, of a zlib message": () =>
    bindInput(createCompressionBomb(deflateSync, hugeTensor), open),
  "expansion, of a gzip record": () =>
    bindInput(createCompressionBomb(gzipSync, encodeRecordHeader(2 ** 30)), readRecords),
};

/** Each is too long for a string. */
export const oversizedTexts = {
  toText: () =>
    bindInput({ stringVal: Array(600).fill(new Uint8Array(2 ** 20)) }, TensorProto.toText),
  toJson: () => bindInput({ input: Array(600).fill("x".repeat(2 ** 20)) }, NodeDef.toJson),
  formatBytes: () =>
    bindInput(new Uint8Array(2 ** 27), (bytes) => library.formatBytes(bytes, "go")),
};

/** These declare a length that exceeds the input, so they are corrupt. */
export const corruptLengths = {
  "a field's length": () => bindInput(hugeTensor, TensorProto.decode),
  "a record's length, under the limit": () =>
    bindInput(concatBytes(frameRecord(concatBytes()), encodeRecordHeader(2 ** 30)), readRecords),
  "a variable's size": () =>
    bindInput(
      encodeCheckpoint([["w", { shape: [2 ** 30], size: 2 ** 32, data: Float32Array.of(1) }]]),
      readTensors,
    ),
  "a Snappy block's size": () =>
    bindInput(
      encodeCheckpoint([], { compress: () => concatBytes(encodeVarint(2 ** 31 - 1), [0, 0, 0]) }),
      readTensors,
    ),
  "the shape in a .npy file": () => {
    const file = Buffer.from(library.toNpy({ shape: [1], data: Uint8Array.of(1) })).toString(
      "latin1",
    );
    return bindInput(
      Buffer.from(file.replace(`(1,), }${" ".repeat(9)}`, "(2000000000,), }"), "latin1"),
      library.fromNpy,
    );
  },
};
