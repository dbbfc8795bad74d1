// Selects what to open in a zip or tar archive.
import { TensorProtoError } from "../base/errors.js";
import { resolveArchiveFiles } from "../io/archive.js";
import { createFileContent } from "../io/content.js";
import { createListFileSystem, getBaseName } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import type { StoredFile } from "../io/stored-file.js";
import { runWithFileContext } from "./file-context.js";
import { groupPaths, type PathGroup } from "./group-paths.js";
import { formatEntryNames, openDirectory } from "./open-directory.js";
import { openFile } from "./open-file.js";
import type { Settings } from "./settings.js";
import type { OpenedFile } from "./types.js";
import type { OpenArchive } from "./weights-file.js";

/** Opens the model in an archive, or else its only file. */
export const openArchive: OpenArchive = async (entries, format, settings) => {
  const file = await openMember(resolveArchiveFiles(entries), settings);
  const archive = { format, path: file.path ?? "" };
  return Object.assign(file, { name: getBaseName(settings.name), archive });
};

async function openMember(
  files: ReadonlyMap<string, StoredFile>,
  settings: Settings,
): Promise<OpenedFile> {
  const system = createListFileSystem(files);
  const groups = await groupPaths([...files.keys()], true, (path) => files.get(path));
  const candidates = selectCandidates(groups);
  const [first] = candidates;
  if (candidates.length === 0)
    throw new TensorProtoError("UNSUPPORTED_FILE", "the archive is empty");
  const directory = getDirectoryPath(first.name);
  const areSiblings = candidates.every(({ name }) => getDirectoryPath(name) === directory);
  if (first.kind === "savedModel") {
    if (candidates.length === 1) return openDirectory(first.name, system, settings);
    const areVersions = candidates.every(({ name }) => /(^|\/)\d+$/.test(name));
    if (areSiblings && areVersions) return openDirectory(directory, system, settings);
  } else if (candidates.length === 1) {
    const content = createFileContent(files.get(first.name) as StoredFile);
    const file = await runWithFileContext(first.name, () => openFile(content, system, settings));
    return Object.assign(file, { path: first.name });
  } else if (first.kind === "checkpoint" && areSiblings) {
    return openDirectory(directory, system, settings);
  }
  throw new TensorProtoError(
    "UNSUPPORTED_FILE",
    `the archive has ${candidates.length} ${first.kind === "file" ? "files and no model" : "models"}; ` +
      `expected 1 model; unpack it, and open one of ${formatEntryNames(candidates.map(({ name }) => name))}`,
  );
}

/** `groups` is sorted by kind. Among other files, a frozen graph outranks its labels and license. */
function selectCandidates(groups: readonly PathGroup[]): PathGroup[] {
  const candidates = groups.filter(({ kind }) => kind === groups[0].kind);
  const graphs = candidates.filter(({ kind, name }) => kind === "file" && name.endsWith(".pb"));
  return graphs.length > 0 ? graphs : candidates;
}
