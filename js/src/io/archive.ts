// The files of a zip or tar archive. Nothing is extracted to disk.
import { TensorProtoError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import { getExpansionLimit } from "./byte-reader.js";
import { splitPath } from "./file-system.js";
import { getDirectoryPath } from "./list-files.js";
import type { StoredFile } from "./stored-file.js";
import type { ZipMember } from "./zip.js";

export type ArchiveEntry =
  | { readonly path: string; readonly createFile: (path: string) => StoredFile }
  /** `target` is relative to the link's directory, or for a hard link to the archive's root. */
  | { readonly path: string; readonly target: string; readonly isHardLink: boolean };

const MAX_LINK_BYTES = 4096;
const MAX_LINK_DEPTH = 8;
/** Links to directories multiply paths. */
const MAX_LINK_STEPS = 1_000_000;

/** Throws if `size` bytes, which an archive of `storedSize` expands to in memory, exceed a limit. */
export function checkExpandedSize(size: number, storedSize: number, limits: Limits): void {
  const { maxMessageBytes } = resolveLimits(limits);
  const ratioLimit =
    limits.maxMessageBytes === undefined ? getExpansionLimit(storedSize) : Infinity;
  const limit = Math.min(maxMessageBytes, ratioLimit);
  if (size <= limit) return;
  const scope = limit < maxMessageBytes ? ` for ${storedSize} compressed bytes` : "";
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `the archive expands to at least ${size} bytes, which exceeds the limit of ${limit}${scope}`,
    { expected: String(limit), actual: String(size), hint: "raiseMaxMessageBytes" },
  );
}

/** Whether macOS added the file to hold extended attributes or Finder settings. */
export function isMacMetadata(path: string): boolean {
  return /(^|\/)(__MACOSX\/|\._|\.DS_Store$)/.test(path);
}

export function listZipEntries(
  members: readonly ZipMember[],
  archiveSize: number,
  limits: Limits,
): Promise<ArchiveEntry[]> {
  const compressed = members.filter(({ isCompressed }) => isCompressed);
  const expandedSize = compressed.reduce((sum, { size }) => sum + size, 0);
  checkExpandedSize(expandedSize, archiveSize, limits);
  return Array.fromAsync(members, async ({ path, size, isLink, readAll, toStoredFile }) =>
    isLink && size <= MAX_LINK_BYTES
      ? { path, target: decodeText(await readAll()), isHardLink: false }
      : { path, createFile: toStoredFile },
  );
}

/**
 * Returns the files by their normalized paths. A link becomes the files that it refers to, and is
 * omitted if it dangles or leaves the archive. As in extraction, a later entry replaces an earlier.
 */
export function resolveArchiveFiles(entries: readonly ArchiveEntry[]): Map<string, StoredFile> {
  const files = new Map<string, StoredFile>();
  const links = new Map<string, string | undefined>();
  for (const entry of entries) {
    const path = normalizePath(entry.path);
    if (!path || isMacMetadata(path)) continue;
    if ("createFile" in entry) {
      links.delete(path);
      files.set(path, entry.createFile(path));
      continue;
    }
    const base = entry.isHardLink ? "" : getDirectoryPath(path);
    const isAbsolute = !entry.isHardLink && entry.target.startsWith("/");
    const target = isAbsolute ? undefined : normalizePath(`${base}/${entry.target}`);
    if (target === path) continue;
    files.delete(path);
    links.set(path, target);
  }
  addLinkedFiles(files, links);
  return files;
}

function addLinkedFiles(files: Map<string, StoredFile>, links: Map<string, string | undefined>) {
  // A link to one of its own ancestors would add paths without end.
  const linksByTarget = Map.groupBy(
    [...links].filter(([path, target]) => target && !path.startsWith(`${target}/`)),
    ([, target]) => target,
  );
  let pending = linksByTarget.size > 0 ? [...files] : [];
  let stepCount = 0;
  for (let depth = 0; depth < MAX_LINK_DEPTH; depth++) {
    const added: typeof pending = [];
    for (const [path, file] of pending) {
      for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
        for (const [linkPath] of linksByTarget.get(path.slice(0, end)) ?? []) {
          if (++stepCount > MAX_LINK_STEPS) {
            const reason = `the links of the archive expand to over ${MAX_LINK_STEPS} paths`;
            throw new TensorProtoError("LIMIT_EXCEEDED", reason);
          }
          const alias = linkPath + path.slice(end);
          if (files.has(alias)) continue;
          const aliasFile = { ...file, path: alias };
          files.set(alias, aliasFile);
          added.push([alias, aliasFile]);
        }
      }
    }
    pending = added;
  }
}

/** Resolves `..`. Returns `undefined` for a path above the root. */
function normalizePath(path: string): string | undefined {
  const segments = [];
  for (const segment of splitPath(path)) {
    if (segment !== "..") segments.push(segment);
    else if (segments.pop() === undefined) return undefined;
  }
  return segments.join("/");
}
