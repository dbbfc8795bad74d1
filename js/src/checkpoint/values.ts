// Makes the tensor of a variable from its scanned slices.
import { allocateOrThrow } from "../base/errors.js";
import { VariantTensorDataProto } from "../generated/messages.js";
import { MAX_READ_CHUNK_BYTES, ProgressTracker } from "../io/stored-file.js";
import type { Dtype } from "../tensor/dtypes.js";
import type { ReadChunksOptions, ReadTensorOptions } from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberDtype } from "../tensor/normalize.js";
import {
  getElementSize,
  requireNumberDtype,
  splitNumbers,
  viewNumbers,
} from "../tensor/read-chunks.js";
import { StringList } from "../tensor/string-list.js";
import type { BitsTensor, Tensor } from "../tensor/types.js";
import { copyBytes } from "../wasm/host.js";
import { releaseLargeTensors } from "./large-tensors.js";
import type { Variable } from "./read-index.js";
import { addErrorFile, type Shard } from "./shards.js";
import {
  type GetTarget,
  MAX_PENDING_READS,
  planSlices,
  type ScannedChunk,
  scanSlice,
  type ScanTask,
  scatterSliceElements,
  type Slice,
} from "./slices.js";

export async function readVariable(
  variable: Variable,
  shards: readonly Shard[],
  options: ReadTensorOptions,
): Promise<object> {
  const keepsBits = options.bits === true;
  const slices = planSlices(variable, shards, { keepsBits, keepsValues: true }, options);
  const task = createScanTask(slices, options);
  // The plan has validated the dtype and the shape.
  const dtype = variable.dtype as Dtype;
  const shape = variable.copyShape();
  const elementCount = getElementCount(shape);
  if (!isNumberDtype(dtype)) {
    const readElements = dtype === "string" ? readStrings : readVariants;
    return { dtype, shape, data: await readElements(slices, elementCount, task, options) };
  }
  const elementSize = getElementSize(dtype, keepsBits);
  await releaseLargeTensors(elementCount * elementSize);
  const bytes = allocateOrThrow(() => new Uint8Array(elementCount * elementSize));
  await readNumbers(slices, bytes, elementSize, task);
  return viewNumbers(dtype, shape, bytes, keepsBits);
}

/** Implements `TensorEntry.readChunks`. */
export async function* readVariableChunks(
  variable: Variable,
  shards: readonly Shard[],
  options: ReadChunksOptions,
): AsyncGenerator<Tensor | BitsTensor> {
  const keepsBits = options.bits === true;
  const planned = planSlices(variable, shards, { keepsBits, keepsValues: true }, options);
  const dtype = requireNumberDtype(variable.dtype);
  const slices = options.anyOrder ? planned : sortContiguousSlices(planned);
  if (!slices) {
    const tensor = (await readVariable(variable, shards, options)) as Tensor | BitsTensor;
    yield* splitNumbers(tensor);
    return;
  }
  const task = createScanTask(slices, options);
  const getTarget = createReusedTarget();
  for (const slice of slices) {
    for await (const { stored, converted, count } of scanSlice(slice, task, getTarget)) {
      // A view of a file in memory may be unaligned.
      const numbers = converted ?? (stored.byteOffset % 8 === 0 ? stored : copyBytes(stored));
      // After an invalid number no chunk is converted, and the scan ends with an error.
      if (numbers.length !== count * getElementSize(dtype, keepsBits)) continue;
      yield viewNumbers(dtype, [count], numbers, keepsBits);
    }
  }
}

/** Returns the slices in row-major order, or `undefined` if their elements interleave. */
function sortContiguousSlices(slices: readonly Slice[]): readonly Slice[] | undefined {
  if (slices.length === 1) return slices;
  const starts = new Map<Slice, number>();
  const getTargetIndex = (slice: Slice, index: number): number => {
    let result = 0;
    scatterSliceElements(slice, index, 1, (_, targetIndex) => (result = targetIndex));
    return result;
  };
  for (const slice of slices) {
    const lastIndex = slice.elementCount - 1;
    const start = lastIndex < 0 ? 0 : getTargetIndex(slice, 0);
    if (lastIndex > 0 && getTargetIndex(slice, lastIndex) !== start + lastIndex) return undefined;
    starts.set(slice, start);
  }
  return [...starts].sort(([, a], [, b]) => a - b).map(([slice]) => slice);
}

/** Holds one chunk or one variant in memory at a time. */
export async function validateVariable(
  variable: Variable,
  shards: readonly Shard[],
  options: ReadTensorOptions,
): Promise<void> {
  const mode = { keepsBits: options.bits === true, keepsValues: false };
  const slices = planSlices(variable, shards, mode, options);
  const task = createScanTask(slices, options);
  const getTarget = createReusedTarget();
  for (const slice of slices) {
    for await (const chunk of scanSlice(slice, task, getTarget)) {
      for (let i = 0; variable.dtype === "variant" && i < chunk.count; i++) {
        decodeVariant(slice, chunk, i, options);
      }
    }
  }
}

function createScanTask(slices: readonly Slice[], options: ReadTensorOptions): ScanTask {
  const totalBytes = slices.reduce((sum, { size }) => sum + size, 0);
  return { limits: options, progress: new ProgressTracker(options, totalBytes) };
}

