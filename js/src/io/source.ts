// Resolves the source argument of `open`.
import { createDiskFileSystem, toFilePath } from "#files";
import { isIterable } from "../base/arguments.js";
import { markAsBorrowed } from "../base/borrowed-buffers.js";
import { viewBytes } from "../base/bytes.js";
import { formatName, formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { type Content, createFileContent } from "./content.js";
import { createListFileSystem, type FileSystem, findFile, splitPath } from "./file-system.js";
import type { HttpSession } from "./http-request.js";
import { isHttpUrl, resolveHttpSource } from "./http-source.js";
import { createBlobFile, createMemoryFile, type StoredFile } from "./stored-file.js";
import { createStreamContent, isStream } from "./stream.js";
import type { FolderFile } from "./types.js";

export type Source = { readonly system: FileSystem } & (
  { readonly content: Content } | { readonly directory: string }
);

/** `name` is the file name for a source that has none. */
export async function resolveSource(
  source: unknown,
  name: string | undefined,
  session: HttpSession = { limits: {} },
): Promise<Source> {
  if (typeof source === "string") return resolvePath(source);
  if (source instanceof URL) {
    if (isHttpUrl(source)) return resolveHttpSource(source, session);
    if (source.protocol === "file:") return resolvePath(toFilePath(source));
    const reason = `expected a file:, http: or https: URL, but got ${formatValue(source.protocol)}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const system = createListFileSystem(new Map());
  const file = toStoredFile(source, (source as Partial<File> | undefined)?.name ?? name);
  if (file) return { system, content: createFileContent(file) };
  if (isStream(source)) return { system, content: createStreamContent(source, name) };
  if (typeof source === "object" && source !== null && isIterable(source)) {
    return resolveList(source as Iterable<unknown>);
  }
  const advice = getTypeTag(source) === "Response" ? "; pass its body" : "";
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `expected a path, bytes, a File, a stream or a list of files, but got ${formatValue(source)}${advice}`,
  );
}

/** Cancels `source` if it is a stream that has no reader. For errors before `resolveSource`. */
export async function releaseSource(source: unknown): Promise<void> {
  if (!isStream(source) || ("locked" in source && source.locked)) return;
  await createStreamContent(source, undefined).release?.();
}

function toStoredFile(source: unknown, path: string | undefined): StoredFile | undefined {
  const bytes = viewBytes(source);
  if (bytes) return createMemoryFile(markAsBorrowed(bytes), path);
  return /^(Blob|File)$/.test(getTypeTag(source))
    ? createBlobFile(source as Blob, path)
    : undefined;
}

async function resolvePath(path: string): Promise<Source> {
  if (/^https?:\/\//.test(path)) {
    const reason = "a string is a path; to download a file, pass new URL(url)";
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  if (path.includes("\n")) {
    const reason = "a string is a path; pass text as bytes, with new TextEncoder().encode(text)";
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const system = createDiskFileSystem(path);
  const entry = path === "" ? undefined : await system.find(path);
  if (entry?.kind === "directory") return { system, directory: path };
  if (entry?.kind === "pipe") {
    return { system, content: createStreamContent(await entry.openStream(), path) };
  }
  const file = entry?.file ?? (await findFile(system, `${path}.index`));
  if (file) return { system, content: createFileContent(file) };
  const reason = `there is no file, directory or checkpoint at ${formatName(path)}`;
  throw new TensorProtoError("UNREADABLE_FILE", reason);
}

/** A list of one file resolves to that file, and any other list to its deepest common directory. */
function resolveList(list: Iterable<unknown>): Source {
  const files = new Map<string, StoredFile>();
  let commonSegments: string[] | undefined;
  for (const item of list) {
    const { path, file } = resolveListItem(item);
    if (files.has(path)) {
      const reason = `the list has two files at ${formatName(path)}; pass each as { path, file }`;
      throw new TensorProtoError("INVALID_ARGUMENT", reason);
    }
    files.set(path, file);
    const segments = path.split("/").slice(0, -1);
    const mismatch = commonSegments?.findIndex((segment, i) => segment !== segments[i]) ?? -1;
    commonSegments = mismatch < 0 ? (commonSegments ?? segments) : segments.slice(0, mismatch);
  }
  const system = createListFileSystem(files);
  if (files.size === 1) return { system, content: createFileContent([...files.values()][0]) };
  return { system, directory: commonSegments?.join("/") ?? "" };
}

/** Returns the path of a File or of `{ path, file }`, as the caller wrote it. */
export function getListItemPath(item: unknown): string | undefined {
  const entry = (item ?? {}) as Partial<FolderFile & File>;
  // webkitRelativePath is "" for a File that was not selected as part of a directory.
  return entry.file ? entry.path : [entry.webkitRelativePath, entry.name].find(Boolean);
}

function resolveListItem(item: unknown): { path: string; file: StoredFile } {
  const entry = (item ?? {}) as Partial<FolderFile>;
  const itemPath = getListItemPath(item);
  const path = typeof itemPath === "string" ? splitPath(itemPath).join("/") : "";
  const file = path === "" ? undefined : toStoredFile(entry.file ?? item, path);
  if (file) return { path, file };
  const reason = `a list must hold Files or { path, file }, but this one has ${formatValue(item)}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}
