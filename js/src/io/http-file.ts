// A file on an HTTP server. All the bytes that it returns belong to one version of the file.
import {
  type ByteRange,
  discardBody,
  getBodyRange,
  type HttpLocation,
  readBody,
  readCompleteBody,
  sendRequest,
  throwStatusError,
} from "./http-request.js";
import { rejectOnAbort } from "./reject-on-abort.js";
import { createMemoryFile, createReadError, type StoredFile } from "./stored-file.js";

/** The minimum size of a request, so that adjacent small reads share one. */
const BLOCK_BYTES = 0x1_0000;
/** How much `open` reads by ranges from a file without a validator. */
const MAX_UNVALIDATED_BYTES = 0x100_0000;
/** Object stores respond with 403 for a missing key. */
const NOT_FOUND_STATUSES = [403, 404, 410];
const VALIDATOR_HEADERS = ["ETag", "Last-Modified"];

interface Block {
  readonly start: number;
  readonly bytes: Uint8Array;
}

export interface HttpLookup {
  /** Absent if the server does not have the file. */
  readonly file?: StoredFile;
  readonly status: number;
  readonly isHtml: boolean;
}

/** With `"HEAD"`, no content is transferred until it is read, unless that alone gives the size. */
export async function findHttpFile(
  location: HttpLocation,
  method: "GET" | "HEAD",
): Promise<HttpLookup> {
  const response = await sendRequest(location, method, {
    start: 0,
    end: method === "GET" ? BLOCK_BYTES : 1,
  });
  const { status, headers } = response;
  const lookup = { status, isHtml: /^text\/html/i.test(headers.get("Content-Type") ?? "") };
  const range = getBodyRange(response);
  if (method === "HEAD" && status !== 404) {
    if (!range) return findHttpFile(location, "GET");
    return { ...lookup, file: createHttpFile(location, headers, range.fileSize, []) };
  }
  if (NOT_FOUND_STATUSES.includes(status)) {
    await discardBody(response);
    return lookup;
  }
  if (status === 206 && range?.start === 0 && range.end <= Math.min(BLOCK_BYTES, range.fileSize)) {
    const bytes = await readBody(location, response, range.end);
    const file = createHttpFile(location, headers, range.fileSize, [{ start: 0, bytes }]);
    return { ...lookup, file };
  }
  // No range of an empty file is satisfiable.
  const isRangeResponse = status === 416 || (response.ok && !isCompleteResponse(response));
  if (isRangeResponse) await discardBody(response);
  const complete = isRangeResponse ? await sendRequest(location, "GET") : response;
  const file = createMemoryFile(await readCompleteBody(location, complete), location.path);
  return { ...lookup, file };
}

function isCompleteResponse({ status, headers }: Response): boolean {
  return status === 200 && !headers.has("Content-Range");
}

/** Whether a change of the file would change `headers`. A date has a resolution of one second. */
function hasValidator(headers: Headers): boolean {
  const [modified, now] = ["Last-Modified", "Date"].map((name) =>
    Date.parse(headers.get(name) ?? ""),
  );
  return headers.has("ETag") || now - modified > 1000;
}

