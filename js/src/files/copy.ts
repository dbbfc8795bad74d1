// Copies the weights of an opened file to a checkpoint or a SavedModel, with edits.
import { toFilePath } from "#files";
import { TensorProtoError } from "../base/errors.js";
import { pickLimits } from "../base/options.js";
import { BundleWriter } from "../checkpoint/bundle-writer.js";
import {
  type CopyPlan,
  estimateCopySize,
  listEditedKeys,
  planCopy,
  writeCopy,
} from "../checkpoint/copy.js";
import { checkModelEdits, editMetaGraph } from "../checkpoint/edit-model.js";
import { checkEdits } from "../checkpoint/edit-plan.js";
import { removeShards, writeAtPrefix } from "../checkpoint/write.js";
import type {
  CheckpointEdits,
  CheckpointOutput,
  CopiedCheckpoint,
  CopyCheckpointOptions,
} from "../checkpoint/write-types.js";
import { SavedModel } from "../generated/messages.js";
import { joinPath } from "../io/file-system.js";
import { type FileSet, openOutputDirectory, writeFileSet } from "../io/output.js";
import { MAX_READ_CHUNK_BYTES } from "../io/stored-file.js";
import type { OutputDirectory } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { requireOpenedFile } from "./opened.js";
import { GRAPH_FILE_NAMES, KERAS_METADATA_NAME, throwMissingFilesError } from "./saved-model.js";
import type { ModelAsset, OpenedFile, OpenedSavedModel } from "./types.js";

const VARIABLES_PREFIX = "variables/variables";

/**
 * Writes the variables of a checkpoint, a model or another file of weights as a checkpoint. Its
 * object graph follows the edits.
 */
export async function copyCheckpoint(
  source: OpenedFile,
  output: CheckpointOutput,
  edits: CheckpointEdits = {},
  userOptions?: CopyCheckpointOptions,
): Promise<CopiedCheckpoint> {
  const options = checkOptions(userOptions) ?? {};
  const plan = await planFileCopy(await completeSource(source), edits, false);
  if (plan.variables.every(({ key }) => key === undefined)) {
    const reason = `the copy would have no variables; the source has ${plan.variables.length}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const writeOptions = { ...options, totalBytes: estimateCopySize(plan) };
  const written = await writeAtPrefix(output, writeOptions, (writer) =>
    writeCopy(writer, plan, options),
  );
  return { ...written, ...listEditedKeys(plan) };
}

/** Writes a SavedModel with its assets. Its graphs follow the edits, or else this rejects them. */
export async function copySavedModel(
  source: OpenedFile,
  directory: OutputDirectory,
  edits: CheckpointEdits = {},
  userOptions?: Omit<CopyCheckpointOptions, "name">,
): Promise<CopiedCheckpoint> {
  const options = checkOptions(userOptions) ?? {};
  const model = await completeSource(source);
  if (model.kind !== "savedModel") throwKindError(model, "a SavedModel");
  if (model.missingFiles.length > 0) throwMissingFilesError(model.missingFiles);
  const plan = await planFileCopy(model, edits, true);
  checkModelEdits(plan);
  const graphBytes = editGraphs(model, plan, options);
  const writeOptions = { ...options, totalBytes: estimateCopySize(plan) };

  async function writeModel(files: FileSet) {
    // A fingerprint or metadata of a replaced model would not describe this one.
    for (const name of [...GRAPH_FILE_NAMES, "fingerprint.pb", KERAS_METADATA_NAME])
      files.remove(name);
    removeShards(files, VARIABLES_PREFIX, await listVariableFiles(directory));
    const written = await BundleWriter.write(files, VARIABLES_PREFIX, writeOptions, (writer) =>
      writeCopy(writer, plan, options),
    );
    const { assets } = model as OpenedSavedModel;
    for (const asset of assets) await copyAsset(files, asset);
    // The graph is last, since Serving loads a model as soon as it appears.
    await (await files.create(GRAPH_FILE_NAMES[0])).write(graphBytes);
    const names = [...written.files, ...assets.map(({ path }) => path), GRAPH_FILE_NAMES[0]];
    return { ...written, files: names, ...listEditedKeys(plan) };
  }
  return writeFileSet(directory, writeModel, options);
}

async function completeSource(source: OpenedFile): Promise<OpenedFile> {
  requireOpenedFile(source);
  if (source.kind === "records") throwKindError(source, "a file of tensors");
  return (source.kind === "message" && (await source.openModel?.())) || source;
}

function throwKindError({ kind }: OpenedFile, expected: string): never {
  const reason = `expected ${expected}, but the source is of kind "${kind}"`;
  throw new TensorProtoError("WRONG_TYPE", reason, { expected, actual: kind });
}

async function planFileCopy(file: OpenedFile, edits: CheckpointEdits, isModel: boolean) {
  checkEdits(edits);
  const kinds = file.kind === "message" ? [undefined] : (["variable", "objectGraph"] as const);
  const lists = await Array.fromAsync(kinds, (kind) =>
    Array.fromAsync(file.tensors({ kind, variableNames: kind === "variable" })),
  );
  return planCopy(lists.flat(), edits, { isModel });
}

function editGraphs({ bytes }: OpenedSavedModel, plan: CopyPlan, options: CopyCheckpointOptions) {
  if (plan.keyChanges.length === 0) return bytes;
  const limits = pickLimits(options);
  const model = SavedModel.decode(bytes, limits);
  for (const metaGraph of model.metaGraphs) editMetaGraph(metaGraph, plan);
  return SavedModel.encode(model, limits);
}

async function copyAsset(files: FileSet, { path, size, read }: ModelAsset): Promise<void> {
  const file = await files.create(path);
  for (let offset = 0; offset < size; offset += MAX_READ_CHUNK_BYTES) {
    await file.write(await read(offset, MAX_READ_CHUNK_BYTES));
  }
  await file.close();
}

async function listVariableFiles(directory: OutputDirectory): Promise<string[]> {
  const parent = directory instanceof URL ? toFilePath(directory) : directory;
  const subdirectory =
    typeof parent === "string"
      ? joinPath(parent, "variables")
      : await parent.getDirectoryHandle("variables").catch(() => undefined);
  const names = subdirectory ? await openOutputDirectory(subdirectory).list() : [];
  return names.map((name) => `variables/${name}`);
}
