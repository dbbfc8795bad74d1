// Pairs the messages, variables, assets and records of two files, and compares each pair.
import { type Options, pickLimits } from "../base/options.js";
import type { Dataset } from "../dataset/types.js";
import type { Difference, DiffOptions } from "../diff/diff.js";
import {
  createDifference,
  formatByteCount,
  hideTensorReader,
  pairByKey,
} from "../diff/difference.js";
import { areBytesEqual } from "../diff/equal-bytes.js";
import { GraphDef, MetaGraphDef, SavedModel, TensorProto } from "../generated/messages.js";
import { MAX_READ_CHUNK_BYTES } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { adoptGeneratedNames } from "../model/generated-names.js";
import { adoptCopyOrder } from "../model/keras-copies.js";
import type { TensorKind } from "../tensor/entry.js";
import { checkOptions } from "../wasm/check-options.js";
import { diffMessages } from "./diff-messages.js";
import { findSharedType, mapPair, type Pair, throwIncomparableError } from "./diff-pair.js";
import { diffRecords, isDatasetOperand, openDatasetRecords } from "./diff-records.js";
import { diffEntries, diffWeights } from "./diff-weights.js";
import { runWithFileContext } from "./file-context.js";
import { requireOpenedFile } from "./opened.js";
import { INDEX_PATH, throwMissingFilesError } from "./saved-model.js";
import type { ModelAsset, OpenedFile, OpenedMessage } from "./types.js";

/** `ignoreUnknown` applies to records. Messages are compared as `open` decoded them. */
export interface DiffFilesOptions extends DiffOptions, Options, TaskOptions {}

/** Lists what differs between two opened files or datasets of one kind, or two sources of weights. */
export async function* diffFiles(
  first: OpenedFile | Dataset,
  second: OpenedFile | Dataset,
  userOptions?: DiffFilesOptions,
): AsyncGenerator<Difference, undefined> {
  const options = { ...checkOptions(userOptions) };
  const operands = [first, second] as const;
  for (const operand of operands) if (!isDatasetOperand(operand)) requireOpenedFile(operand);
  // The first operand reports the progress.
  const silentOptions = { ...options, onProgress: undefined };
  const streams: OpenedFile[] = [];
  try {
    const files = await mapPair([0, 1], async (side) => {
      const operand = operands[side];
      if (!isDatasetOperand(operand)) return operand;
      const stream = await openDatasetRecords(operand, side === 0 ? options : silentOptions);
      streams.push(stream);
      return stream;
    });
    const differences = diffOpenedFiles(files, isDatasetOperand(first) ? silentOptions : options);
    for await (const difference of differences) yield hideTensorReader(difference);
  } finally {
    await Promise.all(streams.map(({ close }) => close()));
  }
}

async function* diffOpenedFiles(files: Pair<OpenedFile>, options: DiffFilesOptions) {
  const [a, b] = await unifyTypes(await completeModels(files));
  if (a.kind === "records" && b.kind === "records") {
    yield* diffRecords([a, b], options);
    return;
  }
  if (a.type !== b.type || a.kind === "records" || b.kind === "records") {
    yield* diffUnlikeFiles([a, b], options);
    return;
  }
  let hasDifferences = false;
  for await (const difference of diffContents([a, b], options)) {
    hasDifferences = true;
    yield difference;
  }
  // Models are not equal if their weights are unknown. Two graph files without weights can be.
  const incompleteModel = files.find(lacksCheckpoint);
  if (hasDifferences || !incompleteModel) return;
  await runWithFileContext(incompleteModel.path, () => throwMissingFilesError([INDEX_PATH]));
}

/** Files of different types have only their weights in common. */
async function* diffUnlikeFiles(files: Pair<OpenedFile>, options: DiffFilesOptions) {
  const weights = await mapPair(files, (file) =>
    listEntries(file, getWeightKind(file) ?? throwIncomparableError(files), options),
  );
  const isOneTensor = files.some(({ type }) => type === TensorProto.typeName);
  if (weights.some(({ length }) => (isOneTensor ? length !== 1 : length === 0))) {
    throwIncomparableError(files);
  }
  if (isOneTensor) yield* await diffEntries(files, [weights[0][0], weights[1][0]], options);
  else yield* diffWeights(files, weights, options);
}

async function* diffContents([a, b]: Pair<OpenedFile>, options: DiffFilesOptions) {
  if (a.messageType && a.message && b.message) {
    yield* diffMessages([a, b], a.messageType, [a.message, adoptNames(b, a, options)], options);
  }
  yield* diffVariables([a, b], options);
  yield* diffAssets([a, b], options);
}

