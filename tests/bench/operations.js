// Each operation has `createArgument` (default: the input bytes) and `isCorrect`, which checks a result.
// Messages are transferred as bytes: a worker decodes its arguments and encodes its result.
import * as tensorproto from "tensorproto";
import { frameRecords, transformBytes } from "./implementations/hand-written-records.js";
import { mutations, resetSeed } from "./inputs.js";

const getMessageType = ({ type }) => tensorproto.messageType(type);
const decodeInput = (benchmark) => getMessageType(benchmark).decode(benchmark.bytes);
const viewBytes = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
const decodeUtf8 = (bytes) => new TextDecoder().decode(bytes);
const concatChunks = async (chunks) => new Uint8Array(await new Blob(chunks).arrayBuffer());
const readLines = async (chunks) => (await new Blob(chunks).text()).trimEnd().split("\n");
const countOccurrences = (text, substring) => text.split(substring).length - 1;

function areArraysEqual(a, b) {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

function decodeInputTensor({ bytes }) {
  const tensor = tensorproto.decodeTensor(bytes);
  return tensor.dtype === "string" ? { ...tensor, data: tensor.data.toStrings() } : tensor;
}

const areTensorsEqual = (a, b) =>
  a.dtype === b.dtype && areArraysEqual(a.shape, b.shape) && areArraysEqual(a.data, b.data);
const isExpectedTensor = (result, benchmark) =>
  areTensorsEqual(result, decodeInputTensor(benchmark));

const decodeConstants = (benchmark) =>
  decodeInput(benchmark).node.flatMap(({ attr }) =>
    attr.value ? tensorproto.decodeTensor(attr.value.tensor) : [],
  );

const isEqualAfterParsing = (parseMethod, result, benchmark, bytes = benchmark.bytes) =>
  getMessageType(benchmark).equals(
    getMessageType(benchmark)[parseMethod](result),
    getMessageType(benchmark).decode(bytes),
  );
const isExpectedMessage = (result, benchmark) => isEqualAfterParsing("decode", result, benchmark);
const isLastRecord = (result, benchmark) =>
  isEqualAfterParsing("decode", result, benchmark, benchmark.bytes.at(-1));

const printInput = (benchmark, encoding) =>
  getMessageType(benchmark)[encoding === "text" ? "toText" : "toJson"](decodeInput(benchmark));
const defineReadOperation = (createArgument) => ({
  createArgument,
  returnsMessage: true,
  isCorrect: isExpectedMessage,
});
const defineWriteOperation = (parseMethod) => ({
  takesMessages: true,
  isCorrect: (result, benchmark) => isEqualAfterParsing(parseMethod, result, benchmark),
});
const copyOperation = { ...defineReadOperation(), takesMessages: true };

/** Returns the input, a copy with `benchmark.mutation` applied, and the expected difference count. */
function createDiffInput(benchmark) {
  const changed = getMessageType(benchmark).clone(decodeInput(benchmark));
  const count = mutations[benchmark.mutation](changed);
  return [benchmark.bytes, getMessageType(benchmark).encode(changed), count];
}

/** Whether the archive contains the data of `tensors` in order, at the offsets from `skipHeader`. */
async function containsTensors(chunks, tensors, skipHeader) {
  const file = await concatChunks(chunks);
  const view = new DataView(file.buffer);
  let offset = 0;
  return tensors.every(({ data }) => {
    offset = skipHeader(view, offset) + data.byteLength;
    return areArraysEqual(file.subarray(offset - data.byteLength, offset), viewBytes(data));
  });
}

function skipZipAndNpyHeaders(view, offset) {
  while (view.getUint32(offset) !== 0x934e_554d) offset++;
  return offset + 10 + view.getUint16(offset + 8, true);
}

async function isExpectedCsv(chunks, { argument: { dtype, data } }) {
  const cells = (await readLines(chunks))[0].split(",");
  const parse = { string: (cell) => cell.replaceAll('"', ""), int64: BigInt }[dtype] ?? Math.fround;
  return areArraysEqual(cells.map(parse), data);
}

function areExpectedStatistics({ minimum, maximum, mean, histogram }, { argument: { data } }) {
  const sorted = Float64Array.from(data, Number).sort();
  const computeSum = (values) => values.reduce((total, value) => total + value);
  return (
    areArraysEqual([minimum, maximum].map(Number), [sorted[0], sorted.at(-1)]) &&
    Math.abs(mean - computeSum(sorted) / data.length) < 1e-9 &&
    computeSum(histogram.counts) === data.length
  );
}

async function areExpectedJsonLines(chunks, benchmark) {
  const lines = await readLines(chunks);
  const isExpectedLine = (line, i) => {
    if (!benchmark.options?.features)
      return isEqualAfterParsing("fromJson", line, benchmark, benchmark.bytes[i]);
    const { age, fare, company } = JSON.parse(line);
    const expected = tensorproto.fromExample(tensorproto.Example.decode(benchmark.bytes[i]));
    const actual = [BigInt(age[0]), Math.fround(fare[0]), company[0]];
    return areArraysEqual(actual, [
      expected.age[0],
      expected.fare[0],
      decodeUtf8(expected.company[0]),
    ]);
  };
  return lines.length === benchmark.bytes.length && lines.every(isExpectedLine);
}

const decodeScalars = ({ bytes }) =>
  bytes.map((event) => tensorproto.Event.decode(event).summary.value[0].simpleValue);

const OPERATIONS = {
  decodeTensor: { isCorrect: isExpectedTensor },
  encodeTensor: { createArgument: decodeInputTensor, isCorrect: isExpectedMessage },
  toTensorProto: defineReadOperation(decodeInputTensor),
  decode: defineReadOperation(),
  encode: defineWriteOperation("decode"),
  fromText: defineReadOperation((benchmark) => printInput(benchmark, "text")),
  toText: defineWriteOperation("fromText"),
  fromJson: defineReadOperation((benchmark) => printInput(benchmark, "json")),
  toJson: defineWriteOperation("fromJson"),
  binaryToText: { isCorrect: defineWriteOperation("fromText").isCorrect },
  binaryToJson: { isCorrect: defineWriteOperation("fromJson").isCorrect },
  textToBinary: {
    createArgument: (benchmark) => printInput(benchmark, "text"),
    isCorrect: isExpectedMessage,
  },
  jsonToBinary: {
    createArgument: (benchmark) => printInput(benchmark, "json"),
    isCorrect: isExpectedMessage,
  },
  create: defineReadOperation((benchmark) => benchmark.partial),
  clone: copyOperation,
  merge: copyOperation,
  equals: {
    takesMessages: true,
    createArgument: ({ bytes }) => [bytes, bytes.slice()],
    isCorrect: (result) => result,
  },
  byteLength: { takesMessages: true, isCorrect: (size, { bytes }) => size === bytes.length },
  loadSchema: defineReadOperation(),
  open: defineReadOperation((benchmark) =>
    benchmark.encoding === "binary"
      ? benchmark.bytes
      : new TextEncoder().encode(printInput(benchmark, benchmark.encoding)),
  ),
  tensors: {
    isCorrect: (actual, benchmark) =>
      decodeConstants(benchmark).every((tensor, i) => areTensorsEqual(actual[i], tensor)),
  },
  records: { ...defineReadOperation(({ bytes }) => frameRecords(bytes)), isCorrect: isLastRecord },
  "records, gzip": {
    ...defineReadOperation(({ bytes }) =>
      transformBytes(new CompressionStream("gzip"), frameRecords(bytes)),
    ),
    isCorrect: isLastRecord,
  },
  writeRecords: {
    takesMessages: true,
    isCorrect: async (chunks, { bytes }) =>
      areArraysEqual(await concatChunks(chunks), frameRecords(bytes)),
  },
  toJsonLines: { takesMessages: true, isCorrect: areExpectedJsonLines },
  fromExample: {
    takesMessages: true,
    isCorrect: (features, benchmark) =>
      isExpectedMessage(tensorproto.Example.encode(tensorproto.toExample(features)), benchmark),
  },
  toExample: defineReadOperation((benchmark) => tensorproto.fromExample(decodeInput(benchmark))),
  readSummaries: {
    takesMessages: true,
    isCorrect: (values, benchmark) =>
      areArraysEqual(
        values.map(({ value }) => value),
        decodeScalars(benchmark),
      ),
  },
  scalarsToCsv: {
    takesMessages: true,
    async isCorrect(chunks, benchmark) {
      const rows = (await readLines(chunks)).slice(1);
      return areArraysEqual(
        rows.map((row) => Math.fround(row.split(",")[3])),
        decodeScalars(benchmark),
      );
    },
  },
  diff: {
    createArgument: createDiffInput,
    isCorrect: (actual, { argument }) => actual.length === argument[2],
  },
  formatDiff: {
    createArgument: (benchmark) =>
      tensorproto.diff(getMessageType(benchmark), ...createDiffInput(benchmark).slice(0, 2)),
    isCorrect: (text, { argument }) => countOccurrences(text, "\n") === argument.length,
  },
  summarizeModel: {
    takesMessages: true,
    isCorrect: ({ graphs }, benchmark) =>
      graphs[0].nodeCount === decodeInput(benchmark).node.length,
  },
  showUnknown: {
    isCorrect: ({ fields }, benchmark) => fields.length === decodeInput(benchmark).node.length + 1,
  },
  fieldSpans: {
    isCorrect: (spans, benchmark) => spans.length === decodeInput(benchmark).node.length + 1,
  },
  toNpy: {
    createArgument: decodeInputTensor,
    isCorrect: (file, benchmark) => isExpectedTensor(tensorproto.fromNpy(file), benchmark),
  },
  fromNpy: {
    createArgument: (benchmark) => tensorproto.toNpy(decodeInputTensor(benchmark)),
    isCorrect: isExpectedTensor,
  },
  toNpz: {
    createArgument: decodeConstants,
    isCorrect: (chunks, { argument }) => containsTensors(chunks, argument, skipZipAndNpyHeaders),
  },
  toSafetensors: {
    createArgument: decodeConstants,
    isCorrect: (chunks, { argument }) =>
      containsTensors(chunks, argument, (view, offset) => offset || 8 + view.getUint32(0, true)),
  },
  toCsv: { createArgument: decodeInputTensor, isCorrect: isExpectedCsv },
  tensorStatistics: { createArgument: decodeInputTensor, isCorrect: areExpectedStatistics },
  formatBytes: {
    isCorrect: (text, { bytes, language }) =>
      areArraysEqual(tensorproto.parseBytes(text, language), bytes),
  },
  parseBytes: {
    createArgument: ({ bytes, language }) => tensorproto.formatBytes(bytes, language),
    isCorrect: (result, { bytes }) => areArraysEqual(result, bytes),
  },
};

/** The latest input at each scale. */
const inputCache = new Map();

/** Returns a case as cloneable data. `source` is a scale factor, or the bytes of `description.file`. */
export async function materializeBenchmark(description, source) {
  const { input, ...benchmark } = description;
  const key = benchmark.file ? "file" : source;
  if (inputCache.get(key)?.input !== input) {
    resetSeed();
    inputCache.set(key, { input, bytes: input(source) });
  }
  const { createArgument, takesMessages, returnsMessage } = OPERATIONS[benchmark.operation];
  Object.assign(benchmark, { bytes: inputCache.get(key).bytes, takesMessages, returnsMessage });
  benchmark.argument = createArgument ? await createArgument(benchmark) : benchmark.bytes;
  return benchmark;
}

export const isCorrect = (result, benchmark) =>
  OPERATIONS[benchmark.operation].isCorrect(result, benchmark);
