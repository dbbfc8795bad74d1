import { pickLimits } from "../base/options.js";
import { SavedModel } from "../generated/messages.js";
import type { Content } from "../io/content.js";
import { type FileSystem, getBaseName } from "../io/file-system.js";
import type { HttpSession } from "../io/http-request.js";
import { releaseSource, resolveSource } from "../io/source.js";
import type { FileSource } from "../io/types.js";
import { getDirectoryPath } from "../io/list-files.js";
import { openArchive } from "./open-archive.js";
import { openDirectory } from "./open-directory.js";
import { openFile } from "./open-file.js";
import { completeModel, GRAPH_FILE_NAMES } from "./saved-model.js";
import { checkOpenOptions, resolveSettings, type Settings } from "./settings.js";
import type { OpenedFile, OpenOptions } from "./types.js";

/**
 * Opens any TensorFlow file, and detects its kind from its content: a message in any encoding, a
 * file of records, a checkpoint, a SavedModel directory, a file of weights, or a model in an archive.
 */
export async function open(source: FileSource, userOptions?: OpenOptions): Promise<OpenedFile> {
  let options;
  try {
    options = checkOpenOptions(userOptions);
    options.signal?.throwIfAborted();
  } catch (error) {
    await releaseSource(source);
    throw error;
  }
  const session: HttpSession = { limits: pickLimits(options), openTask: options };
  try {
    // Nothing is awaited before this, so a relative path refers to the caller's working directory.
    const resolved = await resolveSource(
      source,
      typeof options.name === "string" ? options.name : undefined,
      session,
    );
    const settings = await resolveSettings(options).catch(async (error: unknown) => {
      if ("content" in resolved) await resolved.content.release?.();
      throw error;
    });
    return await ("content" in resolved
      ? openContent(resolved.content, resolved.system, settings)
      : openDirectory(resolved.directory, resolved.system, settings));
  } finally {
    session.openTask = undefined;
  }
}

async function openContent(
  content: Content,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedFile> {
  let file: OpenedFile | undefined;
  try {
    file = await openFile(content, system, settings, openArchive);
  } finally {
    if (file?.kind !== "records" || file.archive) await content.release?.();
  }
  const { path } = content;
  const directory =
    file.type === SavedModel.typeName && !file.archive
      ? await findModelDirectory(content, system)
      : undefined;
  if (file.kind !== "message" || directory === undefined) return Object.assign(file, { path });
  const graph = file;
  // The signal and the progress callback of `open` end with it.
  const laterSettings = { ...settings, signal: undefined, onProgress: undefined };
  const openModel = () => completeModel(graph, directory, system, laterSettings);
  return Object.assign(graph, { path, openModel });
}

/** Returns the directory of a file that is named saved_model.pb(txt), or is a link to one. */
async function findModelDirectory(
  { file, path = "" }: Content,
  system: FileSystem,
): Promise<string | undefined> {
  const isGraphPath = (candidate: string) =>
    GRAPH_FILE_NAMES.includes(getBaseName(candidate) ?? "");
  const graphPath = isGraphPath(path) || !file ? path : await system.resolveRealPath(path);
  return isGraphPath(graphPath) ? getDirectoryPath(graphPath) : undefined;
}
