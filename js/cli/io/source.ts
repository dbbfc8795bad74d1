// A path, a URL or standard input, as a source that can be read more than once.
import { createReadStream, existsSync, promises, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { decompress, type FileSource, type Limits } from "tensorproto";
import { CommandError, UsageError } from "../errors.js";
import { getFileIdentity, STDIN, STDOUT } from "./file-identity.js";
import { findUrl } from "./urls.js";

export interface Source {
  /** The name to use in messages. */
  readonly name: string;
  /** The result of `getFileIdentity`, also for redirected standard input. */
  readonly identity: string | undefined;
  readonly isStream: boolean;
  /** Returns the argument for `open`. Each call starts from the first byte. */
  getContent(): FileSource;
  /** Reads the complete content, and decompresses gzip. */
  readBytes(limits: Limits): Promise<Uint8Array>;
  /** Stops keeping the data of a stream in memory. The stream cannot be restarted afterwards. */
  stopBuffering(): void;
}

/** The limit of `readFile`. It also bounds an infinite stream. */
const MAX_FILE_BYTES = 0x7fff_ffff;
/** An empty gzip file is smaller than this, even with a file name in its header. */
const MAX_EMPTY_FILE_BYTES = 0x400;

const openStreams = new Set<Readable>();

export function createSource(path: string): Source {
  const name = path === "-" ? "<stdin>" : path;
  const identity = getFileIdentity(path === "-" ? STDIN : path);
  if (identity !== undefined && identity === getFileIdentity(STDOUT)) {
    throw new CommandError("standard output is redirected to this input file", name);
  }
  if (path === "-") {
    if (openStreams.has(process.stdin))
      throw new UsageError("standard input can be read only once");
    return new StreamSource(name, identity, process.stdin);
  }
  if (/^https?:\/\//i.test(path)) return createUrlSource(path);
  const stats = existsSync(`${path}.index`) && !existsSync(path) ? undefined : statSync(path);
  if (stats && !stats.isFile() && !stats.isDirectory()) {
    return new StreamSource(name, identity, createReadStream(path));
  }
  return {
    name,
    identity,
    isStream: false,
    getContent: () => path,
    readBytes: async (limits) => (await decompress(await promises.readFile(path), limits)).bytes,
    stopBuffering: () => undefined,
  };
}

function createUrlSource(name: string): Source {
  const url = findUrl(name);
  if (!url) throw new CommandError("expected a path or a valid URL operand", name.split("//")[0]);
  const reason = "this needs the unparsed content of the URL; download it, or pipe it to -";
  return {
    name,
    identity: undefined,
    isStream: false,
    getContent: () => url,
    readBytes: () => Promise.reject(new CommandError(reason, name)),
    stopBuffering: () => undefined,
  };
}

/** Returns whether `source` holds zero bytes after decompression. */
export async function isEmptySource(source: Source): Promise<boolean> {
  const content = source.getContent();
  if (typeof content === "string") {
    if (source.identity === undefined || statSync(content).size > MAX_EMPTY_FILE_BYTES)
      return false;
  }
  return source.readBytes({ maxMessageBytes: MAX_EMPTY_FILE_BYTES }).then(
    ({ length }) => length === 0,
    // The input exceeds the limit or is unreadable, which the caller reports.
    () => false,
  );
}

/** A partly read stream would keep the process alive. */
export function closeSources(): void {
  for (const stream of openStreams) stream.destroy();
}

class StreamSource implements Source {
  readonly isStream = true;
  readonly #iterator: AsyncIterator<Uint8Array>;
  #buffered: Uint8Array[] | undefined = [];

  constructor(
    readonly name: string,
    readonly identity: string | undefined,
    stream: Readable,
  ) {
    openStreams.add(stream);
    this.#iterator = stream[Symbol.asyncIterator]();
  }

  async *getContent(): AsyncGenerator<Uint8Array> {
    yield* this.#buffered?.slice() ?? [];
    for (let next = await this.#iterator.next(); !next.done; next = await this.#iterator.next()) {
      this.#buffered?.push(next.value);
      yield next.value;
    }
  }

  async readBytes(limits: Limits): Promise<Uint8Array> {
    const maxSize = getMaxSize(limits);
    const chunks = [];
    let size = 0;
    for await (const chunk of this.getContent()) {
      size += chunk.length;
      if (size > maxSize) {
        const reason = `input size (at least ${size} bytes) exceeds the limit of ${maxSize} bytes`;
        throw new CommandError(reason, this.name, { code: "LIMIT_EXCEEDED" });
      }
      chunks.push(chunk);
    }
    return (await decompress(Buffer.concat(chunks), limits)).bytes;
  }

  stopBuffering(): void {
    this.#buffered = undefined;
  }
}

function getMaxSize({ maxMessageBytes = MAX_FILE_BYTES }: Limits): number {
  return Math.min(maxMessageBytes, MAX_FILE_BYTES);
}
