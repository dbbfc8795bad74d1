// Drives src/checkpoint/write.h: streams variables into shards, and then writes their index.
import { type AnyIterable, throwOptionError } from "../base/arguments.js";
import { pickLimits } from "../base/options.js";
import { encodeText } from "../base/utf8.js";
import { VariantTensorDataProto } from "../generated/messages.js";
import { liftDefaultLimits, type PreparedTensor } from "../interchange/prepared-tensor.js";
import type { FileSet } from "../io/output.js";
import { MAX_READ_CHUNK_BYTES, ProgressTracker } from "../io/stored-file.js";
import type { Dtype } from "../tensor/dtypes.js";
import { getElementCount } from "../tensor/facts.js";
import { getDtypeNumber, isNumberDtype, viewArrayBytes } from "../tensor/normalize.js";
import { getElementSize } from "../tensor/read-chunks.js";
import type { StringList } from "../tensor/string-list.js";
import type { Address } from "../wasm/bindings.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import { copyBytesToWasm, copyTextToWasm, readTextResult } from "../wasm/transfer.js";
import { extendCrc } from "./crc.js";
import { isObjectGraph } from "./object-graph.js";
import { ShardWriter } from "./shard-writer.js";
import type { WriteCheckpointOptions, WrittenCheckpoint } from "./write-types.js";

const MAX_LENGTHS_PER_CALL = 0x4_0000;

export class BundleWriter {
  readonly #files: FileSet;
  readonly #prefix: string;
  readonly #options: WriteCheckpointOptions;
  readonly #progress: ProgressTracker;
  readonly #maxShardBytes: number;
  #shard: ShardWriter | undefined;
  #shardCount = 0;
  /** The CRC of the variable that is being written. */
  #crc = 0;
  readonly #names: string[] = [];
  /** The input of `encodeCheckpointIndex`. */
  #numbers = new Float64Array(0x100);
  #numberCount = 0;
  #variableCount = 0;

  /** Writes the checkpoint `prefix`, a path in `files`, with the variables that `addAll` adds. */
  static async write(
    files: FileSet,
    prefix: string,
    options: WriteCheckpointOptions & { totalBytes?: number },
    addAll: (writer: BundleWriter) => Promise<void>,
  ): Promise<WrittenCheckpoint> {
    const writer = new BundleWriter(files, prefix, options);
    try {
      await writer.#startShard();
      await addAll(writer);
      return await writer.#finish();
    } finally {
      await writer.#shard?.waitForWrite();
    }
  }