/** Returns the message of `file`, with the generated names that `reference` has in its graphs. */
function adoptNames(file: OpenedFile, reference: OpenedFile, options: DiffFilesOptions) {
  const { messageType, message } = file as OpenedMessage;
  const listGraphs = (model: unknown): Partial<MetaGraphDef>[] => {
    if (messageType !== (reference.messageType as object)) return [];
    if (messageType === (SavedModel as object)) return (model as SavedModel).metaGraphs;
    if (messageType === (MetaGraphDef as object)) return [model as MetaGraphDef];
    return messageType === (GraphDef as object) ? [{ graphDef: model as GraphDef }] : [];
  };
  const references = listGraphs(reference.message);
  if (!references.some(({ graphDef }) => graphDef?.library?.function.length)) return message;
  const copy = messageType.create(message, pickLimits(options));
  for (const [index, graph] of listGraphs(copy).entries()) {
    adoptGeneratedNames(graph, references.at(index) ?? {});
    adoptCopyOrder(graph, references.at(index) ?? {});
  }
  return copy;
}

function lacksCheckpoint(file: OpenedFile): boolean {
  return file.kind === "savedModel" && file.missingFiles.includes(INDEX_PATH);
}

/** A `saved_model.pb` stands for its model, unless the other file is a message and no more. */
async function completeModels(files: Pair<OpenedFile>): Promise<Pair<OpenedFile>> {
  if (files.some((file) => file.kind === "message" && !file.openModel)) return files;
  return mapPair(files, (file) =>
    runWithFileContext(file.path, () => (file.kind === "message" && file.openModel?.()) || file),
  );
}

/** A short message may match several types, and then the other file decides. */
async function unifyTypes(files: Pair<OpenedFile>): Promise<Pair<OpenedFile>> {
  const [a, b] = files;
  if (a.type === b.type || !a.bytes || !b.bytes) return files;
  const certainFiles = files.filter(({ isCertain }) => isCertain);
  const type =
    findSharedType(files) ?? (certainFiles.length === 1 ? certainFiles[0].type : undefined);
  if (type === undefined) return files;
  return mapPair(files, (file) =>
    runWithFileContext(file.path, () =>
      file.kind === "message" && file.type !== type ? file.parseAs(type) : file,
    ),
  );
}

async function* diffVariables(files: Pair<OpenedFile>, options: DiffFilesOptions) {
  const variables = await mapPair(files, (file) =>
    lacksCheckpoint(file) ? [] : listEntries(file, "variable", options),
  );
  yield* diffWeights(files, variables, options);
}

function listEntries(file: OpenedFile, kind: TensorKind, { signal }: TaskOptions) {
  return runWithFileContext(file.path, () =>
    Array.fromAsync(file.tensors({ kind, signal, variableNames: true })),
  );
}

/** A frozen graph has its weights in constants. */
function getWeightKind({ kind, type }: OpenedFile): TensorKind | undefined {
  if (type === TensorProto.typeName && kind === "message") return "field";
  if (kind === "message") return type === GraphDef.typeName ? "constant" : undefined;
  return kind === "records" ? undefined : "variable";
}

async function* diffAssets(files: Pair<OpenedFile>, { signal }: TaskOptions) {
  const assets = await mapPair(files, (file) => (file.kind === "savedModel" ? file.assets : []));
  for (const [name, [a, b]] of pairByKey(assets, ({ path }) => path)) {
    const path = `assets[${JSON.stringify(name)}]`;
    const [sizeOfA, sizeOfB] = [a && formatByteCount(a.size), b && formatByteCount(b.size)];
    if (!a || !b || a.size !== b.size) yield createDifference(path, sizeOfA, sizeOfB);
    else if (!(await haveEqualContent(a, b, signal))) {
      yield createDifference(path, sizeOfA, `${sizeOfB} with other content`);
    }
  }
}

async function haveEqualContent(a: ModelAsset, b: ModelAsset, signal: AbortSignal | undefined) {
  for (let offset = 0; offset < a.size; offset += MAX_READ_CHUNK_BYTES) {
    signal?.throwIfAborted();
    const chunks = await mapPair([a, b], ({ read }) => read(offset, MAX_READ_CHUNK_BYTES));
    if (!areBytesEqual(...chunks)) return false;
  }
  return true;
}
