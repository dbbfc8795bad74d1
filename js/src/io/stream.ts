// A web stream, Node stream or async iterable as a Content.
import { viewBytes } from "../base/bytes.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import { copyBytes } from "../wasm/host.js";
import { type Content, ignoreError, type ReadMode } from "./content.js";
import { rejectOnAbort } from "./reject-on-abort.js";
import { createReadError, type ProgressTracker } from "./stored-file.js";

interface NodeStream extends AsyncIterable<unknown> {
  readonly destroy?: () => void;
  readonly closed?: boolean;
  readonly on?: (event: "error" | "close", listener: () => void) => void;
}

/** How long to wait for a canceled stream to close. A stalled source may never do so. */
const CLOSE_TIMEOUT_MS = 200;

type Stream = ReadableStream<unknown> | NodeStream;

export function isStream(source: unknown): source is Stream {
  if (typeof source !== "object" || source === null) return false;
  return "getReader" in source || Symbol.asyncIterator in source;
}

/** Owns a stream, and reads it one chunk at a time. */
class StreamReader {
  readonly #path: string | undefined;
  readonly #read: () => Promise<{ done?: boolean; value?: unknown }>;
  readonly #cancel: () => Promise<unknown>;
  /** Whether cancellation interrupts a pending read. That of a generator waits for the read. */
  readonly #isInterruptible: boolean;
  #prefetch: Promise<Uint8Array | undefined> | undefined;
  #cancellation: Promise<unknown> | undefined;

  constructor(stream: Stream, path: string | undefined) {
    this.#path = path;
    if ("getReader" in stream) {
      if (stream.locked) {
        throw new TensorProtoError("INVALID_ARGUMENT", "the stream is already being read");
      }
      const reader = stream.getReader();
      this.#read = () => reader.read();
      this.#cancel = () => reader.cancel();
      this.#isInterruptible = true;
    } else {
      const iterator = stream[Symbol.asyncIterator]();
      this.#read = () => iterator.next();
      this.#cancel = async () => {
        // A stream that was never read has no error listener, and may still fail to open.
        stream.on?.("error", ignoreError);
        stream.destroy?.();
        if (stream.closed === false)
          await new Promise<void>((resolve) => stream.on?.("close", resolve));
        await iterator.return?.();
      };
      this.#isInterruptible = stream.destroy !== undefined;
    }
  }

  /** Returns `undefined` at the end of the stream. */
  readChunk(): Promise<Uint8Array | undefined> {
    const chunk = this.#prefetch ?? this.#fetchChunk();
    this.#prefetch = undefined;
    return chunk;
  }

  /** Requests one more chunk, so that a stream with no more data ends and closes its handle. */
  prefetchChunk(): void {
    if (this.#isInterruptible) (this.#prefetch ??= this.#fetchChunk()).catch(ignoreError);
  }

  async cancel(): Promise<void> {
    await (this.#cancellation ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, CLOSE_TIMEOUT_MS);
      void this.#cancel()
        .then(resolve, resolve)
        .finally(() => {
          clearTimeout(timer);
        });
    }));
  }

  #checkNotCanceled(): void {
    if (this.#cancellation) throw createReadError(this.#path, "the stream was closed");
  }

  async #fetchChunk(): Promise<Uint8Array | undefined> {
    let result;
    try {
      result = await this.#read();
    } catch (cause) {
      this.#checkNotCanceled();
      throw createReadError(this.#path, undefined, cause);
    }
    this.#checkNotCanceled();
    if (result.done) return undefined;
    const bytes = viewBytes(result.value);
    // The stream may reuse its buffer.
    if (bytes) return copyBytes(bytes);
    const reason = `a stream must give bytes, but this one gave ${formatValue(result.value)}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
}

/** Cancels each stream that no opened file or iterator refers to anymore. */
let abandonedStreams: FinalizationRegistry<StreamReader> | undefined;

function cancelReader(reader: StreamReader): void {
  void reader.cancel();
}

export function createStreamContent(stream: Stream, path: string | undefined): Content {
  const reader = new StreamReader(stream, path);
  const state = { peekedChunks: [] as Uint8Array[], isConsumed: false };
  (abandonedStreams ??= new FinalizationRegistry(cancelReader)).register(state, reader);

  function release(): Promise<void> {
    state.peekedChunks = [];
    state.isConsumed = true;
    return reader.cancel();
  }

  async function* readChunks(
    mode: ReadMode,
    progress: ProgressTracker,
  ): AsyncGenerator<Uint8Array, undefined> {
    if (state.isConsumed) {
      const reason = "a stream can be read only once, and not after it is closed";
      throw new TensorProtoError("INVALID_ARGUMENT", reason);
    }
    const replay = state.peekedChunks.toReversed();
    if (mode === "consume") Object.assign(state, { peekedChunks: [], isConsumed: true });
    try {
      for (;;) {
        const replayed = replay.pop();
        const chunk = replayed ?? (await rejectOnAbort(reader.readChunk(), progress.task.signal));
        if (!chunk) return;
        if (!replayed && mode === "peek") state.peekedChunks.push(chunk);
        progress.add(chunk.length);
        yield chunk;
      }
    } finally {
      if (mode === "consume") await release();
      else reader.prefetchChunk();
    }
  }
  return { path, readChunks, release };
}
