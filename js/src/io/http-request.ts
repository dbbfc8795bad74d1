// One HTTP request for a file. No error that it throws contains credentials or a query.
import { checkMessageSize, type Limits, resolveLimits } from "../base/options.js";
import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import { encodeText } from "../base/utf8.js";
import { ignoreError } from "./content.js";
import { createReadError, ProgressTracker } from "./stored-file.js";
import type { TaskOptions } from "./types.js";

/** The state that the files of one source share. */
export interface HttpSession {
  readonly limits: Limits;
  /** The signal and the progress callback of `open`, until it returns. */
  openTask?: TaskOptions | undefined;
}

export interface HttpLocation {
  readonly url: URL;
  /** The URL without credentials and query, for errors. */
  readonly path: string;
  readonly session: HttpSession;
  /** The signal of a read after `open`. */
  readonly signal?: AbortSignal | undefined;
}

export interface ByteRange {
  readonly start: number;
  readonly end: number;
}

export function decodeUrlComponent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function getSignal({ signal, session }: HttpLocation): AbortSignal | undefined {
  return signal ?? session.openTask?.signal;
}

export function sendRequest(
  location: HttpLocation,
  method: "GET" | "HEAD",
  range?: ByteRange,
): Promise<Response> {
  const url = new URL(location.url);
  const headers = new Headers();
  if (range) headers.set("Range", `bytes=${range.start}-${range.end - 1}`);
  // Compression changes sizes and entity tags. A browser ignores this header.
  headers.set("Accept-Encoding", "identity");
  // fetch rejects a URL with credentials. It drops this header on a redirect to another origin.
  if (url.username || url.password) {
    const credentials = [url.username, url.password].map(decodeUrlComponent).join(":");
    headers.set("Authorization", `Basic ${btoa(String.fromCharCode(...encodeText(credentials)))}`);
    url.username = url.password = "";
  }
  const signal = getSignal(location);
  return runTransfer(location, () => fetch(url, { method, headers, signal }));
}

/** The platform's error may quote the URL, so only its code is reported. */
async function runTransfer<T>(location: HttpLocation, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    getSignal(location)?.throwIfAborted();
    const { code } = ((error as Error).cause ?? error) as { code?: unknown };
    const suffix = typeof code === "string" ? ` (${code})` : "";
    throw createReadError(location.path, `the HTTP request failed${suffix}`);
  }
}

export async function discardBody(response: Response): Promise<void> {
  await response.body?.cancel().catch(ignoreError);
}

export async function throwStatusError(location: HttpLocation, response: Response): Promise<never> {
  await discardBody(response);
  throw createReadError(location.path, `the server responded with status ${response.status}`);
}

/** Returns the part of the file that a response has, if its body is those bytes as they are stored. */
export function getBodyRange({ status, headers }: Response) {
  if ((headers.get("Content-Encoding") ?? "identity") !== "identity") return undefined;
  const length = headers.get("Content-Length");
  const match = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(headers.get("Content-Range") ?? "");
  if (status === 206 && match) {
    return { start: Number(match[1]), end: Number(match[2]) + 1, fileSize: Number(match[3]) };
  }
  if (status !== 200 || match || length === null) return undefined;
  return { start: 0, end: Number(length), fileSize: Number(length) };
}

/** Reads a body. Unless `expectedSize` is known, `maxMessageBytes` limits it. */
export async function readBody(
  location: HttpLocation,
  response: Response,
  expectedSize: number | undefined,
  progress?: ProgressTracker,
): Promise<Uint8Array> {
  const reader = response.body?.getReader();
  const limits = resolveLimits(location.session.limits);
  let bytes = allocateOrThrow(() => new Uint8Array(expectedSize ?? 0));
  let size = 0;
  try {
    while (reader && size <= (expectedSize ?? Infinity)) {
      const { value: chunk } = await runTransfer(location, () => reader.read());
      if (!chunk) break;
      const end = size + chunk.length;
      if (expectedSize === undefined && end > bytes.length) {
        checkMessageSize(end, limits);
        const grown = allocateOrThrow(
          () => new Uint8Array(Math.min(2 * end, limits.maxMessageBytes)),
        );
        grown.set(bytes);
        bytes = grown;
      }
      if (end <= bytes.length) bytes.set(chunk, size);
      size = end;
      progress?.add(chunk.length);
    }
  } finally {
    await reader?.cancel().catch(ignoreError);
  }
  if (size === (expectedSize ?? size)) return bytes.subarray(0, size);
  throw createReadError(location.path, `the response has ${size} bytes; expected ${expectedSize}`);
}

/** Reads the complete file from a response with status 200. */
export async function readCompleteBody(
  location: HttpLocation,
  response: Response,
): Promise<Uint8Array> {
  if (response.status !== 200 || response.headers.has("Content-Range")) {
    return throwStatusError(location, response);
  }
  const size = getBodyRange(response)?.fileSize;
  const { limits, openTask = {} } = location.session;
  const { maxMessageBytes } = resolveLimits(limits);
  if (size !== undefined && size > maxMessageBytes) {
    await discardBody(response);
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `the server does not provide byte ranges with an ETag, so the complete file must be downloaded; its size (${size} bytes) exceeds the limit of ${maxMessageBytes}`,
      {
        file: location.path,
        expected: String(maxMessageBytes),
        actual: String(size),
        hint: "raiseMaxMessageBytes",
      },
    );
  }
  return readBody(location, response, size, new ProgressTracker(openTask, size));
}
