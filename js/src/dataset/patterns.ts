// Globs and `name@N`.
import { createDiskFileSystem, expandGlob } from "#files";
import { isIterable } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { getBaseName, joinPath, splitPath } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import { isStream } from "../io/stream.js";
import { parseShardName } from "./shard-names.js";

const GLOB = /[*?[{]/;
const SHARD_SET = /^(.*[^/\\])@(\d+|\*)(\.[^/\\]*)?$/s;

/** Returns the items of a list, or else `source` as the only item. */
export function listSourceItems(source: unknown): unknown[] {
  return isIterable(source) && !isStream(source) ? [...(source as Iterable<unknown>)] : [source];
}

/** An existing file is never a pattern, whatever characters its name has. */
export async function isPattern(item: unknown): Promise<boolean> {
  if (typeof item !== "string" || !(GLOB.test(item) || SHARD_SET.test(item))) return false;
  return !/^https?:\/\/|\n/.test(item) && !(await createDiskFileSystem(item).find(item));
}

/** Returns the sorted paths that match, and throws if there is none. */
export async function expandPattern(pattern: string): Promise<string[]> {
  const match = SHARD_SET.exec(pattern);
  const paths = match ? await listShardSet(match) : removeNestedPaths(await expandGlob(pattern));
  if (paths.length > 0) return paths.sort();
  throw new TensorProtoError("UNREADABLE_FILE", `no file matches ${formatName(pattern)}`);
}

async function listShardSet([, prefix, count, suffix = ""]: RegExpExecArray): Promise<string[]> {
  return (await listDirectory(getDirectoryPath(prefix))).filter((path) => {
    const name = parseShardName(path);
    const isInSet = name && getBaseName(name.prefix) === getBaseName(prefix);
    return isInSet && name.suffix.startsWith(suffix) && [name.count, NaN].includes(Number(count));
  });
}

/** A recursive glob matches a directory and its files, which would otherwise be read twice. */
function removeNestedPaths(paths: readonly string[]): string[] {
  const matches = new Set(paths.map((path) => splitPath(path).join("/")));
  return paths.filter((path) => {
    const segments = splitPath(path);
    return !segments.some((_, depth) => matches.has(segments.slice(0, depth).join("/")));
  });
}

/** Returns the paths in `directory` on disk, or none if it does not exist. */
export async function listDirectory(directory: string): Promise<string[]> {
  const system = createDiskFileSystem(directory);
  if ((await system.find(directory || "."))?.kind !== "directory") return [];
  return (await system.list(directory || ".")).map((name) => joinPath(directory, name));
}
