// Reads Arrow IPC, one message at a time. A file is a stream between a magic number and a footer.
import type { DictionaryBatch, RecordBatch, Schema } from "@uwdata/flechette";
import { TensorProtoError } from "../base/errors.js";
import { checkMessageSize, resolveLimits } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import type { ByteReader } from "../io/byte-reader.js";
import type { TaskOptions } from "../io/types.js";
import { copyBytes } from "../wasm/host.js";
import { type Arrow, type ArrowArray, ArrowFlattener } from "./arrow-column.js";
import { encodeTable } from "./encode-table.js";
import {
  type ImportedRecords,
  type ImportSession,
  type SourceBatch,
  toCorruptionError,
} from "./import-session.js";
import { decompressLz4Frame } from "./lz4-frame.js";
import { openBytes, type TableFile } from "./table-files.js";

const PREFIX_BYTES = 8;
/** The position of `bodyLength` in the vtable of a Message. */
const BODY_LENGTH_FIELD = 10;
/** The approximate stored size of the rows that are converted together. */
const BATCH_BYTES = 0x10_0000;
const EXACT_VALUES = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };

export async function readArrow(session: ImportSession): Promise<ImportedRecords> {
  const arrow = await import("../vendor/arrow.js");
  return {
    frames: encodeTable(session, 1, (file, task) => readBatches(arrow, session, file, task)),
  };
}

async function* readBatches(
  arrow: Arrow,
  session: ImportSession,
  { content }: TableFile,
  task: TaskOptions,
): AsyncGenerator<SourceBatch> {
  const input = await openBytes(content, task);
  let schema: Schema | undefined;
  let dictionaries: DictionaryBatch[] = [];
  let rowIndex = 0;
  try {
    for await (const bytes of readMessages(arrow, input, session)) {
      const { type, content } = arrow.decodeMessage(checkMetadataReads(bytes), 0);
      if (type === arrow.MessageHeader.Schema) {
        schema = content as Schema;
        dictionaries = [];
      } else if (type === arrow.MessageHeader.DictionaryBatch) {
        const dictionary = content as DictionaryBatch;
        if (dictionary.data.compression) await loadCodecs(arrow);
        const kept = dictionaries.filter(({ id }) => dictionary.isDelta || id !== dictionary.id);
        dictionaries = [...kept, dictionary];
      } else {
        const record = content as RecordBatch & { length: number };
        if (!schema) throw new Error("a record batch precedes the schema");
        if (record.compression) await loadCodecs(arrow);
        const data = { schema, dictionaries, records: [record], metadata: null };
        const { children } = arrow.createTable(data, EXACT_VALUES);
        if (children.some(({ length }) => length !== record.length)) {
          throw new Error(`a column does not have the ${record.length} rows of its record batch`);
        }
        const batchSize = Math.min(Math.ceil((record.length * BATCH_BYTES) / bytes.length), 0x2000);
        for (let start = 0; start < record.length; start += batchSize) {
          const [firstRow, rowCount] = [
            rowIndex + start,
            Math.min(batchSize, record.length - start),
          ];
          const flattener = new ArrowFlattener(arrow, session, firstRow);
          const columns = schema.fields.flatMap(({ name }, i) =>
            flattener.flattenRows(
              name,
              children[i].data[0] as unknown as ArrowArray,
              start,
              rowCount,
            ),
          );
          yield { rowCount, columns, getRowNumber: (row) => firstRow + row };
        }
        rowIndex += record.length;
      }
    }
    if (!schema) throw new Error("it has no schema");
  } catch (error) {
    task.signal?.throwIfAborted();
    throw toCorruptionError("Arrow", error);
  } finally {
    await input.close();
  }
}

/** Yields each message in a buffer of its own, which aligns its arrays. */
async function* readMessages(
  arrow: Arrow,
  input: ByteReader,
  { options }: ImportSession,
): AsyncGenerator<Uint8Array> {
  async function viewBytes(size: number): Promise<Uint8Array> {
    if (!(size >= PREFIX_BYTES)) throw new Error(`a message has the size ${size}`);
    checkMessageSize(size, resolveLimits(options));
    if (await input.fill(size)) return input.bytes.subarray(0, size);
    const reason = `the Arrow data ends at byte ${input.offset + input.bytes.length}, before its end marker; it is truncated`;
    throw input.failure ?? new TensorProtoError("TRUNCATED", reason);
  }
  const isFile = decodeText(await viewBytes(PREFIX_BYTES)).startsWith("ARROW1");
  // Some writers pad the magic number to 64 bytes.
  if (isFile)
    do input.skip(PREFIX_BYTES);
    while ((await viewBytes(PREFIX_BYTES)).every((byte) => byte === 0));
  // The end marker of a stream is optional, and another stream may follow it.
  while (isFile || (await input.fill(1))) {
    const [marker, metadataSize] = new Int32Array(copyBytes(await viewBytes(PREFIX_BYTES)).buffer);
    if (marker !== -1) throw new Error(`expected a message at byte ${input.offset}`);
    if (metadataSize === 0) {
      if (isFile) return;
      input.skip(PREFIX_BYTES);
      continue;
    }
    const metadata = (await viewBytes(PREFIX_BYTES + metadataSize)).subarray(PREFIX_BYTES);
    const bodySize = arrow.readObject(metadata, 0)(BODY_LENGTH_FIELD, arrow.readInt64, 0);
    const bytes = await viewBytes(PREFIX_BYTES + metadataSize + bodySize);
    input.skip(bytes.length);
    yield bytes.byteOffset % 8 === 0 ? bytes : copyBytes(bytes);
  }
  if (input.failure) throw input.failure;
}

/**
 * The library trusts the length of each vector in the metadata, so a corrupt one would exhaust the
 * heap. This stand-in for `message` makes the first read beyond the metadata throw.
 */
function checkMetadataReads(message: Uint8Array): Uint8Array {
  function subarray(start: number, end: number): Uint8Array {
    const bytes = message.subarray(start, end);
    if (start !== PREFIX_BYTES) return bytes;
    return new Proxy(bytes, {
      get(_, key) {
        if (key === "subarray") return bytes.subarray.bind(bytes);
        if (key in bytes) return Reflect.get(bytes, key) as unknown;
        throw new Error(`the metadata of a message has no byte ${String(key)}`);
      },
    });
  }
  return Object.assign(copyBytes(message.subarray(0, PREFIX_BYTES)), { subarray });
}

async function loadCodecs({ CompressionType, setCompressionCodec }: Arrow): Promise<void> {
  const { decompressZstd } = await import("../vendor/decompressors.js");
  const createCodec = (decompress: (bytes: Uint8Array, size: number) => Uint8Array) => ({
    decode(bytes: Uint8Array, size = 0) {
      const result = decompress(bytes, size);
      if (result.length !== size) throw new Error(`a buffer has ${result.length} of ${size} bytes`);
      return result.byteOffset % 8 === 0 ? result : copyBytes(result);
    },
    encode: (bytes: Uint8Array) => bytes,
  });
  setCompressionCodec(CompressionType.LZ4_FRAME, createCodec(decompressLz4Frame));
  setCompressionCodec(
    CompressionType.ZSTD,
    createCodec((bytes) => decompressZstd(bytes)),
  );
}