function createHttpFile(
  location: HttpLocation,
  initialHeaders: Headers,
  size: number,
  initialBlocks: Block[],
): StoredFile {
  const { path, session } = location;
  // The index of a checkpoint has a checksum for every range of its shards.
  const isValidated = hasValidator(initialHeaders) || /\.data-\d+-of-\d+$/.test(path);
  /** The first and the latest block; without a validator, all of them. */
  let blocks = initialBlocks;
  let fetchedBytes = 0;
  let snapshot: Uint8Array | undefined;
  let download: { done: Promise<void>; signal: AbortSignal | undefined } | undefined;

  function throwChangeError(change: string): never {
    throw createReadError(path, `the file changed after it was opened: ${change}`);
  }

  async function checkVersion(response: Response, actualSize = size): Promise<void> {
    // A partial response may omit some validators, but not all.
    const known = VALIDATOR_HEADERS.filter((name) => initialHeaders.has(name));
    const shared = known.filter((name) => response.headers.has(name));
    const changedHeader = (shared.length > 0 ? shared : known).find(
      (name) => normalizeTag(initialHeaders.get(name)) !== normalizeTag(response.headers.get(name)),
    );
    if (!changedHeader && actualSize === size) return;
    await discardBody(response);
    throwChangeError(
      actualSize === size
        ? `its ${changedHeader} differs`
        : `its size is ${actualSize} bytes; expected ${size}`,
    );
  }

  async function acceptSnapshot(response: Response, signal?: AbortSignal): Promise<void> {
    if (!response.ok) await throwStatusError(location, response);
    await checkVersion(response, getBodyRange(response)?.fileSize);
    const complete = await readCompleteBody({ ...location, signal }, response);
    await checkVersion(response, complete.length);
    const isExtension = blocks.every(({ start, bytes }) =>
      bytes.every((byte, index) => byte === complete[start + index]),
    );
    if (!isExtension) throwChangeError("its content differs");
    [snapshot, blocks] = [complete, []];
  }

  /** Concurrent reads share one download. If its initiator aborts, another read starts it again. */
  async function loadSnapshot(signal?: AbortSignal): Promise<Uint8Array> {
    while (!snapshot) {
      const current = (download ??= {
        signal,
        done: sendRequest({ ...location, signal }, "GET")
          .then((response) => acceptSnapshot(response, signal))
          .finally(() => (download = undefined)),
      });
      await rejectOnAbort(current.done, signal).catch((error: unknown) => {
        if (signal?.aborted || !current.signal?.aborted) throw error;
      });
    }
    return snapshot;
  }

  /** Returns `undefined` if the server did not send the range. */
  async function fetchRange(
    { start, end }: ByteRange,
    signal?: AbortSignal,
  ): Promise<Uint8Array | undefined> {
    const response = await sendRequest({ ...location, signal }, "GET", { start, end });
    if (isCompleteResponse(response)) {
      await acceptSnapshot(response, signal);
      return undefined;
    }
    if (response.status !== 206 && response.status !== 416)
      await throwStatusError(location, response);
    const range = getBodyRange(response);
    if (range) await checkVersion(response, range.fileSize);
    // A server may limit the length of a range.
    if (range?.start === start && range.end > start && range.end <= end) {
      return readBody({ ...location, signal }, response, range.end - start);
    }
    await discardBody(response);
    return undefined;
  }

  /** Returns at least one of the bytes from `start`. */
  async function readSegment(
    start: number,
    end: number,
    signal?: AbortSignal,
  ): Promise<Uint8Array> {
    const cached = blocks.find(
      (block) => block.start <= start && start < block.start + block.bytes.length,
    );
    if (cached) return cached.bytes.subarray(start - cached.start, end - cached.start);
    // Without a validator, only `open` reads ranges, and the snapshot must then agree with them.
    const usesRanges = isValidated || (session.openTask && fetchedBytes < MAX_UNVALIDATED_BYTES);
    if (usesRanges && !snapshot) {
      const range = { start, end: Math.min(Math.max(end, start + BLOCK_BYTES), size) };
      const bytes = await fetchRange(range, signal);
      if (bytes) {
        fetchedBytes += bytes.length;
        if (isValidated) blocks = blocks.filter((block) => block.start === 0);
        if (!isValidated || bytes.length <= BLOCK_BYTES) blocks.push({ start, bytes });
        return bytes.subarray(0, end - start);
      }
    }
    return (await loadSnapshot(signal)).subarray(start, end);
  }

  async function read(
    position: number,
    length: number,
    target?: Uint8Array,
    signal?: AbortSignal,
  ): Promise<Uint8Array> {
    const count = Math.max(Math.min(length, size - position), 0);
    const result = target?.subarray(0, count) ?? new Uint8Array(count);
    for (let filled = 0; filled < count;) {
      const segment = await readSegment(position + filled, position + count, signal);
      result.set(segment, filled);
      filled += segment.length;
    }
    return result;
  }

  /** A file that is parsed as a whole may have been read by several ranges. */
  async function verifyContent(signal?: AbortSignal): Promise<void> {
    const isSingleResponse = blocks.length === 1 && blocks[0].bytes.length === size;
    if (!isValidated && !isSingleResponse) await loadSnapshot(signal);
  }
  return { path, size, read, verifyContent };
}

/** A server that compresses a response may mark its entity tag as weak. */
function normalizeTag(value: string | null): string | undefined {
  return value?.replace(/^W\//, "");
}
