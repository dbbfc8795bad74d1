// Reads a numeric weight, one chunk at a time.
import { allocateOrThrow } from "../base/errors.js";
import { MAX_READ_CHUNK_BYTES, ProgressTracker, readChunk } from "../io/stored-file.js";
import type { StoredFile } from "../io/stored-file.js";
import { ARRAY_TYPES, DTYPE_TRAITS, getBitsArrayType, type NumberDtype } from "../tensor/dtypes.js";
import type { ReadTensorOptions } from "../tensor/entry.js";
import { getComponentCount, getElementCount } from "../tensor/facts.js";
import { getDtypeNumber } from "../tensor/normalize.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import { checkResult, copyBytesToWasm } from "../wasm/transfer.js";
import { checkDecodedSize, type WeightReader } from "./entry.js";
import type { Weight } from "./read-index.js";

/** Resolves to the file that stores a weight, and the offset of its first byte. */
export type LocateWeight = (signal?: AbortSignal) => Promise<{ file: StoredFile; offset: number }>;

/** The form in which one call returns a weight's elements. */
interface Layout {
  readonly dtype: NumberDtype;
  readonly keepsBits: boolean;
  readonly elementSize: number;
  /** Whether the stored bytes are already those of the typed array, and every value is valid. */
  readonly isVerbatim: boolean;
  readonly createTensor: (bytes: Uint8Array, shape: number[]) => object;
}

export function createNumberReader(weight: Weight, locate: LocateWeight): WeightReader {
  return {
    async read(options) {
      const layout = getLayout(weight, options);
      const size = getElementCount(weight.shape) * layout.elementSize;
      checkDecodedSize(size, weight.size, options);
      // The data must exist before memory is allocated for it.
      await locate(options.signal);
      const result = allocateOrThrow(() => new Uint8Array(size));
      let position = 0;
      const target = layout.isVerbatim ? result : undefined;
      for await (const chunk of decodeChunks(weight, locate, layout, options, target)) {
        if (chunk.buffer !== result.buffer) result.set(chunk, position);
        position += chunk.length;
      }
      return layout.createTensor(result, [...weight.shape]);
    },
    async validate(options) {
      const layout = getLayout(weight, { bits: true });
      const chunks = decodeChunks(weight, locate, layout, options);
      while (!(await chunks.next()).done);
    },
    async *readChunks(options) {
      const layout = getLayout(weight, options);
      for await (const chunk of decodeChunks(weight, locate, layout, options)) {
        // A chunk of a file in memory is a view, which may be unaligned.
        const aligned = chunk.byteOffset === 0 ? chunk : chunk.slice();
        yield layout.createTensor(aligned, [chunk.length / layout.elementSize]);
      }
    },
  };
}

function getLayout(weight: Weight, { bits }: ReadTensorOptions): Layout {
  const dtype = weight.dtype as NumberDtype;
  const bitsArrayType = bits === true ? getBitsArrayType(dtype) : undefined;
  const arrayType = bitsArrayType ?? ARRAY_TYPES[dtype];
  const width = arrayType.BYTES_PER_ELEMENT;
  return {
    dtype,
    keepsBits: bitsArrayType !== undefined,
    elementSize: width * getComponentCount(dtype),
    isVerbatim: weight.quantization === 0 && DTYPE_TRAITS[dtype].bits === 8 * width,
    createTensor({ buffer, length }, shape) {
      const array = new (arrayType as Uint8ArrayConstructor)(buffer, 0, length / width);
      return bitsArrayType ? { dtype, shape, bits: array } : { dtype, shape, data: array };
    },
  };
}

/** A chunk is valid until the next one. With `target`, the stored bytes may be read into it. */
async function* decodeChunks(
  weight: Weight,
  locate: LocateWeight,
  { dtype, keepsBits, elementSize, isVerbatim }: Layout,
  options: ReadTensorOptions,
  target?: Uint8Array,
): AsyncGenerator<Uint8Array, undefined> {
  const progress = new ProgressTracker(options, weight.size);
  const { file, offset } = await locate(options.signal);
  const buffer = target ?? new Uint8Array(Math.min(weight.size, MAX_READ_CHUNK_BYTES));
  for (let position = 0, elementIndex = 0; position < weight.size;) {
    const size = Math.min(weight.size - position, MAX_READ_CHUNK_BYTES);
    const start = target ? position : 0;
    const stored = await readChunk(
      file,
      offset + position,
      size,
      buffer.subarray(start, start + size),
      options.signal,
    );
    progress.add(size);
    const decodeStored = () => {
      const { quantization, scale, minimum } = weight;
      checkResult(
        getFullCore().decodeWeightNumbers(
          copyBytesToWasm(stored),
          size,
          getDtypeNumber(dtype),
          quantization,
          scale,
          minimum,
          elementIndex,
          keepsBits,
        ),
      );
      return takeOutput();
    };
    const decoded = isVerbatim ? stored : runFullCall(undefined, decodeStored);
    position += size;
    elementIndex += decoded.length / elementSize;
    yield decoded;
  }
}
