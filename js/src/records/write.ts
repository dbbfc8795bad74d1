import { throwOptionError, requireIterable } from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import { writeMessage } from "../marshal/write.js";
import { viewEncoding } from "../message/binary.js";
import { type AnyMessage, type MessageInit, getTypeModel } from "../message/message-type.js";
import { checkMessageSize, resolveLimits } from "../base/options.js";
import { messageType } from "../registry/builtin-types.js";
import { addErrorContext } from "../base/error-context.js";
import type { WriteRecordsOptions } from "./types.js";
import { FRAME_OVERHEAD_BYTES } from "../constants.js";
import { frameRecords } from "./batch.js";
import { FLUSH, insertFlushMarkers } from "./flush-timer.js";
import { checkOptions } from "../wasm/check-options.js";
import { runFullCall } from "../wasm/full.js";
import { U8 } from "../wasm/heap.js";
import { copyBytes } from "../wasm/host.js";

const BATCH_BYTES = 0x4_0000;

type Source<T> = Iterable<T> | AsyncIterable<T>;

/**
 * Returns the bytes of a TFRecord file, produced as the stream is read. Each record is a message of
 * `options.type`, or bytes, which are written as they are.
 */
export function writeRecords<T extends object = AnyMessage>(
  records: Source<MessageInit<NoInfer<T>> | BytesLike>,
  userOptions?: WriteRecordsOptions<T>,
): ReadableStream<Uint8Array> {
  const options = checkOptions(userOptions) ?? {};
  const { compression = "none" } = options;
  if (!["none", "gzip", "zlib"].includes(compression)) {
    throwOptionError('compression must be "none", "gzip" or "zlib"', compression);
  }
  requireIterable(records, "an iterable of records");
  const framed = generateFrames(records, createEncoder(options));
  const chunks = compression === "none" ? framed : deflateChunks(framed, compression);
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await chunks.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      async cancel() {
        await chunks.return(undefined);
      },
    },
    // An error empties a stream's queue, which would lose the records before it.
    { highWaterMark: 0 },
  );
}

/** Adds a record to `pending`. Returns its bytes instead if it is too large for that. */
type Encoder = (record: unknown, pending: RecordBuffer) => Uint8Array | undefined;

function createEncoder<T extends object>({ type, ...options }: WriteRecordsOptions<T>): Encoder {
  const limits = resolveLimits(options);
  const model = type && getTypeModel(typeof type === "string" ? messageType(type) : type);
  let recordCount = 0;
  return (record, pending) => {
    const recordIndex = recordCount++;
    try {
      const bytes = model && record?.constructor === Object ? undefined : viewBytes(record);
      if (bytes) {
        checkMessageSize(bytes.length, limits);
        return pending.tryAdd(bytes) ? undefined : bytes;
      }
      if (!model) throwNotBytesError(record);
      return runFullCall(options, () => {
        const encoded = viewEncoding(model, writeMessage(model, record, "encoder", options));
        if (pending.tryAdd(encoded)) return undefined;
        return encoded.buffer === U8.buffer ? copyBytes(encoded) : encoded;
      });
    } catch (error) {
      throw addErrorContext(`record ${recordIndex}`, error, { record: recordIndex });
    }
  };
}

function throwNotBytesError(record: unknown): never {
  const reason = `expected bytes, but got ${formatValue(record)}; for messages, pass the option type`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}

/** Frames small records together. It copies each record, since a source may reuse its buffer. */
class RecordBuffer {
  readonly #bytes = new Uint8Array(2 * BATCH_BYTES);
  #sizes: number[] = [];
  #usedSize = 0;

  get isFull(): boolean {
    return this.#usedSize + FRAME_OVERHEAD_BYTES * this.#sizes.length >= BATCH_BYTES;
  }

  /** Requires that the buffer is not full. */
  tryAdd(record: Uint8Array): boolean {
    if (record.length > BATCH_BYTES) return false;
    this.#bytes.set(record, this.#usedSize);
    this.#usedSize += record.length;
    this.#sizes.push(record.length);
    return true;
  }

  flush(): Uint8Array[] {
    if (this.#sizes.length === 0) return [];
    const chunk = frameRecords(this.#bytes.subarray(0, this.#usedSize), this.#sizes);
    this.#sizes = [];
    this.#usedSize = 0;
    return [chunk];
  }
}

async function* generateFrames(
  records: Source<unknown>,
  encodeRecord: Encoder,
): AsyncGenerator<Uint8Array, undefined> {
  const pending = new RecordBuffer();
  /** Returns the chunks that are complete, if there are any. */
  const addRecord = (record: unknown): Uint8Array[] | undefined => {
    const large = encodeRecord(record, pending);
    if (large) return [...pending.flush(), frameRecords(large, [large.length])];
    return pending.isFull ? pending.flush() : undefined;
  };
  try {
    if (Symbol.asyncIterator in records) {
      for await (const record of insertFlushMarkers(records)) {
        const chunks = record === FLUSH ? pending.flush() : addRecord(record);
        if (chunks) yield* chunks;
      }
    } else {
      for (const record of records) {
        const chunks = addRecord(record);
        if (chunks) yield* chunks;
      }
    }
  } catch (error) {
    yield* pending.flush();
    throw error;
  }
  yield* pending.flush();
}

// Node's CompressionStream queues thousands of chunks before it applies backpressure.
async function* deflateChunks(
  chunks: AsyncIterable<Uint8Array>,
  compression: "gzip" | "zlib",
): AsyncGenerator<Uint8Array, undefined> {
  const { Deflate } = await import("pako");
  const deflater = new Deflate({ gzip: compression === "gzip", chunkSize: 0x1_0000 });
  const ready: Uint8Array[] = [];
  deflater.onData = (chunk) => void ready.push(chunk);
  for await (const chunk of chunks) {
    deflater.push(chunk, false);
    yield* ready.splice(0);
  }
  deflater.push(new Uint8Array(0), true);
  yield* ready;
}
