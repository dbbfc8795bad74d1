// A SavedModel directory: the graph, the checkpoint in variables/, and the assets.
import { formatName, TensorProtoError } from "../base/errors.js";
import { type Checkpoint, findCheckpoint } from "../checkpoint/file.js";
import { HEAD_BYTES } from "../constants.js";
import { checkSupportedFormat } from "../detect/index.js";
import { SavedModel } from "../generated/messages.js";
import { type FileSystem, findFile, getBaseName, joinPath } from "../io/file-system.js";
import { readRange, type StoredFile } from "../io/stored-file.js";
import { listRequiredAssets, requiresCheckpoint } from "../model/required-files.js";
import { runWithFileContext } from "./file-context.js";
import { isHiddenFile, listFiles } from "../io/list-files.js";
import { listMessageTensors, openMessage } from "./message-file.js";
import { readMessageFile } from "./open-file.js";
import { createTensorLister } from "./opened.js";
import type { Settings } from "./settings.js";
import type { ModelAsset, OpenedMessage, OpenedSavedModel } from "./types.js";

/** In TensorFlow's order of precedence. */
export const GRAPH_FILE_NAMES = ["saved_model.pb", "saved_model.pbtxt"];
export const ASSET_DIRECTORIES = ["assets", "assets.extra"];
export const KERAS_METADATA_NAME = "keras_metadata.pb";
export const WARMUP_PATH = "assets.extra/tf_serving_warmup_requests";
export const INDEX_PATH = "variables/variables.index";

export async function findGraphFile(
  system: FileSystem,
  directory: string,
): Promise<StoredFile | undefined> {
  for (const name of GRAPH_FILE_NAMES) {
    const file = await findFile(system, joinPath(directory, name));
    if (file) return file;
  }
  return undefined;
}

export async function openSavedModel(
  graphFile: StoredFile,
  directory: string,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedSavedModel> {
  const graph = await runWithFileContext(graphFile.path, async () => {
    if (graphFile.size > 0) await checkFileFormat(graphFile);
    const bytes = await readMessageFile(graphFile, settings);
    const type = settings.type ?? SavedModel.typeName;
    const stored = { name: settings.name, size: graphFile.size };
    return openMessage(bytes, stored, { ...settings, type, name: graphFile.path });
  });
  return completeModel(Object.assign(graph, { path: graphFile.path }), directory, system, settings);
}

/** Adds the other files of `directory` to an opened graph file. */
export async function completeModel(
  graph: OpenedMessage,
  directory: string,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedSavedModel> {
  // A user's schema may define SavedModel with other fields.
  const { metaGraphs } =
    (graph.messageType as object) === SavedModel
      ? (graph.message as unknown as SavedModel)
      : SavedModel.decode(graph.bytes);
  if (metaGraphs.length === 0) {
    const reason = "this SavedModel has no graph: expected at least 1 MetaGraphDef, but got 0";
    const details = { file: graph.path, expected: "1", actual: "0" };
    throw new TensorProtoError("CORRUPT_FILE", reason, details);
  }
  const checkpoint = await findModelCheckpoint(directory, system, settings);
  const missingFiles = !checkpoint && metaGraphs.some(requiresCheckpoint) ? [INDEX_PATH] : [];
  for (const path of checkpoint?.missingFiles ?? []) {
    missingFiles.push(`variables/${getBaseName(path)}`);
  }
  const requiredAssets = new Set(metaGraphs.flatMap(listRequiredAssets));
  for (const path of requiredAssets) {
    if (!(await system.find(joinPath(directory, path)))) missingFiles.push(path);
  }

  // Spreading `graph` would run its getters.
  const shared: PropertyDescriptorMap = { ...Object.getOwnPropertyDescriptors(graph) };
  delete shared.parseAs;
  delete shared.openModel;
  return Object.assign(Object.defineProperties({}, shared) as Omit<OpenedMessage, "kind">, {
    kind: "savedModel" as const,
    name: getBaseName(directory) ?? graph.name,
    path: directory || graph.path,
    size: (graph.size ?? 0) + (checkpoint?.size ?? 0),
    assets: await listAssets(directory, system, requiredAssets),
    missingFiles,
    tensors: createTensorLister(async (kind, options) => {
      const listsVariables = kind === undefined || kind === "variable";
      if (listsVariables && missingFiles.includes(INDEX_PATH)) throwMissingFilesError([INDEX_PATH]);
      const entries =
        (await checkpoint?.listEntries(listsVariables ? options : { variableNames: false })) ?? [];
      if (kind === "variable" || kind === "objectGraph") return entries;
      const variables = [...entries];
      return [...listMessageTensors(graph, variables, settings), ...variables];
    }),
  });
}

export function throwMissingFilesError(paths: readonly string[]): never {
  const names = paths.map(
    (path) => `${path.startsWith("assets/") ? "asset" : "checkpoint file"} ${formatName(path)}`,
  );
  const reason = `the model's ${names.join(", ")} ${paths.length === 1 ? "is" : "are"} missing`;
  throw new TensorProtoError("UNREADABLE_FILE", reason);
}

/** Throws for a file such as a Git LFS pointer. */
async function checkFileFormat(file: StoredFile): Promise<void> {
  checkSupportedFormat(await file.read(0, Math.min(file.size, HEAD_BYTES)), {});
}

async function findModelCheckpoint(
  directory: string,
  system: FileSystem,
  settings: Settings,
): Promise<Checkpoint | undefined> {
  const subdirectory = joinPath(directory, "variables");
  // Files that were selected individually in a browser have no directories.
  const hasSubdirectory =
    system.isListable === false || (await system.find(subdirectory))?.kind === "directory";
  const parent = hasSubdirectory ? subdirectory : directory;
  const path = joinPath(parent, "variables.index");
  const index = await findFile(system, path);
  if (!index) {
    if (!(await system.list(parent)).some((name) => name.startsWith("variables.data-"))) return;
    const reason = `the model has data shards, but their index ${formatName(path)} is missing`;
    throw new TensorProtoError("UNREADABLE_FILE", reason);
  }
  return runWithFileContext(path, async () => {
    const checkpoint = await findCheckpoint(index, system, { ...settings, onProgress: undefined });
    if (checkpoint) return checkpoint;
    await checkFileFormat(index);
    throw new TensorProtoError("CORRUPT_FILE", "this is not a checkpoint index, or is truncated");
  });
}

async function listAssets(
  directory: string,
  system: FileSystem,
  requiredPaths: ReadonlySet<string>,
): Promise<ModelAsset[]> {
  const paths = [KERAS_METADATA_NAME];
  if (system.isListable === false) paths.push(WARMUP_PATH, ...requiredPaths);
  for (const name of system.isListable === false ? [] : ASSET_DIRECTORIES) {
    for (const path of await listFiles(system, joinPath(directory, name))) {
      paths.push(joinPath(name, path));
    }
  }
  const assets: ModelAsset[] = [];
  for (const path of paths
    .filter((path) => requiredPaths.has(path) || !isHiddenFile(path))
    .sort()) {
    const file = await findFile(system, joinPath(directory, path));
    if (!file) continue;
    const read = (offset = 0, size = Infinity) =>
      runWithFileContext(file.path, async () => {
        await file.verifyContent?.();
        return readRange(file, offset, Math.max(Math.min(size, file.size - offset), 0));
      });
    assets.push({ path, size: file.size, read });
  }
  return assets;
}