  private constructor(
    files: FileSet,
    prefix: string,
    options: WriteCheckpointOptions & { totalBytes?: number },
  ) {
    this.#files = files;
    this.#prefix = prefix;
    this.#options = options;
    this.#progress = new ProgressTracker(options, options.totalBytes);
    this.#maxShardBytes = options.maxShardBytes ?? Infinity;
    if (!(this.#maxShardBytes >= 1)) {
      throwOptionError("maxShardBytes must be a number from 1", options.maxShardBytes);
    }
  }

  /** The number of bytes in all shards so far. */
  get size(): number {
    return this.#progress.bytesRead;
  }

  /** Returns no promise if the tensor only had to be buffered, as most small ones do. */
  addTensor(name: string, tensor: PreparedTensor): Promise<void> | undefined {
    return this.#tryBufferTensor(name, tensor) ? undefined : this.#writeTensor(name, tensor);
  }

  #tryBufferTensor(name: string, tensor: PreparedTensor): boolean {
    if (!("encodeValues" in tensor)) return false;
    const shard = this.#shard as ShardWriter;
    const offset = shard.size;
    const size = getElementCount(tensor.shape) * getElementSize(tensor.dtype, true);
    if (!shard.canBuffer(size) || offset + size > this.#maxShardBytes) return false;
    this.#crc = 0;
    for (const segment of tensor.encodeValues(true)) {
      shard.tryAppend(segment);
      this.#crc = extendCrc(this.#crc, segment);
    }
    this.#addEntry(name, tensor.dtype, tensor.shape, offset);
    this.#progress.add(size);
    return true;
  }

  async #writeTensor(name: string, tensor: PreparedTensor): Promise<void> {
    const { dtype, shape } = tensor;
    if ("encodeValues" in tensor) {
      await this.addNumbers(name, dtype, shape, tensor.encodeValues(true));
    } else if (tensor.dtype === "string") {
      const strings = tensor.data;
      const estimatedSize = strings.bytes.length + strings.length;
      await this.#addVariable(name, dtype, shape, estimatedSize, () => this.#writeStrings(strings));
    } else {
      const limits = liftDefaultLimits(pickLimits(this.#options));
      const variants = tensor.data as VariantTensorDataProto[];
      const messages = variants.map((variant) => VariantTensorDataProto.encode(variant, limits));
      const estimatedSize = messages.reduce((sum, { length }) => sum + length, 0);
      await this.#addVariable(name, dtype, shape, estimatedSize, () =>
        this.#writeVariants(messages),
      );
    }
  }

  /** `segments` have the stored form of all elements. Each may be overwritten after the next. */
  addNumbers(
    name: string,
    dtype: Dtype,
    shape: readonly number[],
    segments: AnyIterable<Uint8Array>,
  ): Promise<void> {
    const size = isNumberDtype(dtype) ? getElementCount(shape) * getElementSize(dtype, true) : 0;
    return this.#addVariable(name, dtype, shape, size, async () => {
      for await (const segment of segments) await this.#writeChecked(segment);
    });
  }

  async #addVariable(
    name: string,
    dtype: Dtype,
    shape: readonly number[],
    estimatedSize: number,
    writeValues: () => Promise<void>,
  ): Promise<void> {
    const { size } = this.#shard as ShardWriter;
    if (size > 0 && size + estimatedSize > this.#maxShardBytes) await this.#startShard();
    const offset = (this.#shard as ShardWriter).size;
    this.#crc = 0;
    await writeValues();
    this.#addEntry(name, dtype, shape, offset);
  }

  #addEntry(name: string, dtype: Dtype, shape: readonly number[], offset: number): void {
    const size = (this.#shard as ShardWriter).size - offset;
    const row = [
      getDtypeNumber(dtype),
      this.#shardCount - 1,
      offset,
      size,
      this.#crc,
      shape.length,
    ];
    const requiredCount = this.#numberCount + row.length + shape.length;
    if (requiredCount > this.#numbers.length) {
      const grown = new Float64Array(2 * requiredCount);
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    for (const number of row) this.#numbers[this.#numberCount++] = number;
    for (const length of shape) this.#numbers[this.#numberCount++] = length;
    this.#names.push(name);
    if (!isObjectGraph({ name, dtype })) this.#variableCount++;
  }

  async #writeStrings({ bytes, offsets }: StringList): Promise<void> {
    for (let start = 0; start < offsets.length - 1; start += MAX_LENGTHS_PER_CALL) {
      const batch = offsets.subarray(start, start + MAX_LENGTHS_PER_CALL + 1);
      await this.#writeFraming((crc) => {
        const address = copyBytesToWasm(viewArrayBytes(batch));
        return getFullCore().encodeCheckpointStringLengths(address, batch.length, crc);
      });
    }
    await this.#writeFraming((crc) => getFullCore().encodeCheckpointChecksum(crc));
    await this.#writeChecked(bytes.subarray(offsets[0], offsets.at(-1)));
  }

  async #writeVariants(messages: readonly Uint8Array[]): Promise<void> {
    for (const message of messages) {
      await this.#writeFraming((crc) =>
        getFullCore().encodeCheckpointVariantLength(message.length, crc),
      );
      await this.#writeChecked(message);
      await this.#writeFraming((crc) => getFullCore().encodeCheckpointChecksum(crc));
    }
  }

  /** Writes lengths or a checksum. `encode` extends the CRC by their own rule. */
  async #writeFraming(encode: (crc: number) => Address): Promise<void> {
    const shard = this.#shard as ShardWriter;
    const [bytes, [crc]] = runFullCall(undefined, () =>
      readColumns(encode(this.#crc), [Uint8Array, Uint32Array]),
    );
    this.#crc = crc;
    if (!shard.tryAppend(bytes)) await shard.append(bytes);
    this.#progress.add(bytes.length);
  }

  async #writeChecked(segment: Uint8Array): Promise<void> {
    const shard = this.#shard as ShardWriter;
    for (let start = 0; start < segment.length; start += MAX_READ_CHUNK_BYTES) {
      const chunk = segment.subarray(start, start + MAX_READ_CHUNK_BYTES);
      const addToCrc = () => void (this.#crc = extendCrc(this.#crc, chunk));
      if (shard.tryAppend(chunk)) addToCrc();
      else await shard.append(chunk, addToCrc);
      this.#progress.add(chunk.length);
    }
  }

  async #startShard(): Promise<void> {
    await this.#shard?.close();
    // The final name has the shard count, which is known only at the end.
    const file = await this.#files.create(this.#getShardName(this.#shardCount++, 0));
    this.#shard = new ShardWriter(file);
  }

  #getShardName(shardId: number, shardCount: number): string {
    const suffix = runFullCall(undefined, () =>
      readTextResult(getFullCore().formatCheckpointShardSuffix(shardId, shardCount)),
    );
    return this.#prefix + suffix;
  }

  async #finish(): Promise<WrittenCheckpoint> {
    await this.#shard?.close();
    const fileNames = Array.from({ length: this.#shardCount }, (_, shardId) => {
      const name = this.#getShardName(shardId, this.#shardCount);
      this.#files.rename(this.#getShardName(shardId, 0), name);
      return name;
    });
    // The index is last, so that it never refers to a shard that is not there yet.
    fileNames.push(`${this.#prefix}.index`);
    const index = this.#encodeIndex();
    const indexFile = await this.#files.create(`${this.#prefix}.index`);
    await indexFile.write(index);
    await indexFile.close();
    const size = this.size + index.length;
    return { files: fileNames, size, variableCount: this.#variableCount };
  }

  #encodeIndex(): Uint8Array {
    const names = this.#names;
    return runFullCall(undefined, () => {
      const text = names.join("");
      const [address, size] = copyTextToWasm(text);
      const nameSizes = new Uint32Array(names.length);
      names.forEach((name, i) => {
        nameSizes[i] = size === text.length ? name.length : encodeText(name).length;
      });
      getFullCore().encodeCheckpointIndex(
        address,
        copyBytesToWasm(viewArrayBytes(nameSizes)),
        copyBytesToWasm(viewArrayBytes(this.#numbers.subarray(0, this.#numberCount))),
        names.length,
        this.#shardCount,
      );
      return takeOutput();
    });
  }
}
