import * as tensorproto from "tensorproto";
import descriptors from "../../../build/bench/descriptors.js";

const assignTensorNames = (tensors) => tensors.map((tensor, i) => [`layer_${i}/kernel`, tensor]);

export function createCodec({ type: name, isLoaded, language, options }) {
  const loadType = () => tensorproto.loadSchema(descriptors).messageType(name);
  const type = isLoaded ? loadType() : tensorproto.messageType(name);
  async function readLastRecord(bytes) {
    let last;
    const file = await tensorproto.open(bytes, { type });
    for await (const batch of file.records().batches()) last = batch.at(-1);
    return last;
  }
  return {
    ...type,
    merge: (source) => type.merge(type.create(), source),
    equals: ([a, b]) => type.equals(a, b),
    binaryToText: (bytes) => tensorproto.convertMessage(type, bytes, { to: "text" }),
    binaryToJson: (bytes) => tensorproto.convertMessage(type, bytes, { to: "json" }),
    textToBinary: (text) => tensorproto.convertMessage(type, text, { to: "binary" }),
    jsonToBinary: (json) => tensorproto.convertMessage(type, json, { to: "binary" }),
    loadSchema: (bytes) => loadType().decode(bytes),
    open: async (bytes) => (await tensorproto.open(bytes)).message,
    records: readLastRecord,
    "records, gzip": readLastRecord,
    writeRecords: (messages) => Array.fromAsync(tensorproto.writeRecords(messages, { type })),
    toJsonLines: (messages) => Array.fromAsync(tensorproto.toJsonLines(messages, type, options)),
    async tensors(bytes) {
      const entries = await Array.fromAsync((await tensorproto.open(bytes, { type })).tensors());
      return Promise.all(entries.map((entry) => entry.read()));
    },
    diff: ([a, b]) => tensorproto.diff(type, a, b),
    formatDiff: tensorproto.formatDiff,
    summarizeModel: tensorproto.summarizeModel,
    showUnknown: tensorproto.showUnknown,
    fieldSpans: (bytes) => [...tensorproto.fieldSpans(bytes)],
    fromExample: tensorproto.fromExample,
    toExample: tensorproto.toExample,
    readSummaries: (events) => Array.fromAsync(tensorproto.readSummaries(events)),
    scalarsToCsv: (events) =>
      Array.fromAsync(tensorproto.scalarsToCsv(tensorproto.readScalars(events))),
    toNpz: (tensors) => Array.fromAsync(tensorproto.toNpz(assignTensorNames(tensors))),
    toSafetensors: (tensors) =>
      Array.fromAsync(tensorproto.toSafetensors(assignTensorNames(tensors))),
    formatBytes: (bytes) => tensorproto.formatBytes(bytes, language),
    parseBytes: (text) => tensorproto.parseBytes(text),
  };
}

export const createTensorCodec = ({ typedFields }) => ({
  encode: tensorproto.TensorProto.encode,
  decodeTensor: (bytes) => {
    const tensor = tensorproto.decodeTensor(bytes);
    if (tensor.dtype === "string") tensor.data = tensor.data.toStrings();
    return tensor;
  },
  encodeTensor: (tensor) => tensorproto.encodeTensor(tensor, { typedFields }),
  toTensorProto: (tensor) => tensorproto.toTensorProto(tensor, { typedFields }),
  toNpy: tensorproto.toNpy,
  fromNpy: tensorproto.fromNpy,
  toCsv: (tensor) => [...tensorproto.toCsv(tensor)],
  tensorStatistics: tensorproto.tensorStatistics,
});
