// Selects what to open in a directory.
import { formatName, TensorProtoError } from "../base/errors.js";
import { isEventLogName } from "../detect/file-names.js";
import { CheckpointState } from "../generated/messages.js";
import { createFileContent } from "../io/content.js";
import { type FileSystem, findFile, getBaseName, joinPath, splitPath } from "../io/file-system.js";
import type { StoredFile } from "../io/stored-file.js";
import { runWithFileContext } from "./file-context.js";
import { groupPaths } from "./group-paths.js";
import { isHiddenFile, listFiles } from "../io/list-files.js";
import { openFile, readMessageFile } from "./open-file.js";
import { findGraphFile, openSavedModel } from "./saved-model.js";
import type { Settings } from "./settings.js";
import type { OpenedFile } from "./types.js";

const MAX_LISTED_NAMES = 12;

export async function openDirectory(
  directory: string,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedFile> {
  const graphFile = await findGraphFile(system, directory);
  if (graphFile) return openSavedModel(graphFile, directory, system, settings);

  const names = (await system.list(directory)).filter((name) => !isHiddenFile(name)).sort();
  const file = await findSingleSource(directory, names, system, settings);
  if (file) {
    const opened = await runWithFileContext(file.path, () =>
      openFile(createFileContent(file), system, settings),
    );
    return Object.assign(opened, { path: file.path });
  }
  const version = await findHighestVersion(directory, names, system);
  if (version === undefined) throwDirectoryError(directory, names);
  return openDirectory(version, system, settings);
}

/** Returns the index of the directory's checkpoint, or else its only event log or file of weights. */
async function findSingleSource(
  directory: string,
  names: readonly string[],
  system: FileSystem,
  settings: Settings,
): Promise<StoredFile | undefined> {
  const findInDirectory = (name: string) => findFile(system, joinPath(directory, name));
  const state = await findInDirectory("checkpoint");
  if (state) {
    return runWithFileContext(state.path, () => findLatestIndex(state, findInDirectory, settings));
  }
  let candidates = names.filter((name) => name.endsWith(".index"));
  if (candidates.length === 0 && names.some(isEventLogName)) {
    // A log is only part of the directory if subdirectories hold other runs.
    candidates = (await listFiles(system, directory, settings.signal)).filter(
      (path) => !isHiddenFile(path) && isEventLogName(getBaseName(path) ?? ""),
    );
  }
  if (candidates.length === 0) {
    const groups = await groupPaths(names, true, findInDirectory);
    candidates = groups.filter(({ kind }) => kind === "weights").map(({ name }) => name);
  }
  return candidates.length === 1 ? findInDirectory(candidates[0]) : undefined;
}

/** The file `checkpoint` names the latest checkpoint, often by its path on another machine. */
export async function findLatestIndex(
  state: StoredFile,
  findInDirectory: (name: string) => Promise<StoredFile | undefined>,
  settings: Settings,
): Promise<StoredFile> {
  const text = await readMessageFile(state, { ...settings, onProgress: undefined });
  const latest = CheckpointState.fromText(text, { ignoreUnknown: true }).modelCheckpointPath;
  const segments = splitPath(latest).filter((segment) => segment !== "..");
  const name = segments.at(-1) ?? "";
  for (const path of [`${segments.join("/")}.index`, `${name}.index`, name]) {
    const file = await findInDirectory(path);
    if (file) return file;
  }
  throw new TensorProtoError(
    "UNREADABLE_FILE",
    `the latest checkpoint is ${formatName(latest)}, but the directory has no ` +
      `${formatName(`${name}.index`)}; open a checkpoint by its .index file`,
  );
}

/** In a TensorFlow Serving base path, returns the numbered subdirectory that Serving would load. */
async function findHighestVersion(
  directory: string,
  names: readonly string[],
  system: FileSystem,
): Promise<string | undefined> {
  const versions = names
    .filter((name) => /^\d+$/.test(name))
    .sort((a, b) => Number(BigInt(b) - BigInt(a)))
    .map((name) => joinPath(directory, name));
  for (const [index, version] of versions.entries()) {
    if (!(await findGraphFile(system, version))) continue;
    if (index === 0) return version;
    const reason = `the highest version, ${formatName(versions[0])}, has no saved_model.pb`;
    throw new TensorProtoError("UNREADABLE_FILE", reason);
  }
  return undefined;
}

function throwDirectoryError(directory: string, names: readonly string[]): never {
  const subject = directory === "" ? "this list of files" : `directory ${formatName(directory)}`;
  if (names.length === 0) throw new TensorProtoError("UNSUPPORTED_FILE", `${subject} is empty`);
  throw new TensorProtoError(
    "UNSUPPORTED_FILE",
    `${subject} is not one SavedModel, checkpoint or event log; open one of its entries: ` +
      formatEntryNames(names),
  );
}

export function formatEntryNames(names: readonly string[]): string {
  const listed = names.slice(0, MAX_LISTED_NAMES).map(formatName).join(", ");
  const unlistedCount = names.length - MAX_LISTED_NAMES;
  return listed + (unlistedCount > 0 ? ` and ${unlistedCount} more` : "");
}
