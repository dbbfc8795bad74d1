// Resolves an http(s) URL to a file, or to the directory of a model.
import { formatName, TensorProtoError } from "../base/errors.js";
import { createFileContent } from "./content.js";
import { type FileSystem, findFile, splitPath } from "./file-system.js";
import { findHttpFile, type HttpLookup } from "./http-file.js";
import { decodeUrlComponent, type HttpSession } from "./http-request.js";
import type { Source } from "./source.js";

/** HTTP cannot list a directory, so it is recognized by one of these files. */
const DIRECTORY_MARKERS = ["saved_model.pb", "saved_model.pbtxt", "checkpoint"];
const DEFAULT_FILE_NAMES = ["model.json", "model.safetensors"];

export function isHttpUrl(source: unknown): boolean {
  return source instanceof URL && /^https?:$/.test(source.protocol);
}

export async function resolveHttpSource(url: URL, session: HttpSession): Promise<Source> {
  const nameStart = url.pathname.lastIndexOf("/") + 1;
  const root = url.origin + url.pathname.slice(0, nameStart);
  const path = root + decodeUrlComponent(url.pathname.slice(nameStart));
  const system = createHttpFileSystem(url, root, session);
  const isDirectory = path === root;
  const lookup = isDirectory ? undefined : await findHttpFile({ url, path, session }, "GET");
  if (lookup?.file && !lookup.isHtml) return { system, content: createFileContent(lookup.file) };

  // A server may respond to the URL of a directory with a listing.
  const index = isDirectory ? undefined : await findFile(system, `${path}.index`);
  if (index) return { system, content: createFileContent(index) };
  const directory = isDirectory ? root : `${path}/`;
  for (const name of [...DIRECTORY_MARKERS, ...DEFAULT_FILE_NAMES]) {
    const file = await findFile(system, directory + name);
    if (!file) continue;
    if (DIRECTORY_MARKERS.includes(name)) return { system, directory: directory.slice(0, -1) };
    return { system, content: createFileContent(file) };
  }
  if (lookup?.file) return { system, content: createFileContent(lookup.file) };
  const status = lookup ? `: the server responded with status ${lookup.status}` : "";
  const reason = `there is no file, model or checkpoint at ${formatName(path)}${status}`;
  throw new TensorProtoError("UNREADABLE_FILE", reason);
}

/** The files below `root`. Each request has the origin, credentials and query of `sourceUrl`. */
function createHttpFileSystem(sourceUrl: URL, root: string, session: HttpSession): FileSystem {
  const rootPathname = root.slice(sourceUrl.origin.length);
  const lookups = new Map<string, Promise<HttpLookup>>();
  return {
    isListable: false,
    async find(path) {
      const segments = splitPath(path.slice(root.length));
      if (!path.startsWith(root) || segments.includes("..")) return undefined;
      const url = new URL(sourceUrl);
      url.pathname =
        rootPathname + segments.map((name) => encodeURIComponent(name.toWellFormed())).join("/");
      if (!lookups.has(path)) lookups.set(path, findHttpFile({ url, path, session }, "HEAD"));
      const { file, isHtml } = await (lookups.get(path) as Promise<HttpLookup>);
      // The server of a single-page application responds to every unknown path with its page.
      return file && (!isHtml || /\.html?$/.test(path)) ? { kind: "file", file } : undefined;
    },
    list: () => Promise.resolve([]),
    resolveRealPath: (path) => Promise.resolve(path),
  };
}
