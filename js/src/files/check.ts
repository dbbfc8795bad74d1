import { TensorProtoError } from "../base/errors.js";
import { HEAD_BYTES } from "../constants.js";
import { probeFile } from "../detect/probe.js";
import { joinPath } from "../io/file-system.js";
import { MAX_READ_CHUNK_BYTES } from "../io/stored-file.js";
import { type MetaGraphDef, SavedMetadata } from "../generated/messages.js";
import { getTypeModel } from "../message/message-type.js";
import { countRecords } from "../records/count.js";
import type { RecordOptions } from "../records/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { runWithFileContext } from "./file-context.js";
import { open } from "./open.js";
import { requireOpenedFile } from "./opened.js";
import {
  GRAPH_FILE_NAMES,
  KERAS_METADATA_NAME,
  throwMissingFilesError,
  WARMUP_PATH,
} from "./saved-model.js";
import type { ModelAsset, OpenedFile, OpenedSavedModel } from "./types.js";

export type CheckOptions = Omit<RecordOptions, "raw">;

/** What `checkFile` has read. */
export interface CheckResult {
  readonly tensorCount: number;
  readonly recordCount: number;
  readonly assetCount: number;
}

/**
 * Reads and validates every tensor, record, checksum and asset of a file, in bounded memory, and
 * throws at the first error. A `saved_model.pb` is checked with the rest of its model.
 */
export async function checkFile(input: OpenedFile, options?: CheckOptions): Promise<CheckResult> {
  const { signal, onProgress } = checkOptions(options) ?? {};
  requireOpenedFile(input);
  const file = input.kind === "message" && input.openModel ? await input.openModel() : input;
  const result = { tensorCount: 0, recordCount: 0, assetCount: 0 };
  if (file.kind === "records") {
    const type = file.messageType && getTypeModel(file.messageType);
    result.recordCount = await countRecords(file.records(options), type);
  }
  if (file.kind === "savedModel") result.assetCount = await checkModelFiles(file, signal);
  for await (const entry of file.tensors({ signal })) {
    await entry.validate({ signal, onProgress });
    result.tensorCount++;
  }
  return result;
}

/** Returns the number of assets. */
async function checkModelFiles(model: OpenedSavedModel, signal?: AbortSignal): Promise<number> {
  if (model.missingFiles.length > 0) throwMissingFilesError(model.missingFiles);
  const metaGraphs = (model.message.metaGraphs ?? []) as MetaGraphDef[];
  const index = metaGraphs.findIndex(({ graphDef }) => graphDef === undefined);
  if (index >= 0) {
    const details = { path: `meta_graphs[${index}].graph_def` };
    throw new TensorProtoError("CORRUPT_FILE", "this MetaGraphDef has no graph", details);
  }
  // The path of a model in the working directory is that of its graph file.
  const directory = GRAPH_FILE_NAMES.includes(model.path ?? "") ? "" : (model.path ?? "");
  for (const asset of model.assets) {
    await runWithFileContext(joinPath(directory, asset.path), () => checkAsset(asset, signal));
  }
  return model.assets.length;
}

/** Keras and TensorFlow Serving each parse one asset when they load a model. Others are opaque. */
async function checkAsset(asset: ModelAsset, signal: AbortSignal | undefined): Promise<void> {
  if (asset.path === KERAS_METADATA_NAME) {
    SavedMetadata.decode(await asset.read());
  } else if (asset.path === WARMUP_PATH && (await hasRecordHeader(asset))) {
    const file = await open(readAssetChunks(asset, signal), { name: WARMUP_PATH, signal });
    await drainIterable(file.records({ signal }).batches());
  } else {
    await drainIterable(readAssetChunks(asset, signal));
  }
}

/** A warm-up file of another format is not corrupt; lint reports it. */
async function hasRecordHeader(asset: ModelAsset): Promise<boolean> {
  return probeFile(await asset.read(0, HEAD_BYTES), {}).kind === "records";
}

export async function* readAssetChunks({ size, read }: ModelAsset, signal?: AbortSignal) {
  for (let offset = 0; offset < size; offset += MAX_READ_CHUNK_BYTES) {
    signal?.throwIfAborted();
    yield read(offset, MAX_READ_CHUNK_BYTES);
  }
}

async function drainIterable(items: AsyncIterable<unknown>): Promise<void> {
  const iterator = items[Symbol.asyncIterator]();
  while (!(await iterator.next()).done);
}