const allocateTarget: GetTarget = (_, size) => allocateOrThrow(() => new Uint8Array(size));

function createInPlaceTarget(result: Uint8Array): GetTarget {
  return (position, size) => result.subarray(position, position + size);
}

function createReusedTarget(): GetTarget {
  const buffers = new Array<Uint8Array | undefined>(MAX_PENDING_READS);
  return (position, size) => {
    let buffer = buffers.shift();
    if (!buffer || buffer.length < size) buffer = allocateTarget(position, size);
    // A larger chunk is one variant, which is not retained.
    buffers.push(size <= MAX_READ_CHUNK_BYTES ? buffer : undefined);
    return buffer.subarray(0, size);
  };
}

async function readNumbers(
  slices: readonly Slice[],
  result: Uint8Array,
  elementSize: number,
  task: ScanTask,
): Promise<void> {
  const isReadInPlace = slices.length === 1 && slices[0].size === result.length;
  const getTarget = isReadInPlace ? createInPlaceTarget(result) : createReusedTarget();
  for (const slice of slices) {
    for await (const { stored, converted, firstIndex, count } of scanSlice(
      slice,
      task,
      getTarget,
    )) {
      const numbers = converted ?? stored;
      if (slices.length === 1) {
        if (numbers.buffer !== result.buffer) result.set(numbers, firstIndex * elementSize);
        continue;
      }
      scatterSliceElements(slice, firstIndex, count, (sourceIndex, targetIndex, runLength) => {
        const start = sourceIndex * elementSize;
        const run = numbers.subarray(start, start + runLength * elementSize);
        result.set(run, targetIndex * elementSize);
      });
    }
  }
}

async function readStrings(
  slices: readonly Slice[],
  elementCount: number,
  task: ScanTask,
  options: ReadTensorOptions,
): Promise<StringList> {
  const lists: StringList[] = [];
  for (const slice of slices) lists.push(await readSliceStrings(slice, task, options));
  if (lists.length === 1) return lists[0];

  // The first pass stores each length after its element's index, to be summed into offsets.
  const offsets = allocateOrThrow(() => new Uint32Array(elementCount + 1));
  lists.forEach((list, i) => {
    scatterSliceElements(slices[i], 0, list.length, (sourceIndex, targetIndex, count) => {
      for (let j = 0; j < count; j++) {
        const index = sourceIndex + j;
        offsets[targetIndex + j + 1] = list.offsets[index + 1] - list.offsets[index];
      }
    });
  });
  for (let i = 0; i < elementCount; i++) offsets[i + 1] += offsets[i];
  const bytes = allocateOrThrow(() => new Uint8Array(offsets[elementCount]));
  lists.forEach((list, i) => {
    scatterSliceElements(slices[i], 0, list.length, (sourceIndex, targetIndex, count) => {
      const run = list.bytes.subarray(list.offsets[sourceIndex], list.offsets[sourceIndex + count]);
      bytes.set(run, offsets[targetIndex]);
    });
  });
  return new StringList(bytes, offsets);
}

async function readSliceStrings(
  slice: Slice,
  task: ScanTask,
  { copy }: ReadTensorOptions,
): Promise<StringList> {
  const { file, offset, size, elementCount } = slice;
  const view = copy === false ? file.bytes?.subarray(offset, offset + size) : undefined;
  const bytes = view ?? allocateOrThrow(() => new Uint8Array(size));
  const offsets = allocateOrThrow(() => new Uint32Array(elementCount + 1));
  const getTarget = createInPlaceTarget(bytes);
  for await (const { stored, position, firstIndex, elements } of scanSlice(
    slice,
    task,
    getTarget,
  )) {
    if (stored.buffer !== bytes.buffer) bytes.set(stored, position);
    offsets.set(elements, firstIndex + 1);
  }
  return new StringList(bytes.subarray(size - offsets[elementCount]), offsets);
}

async function readVariants(
  slices: readonly Slice[],
  elementCount: number,
  task: ScanTask,
  options: ReadTensorOptions,
): Promise<VariantTensorDataProto[]> {
  const result = allocateOrThrow(() => new Array<VariantTensorDataProto>(elementCount));
  for (const slice of slices) {
    // A decoded variant has views of its chunk, which must not be the caller's memory.
    const needsCopy = slice.file.bytes !== undefined && options.copy !== false;
    for await (const chunk of scanSlice(slice, task, allocateTarget)) {
      const owned = needsCopy ? { ...chunk, stored: copyBytes(chunk.stored) } : chunk;
      scatterSliceElements(slice, chunk.firstIndex, chunk.count, (source, target, count) => {
        for (let i = 0; i < count; i++)
          result[target + i] = decodeVariant(slice, owned, source + i, options);
      });
    }
  }
  return result;
}

function decodeVariant(
  { file }: Slice,
  { stored, elements }: ScannedChunk,
  index: number,
  options: ReadTensorOptions,
): VariantTensorDataProto {
  const [position, size] = [elements[2 * index], elements[2 * index + 1]];
  try {
    return VariantTensorDataProto.decode(stored.subarray(position, position + size), options);
  } catch (error) {
    throw addErrorFile(file.path, error);
  }
}
