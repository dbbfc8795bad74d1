// The input of the archive formats, which hold many tensors.
import { type AnyIterable, isIterable, throwArgumentError } from "../base/arguments.js";
import { formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { type Limits, pickLimits } from "../base/options.js";
import type { Dtype } from "../tensor/dtypes.js";
import type { TensorEntry } from "../tensor/entry.js";
import type { DecodeTensorOptions, TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { createNameAssigner } from "./names.js";
import { type PreparedTensor, prepareInPlace, prepareTensor } from "./prepared-tensor.js";

/**
 * A tensor whose values are read on demand, such as an entry of an opened file's `tensors()`.
 * `read` may be called after the iterable that yielded the tensor has ended.
 */
export interface LazyTensor {
  readonly name: string;
  readonly dtype: Dtype | undefined;
  readonly shape: readonly number[];
  readonly read: (options: DecodeTensorOptions) => TensorInit | Promise<TensorInit>;
}

export type NamedTensors =
  | AnyIterable<LazyTensor | readonly [name: string, tensor: TensorInit]>
  | Readonly<Record<string, TensorInit>>;

export interface ArchiveOptions extends Limits {
  /** Omits and reports each tensor that the format cannot hold. Without it, one is an error. */
  onSkipped?: (name: string, reason: string) => void;
  /** Reports each name that is unsafe or a duplicate, and its replacement. Without it, one is an error. */
  onRenamed?: (name: string, newName: string) => void;
}

export interface ArchiveFormat {
  readonly name: string;
  readonly supportsDtype: (dtype: Dtype) => boolean;
  readonly sanitizeName: (name: string) => string;
  /** For an output that is atomic, where listing ahead would only hold memory. */
  readonly maxBatchLength?: number;
}

export interface ArchiveMember {
  readonly name: string;
  /** The name in the archive. */
  readonly key: string;
  readonly dtype: Dtype;
  readonly shape: readonly number[];
  /** Reads and validates the values. `bits` is the option of a lazy tensor's `read`. */
  readonly prepare: (bits: boolean) => PreparedTensor | Promise<PreparedTensor>;
  /** The item, if its `readChunks` can replace `prepare`. */
  readonly chunkedEntry: TensorEntry | undefined;
  readonly isLazy: boolean;
  /** True if a later item or `read` may overwrite the values, so that chunks must be copies. */
  readonly mayBeReused: boolean;
  /** True if the source may overwrite the values when it yields its next item. */
  readonly isTransient: boolean;
}

/**
 * Yields the tensors that `format` supports, with unique names. It calls no `read`. A batch is as
 * long as is safe, so that an invalid dtype or name is an error before any output where possible.
 */
export async function* listMemberBatches(
  tensors: NamedTensors,
  format: ArchiveFormat,
  options: ArchiveOptions,
): AsyncGenerator<ArchiveMember[]> {
  if (!isIterable(tensors) && getTypeTag(tensors) !== "Object") throwTensorsError(tensors);
  checkOptions(options);
  const limits = pickLimits(options);
  const items = isIterable(tensors)
    ? tensors
    : Object.keys(tensors).map((name) => [name, tensors[name]] as const);
  const isCollection = ["Array", "Map", "Set"].includes(getTypeTag(items));
  const assignName = createNameAssigner();
  const batch: ArchiveMember[] = [];

  function addItem(item: unknown): void {
    const isLazy = !Array.isArray(item);
    const { name, dtype, shape, prepare } = (isLazy ? snapshotEntry : wrapPair)(item, limits);
    if (dtype === undefined || !format.supportsDtype(dtype)) {
      const subject = dtype === undefined ? "tensor without a valid dtype" : `${dtype} tensor`;
      skipTensor(name, `${format.name} cannot hold a ${subject}`, options);
      return;
    }
    const key = assignName(format.sanitizeName(name));
    if (key !== name) reportRename(name, key, options);
    // The `read` of an opened file's entry returns memory that nothing else writes.
    const isFileEntry = isLazy && "storage" in (item as object);
    // A copy such as `{ ...entry, read }` has other values than its `readChunks`.
    const isOriginalEntry = isFileEntry && !Object.hasOwn(item as object, "readChunks");
    batch.push({
      name,
      key,
      dtype,
      shape,
      prepare,
      chunkedEntry:
        isOriginalEntry && "readChunks" in (item as object) ? (item as TensorEntry) : undefined,
      isLazy,
      mayBeReused: !isFileEntry && (isLazy || !isCollection),
      isTransient: !isCollection && !isFileEntry,
    });
  }

  if (isCollection) {
    for (const item of items as Iterable<unknown>) {
      addItem(item instanceof Promise ? await item : item);
      if (batch.length === format.maxBatchLength) yield batch.splice(0);
    }
  } else {
    // `for await` would keep each tensor alive while the source makes the next one.
    const iterator =
      Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
    const addNextItem = async (): Promise<boolean> => {
      const next: IteratorResult<unknown> = await iterator.next();
      if (!next.done) addItem(await next.value);
      return !next.done;
    };
    const isLastTransient = () => batch.at(-1)?.isTransient;
    try {
      while (await addNextItem()) {
        const isFull = batch.length === format.maxBatchLength;
        if (isFull || isLastTransient()) yield batch.splice(0);
      }
    } finally {
      await iterator.return?.();
    }
  }
  yield batch;
}

export function skipTensor(name: string, reason: string, { onSkipped }: ArchiveOptions): void {
  if (!onSkipped) {
    const details = { hint: "skipTensors" } as const;
    throw new TensorProtoError("INVALID_VALUE", `${formatValue(name)}: ${reason}`, details);
  }
  onSkipped(name, reason);
}

function reportRename(name: string, newName: string, { onRenamed }: ArchiveOptions): void {
  if (!onRenamed) {
    const reason =
      `tensor name ${formatValue(name)} is a duplicate or is unsafe in the archive; ` +
      `the option onRenamed permits its replacement by ${formatValue(newName)}`;
    throw new TensorProtoError("INVALID_VALUE", reason, { expected: newName, actual: name });
  }
  onRenamed(name, newName);
}

type Item = Omit<LazyTensor, "read"> & Pick<ArchiveMember, "prepare">;

function wrapPair(pair: unknown, limits: Limits): Item {
  const [name, tensor] = pair as [unknown, TensorInit];
  if (typeof name !== "string") throwTensorsError(pair);
  const view = prepareInPlace(tensor, limits);
  if (view) return { name, dtype: view.dtype, shape: view.shape, prepare: () => view };
  // Converted values are not retained, since all tensors may be listed before one is written.
  const { dtype, shape } = prepareTensor(tensor, limits);
  return { name, dtype, shape: [...shape], prepare: () => prepareTensor(tensor, limits) };
}

/** Copies the properties of `item`, because a generator may reuse the object and its shape. */
function snapshotEntry(item: unknown, limits: Limits): Item {
  const { name, dtype, shape, read } = (item ?? {}) as Partial<LazyTensor>;
  const hasShape = Array.isArray(shape) && shape.every((size) => typeof size === "number");
  const hasNames = typeof name === "string" && typeof (dtype ?? "") === "string";
  if (!hasNames || !hasShape || typeof read !== "function") throwTensorsError(item);
  const shapeCopy = [...shape];
  // A copy of a class instance would lack its private fields.
  const isPlain = Object.getPrototypeOf(item) === Object.prototype;
  const receiver = isPlain ? { ...(item as object), shape: shapeCopy } : item;
  const { maxDepth, maxMessageBytes, maxTensorBytes } = limits;
  const prepare = async (bits: boolean) =>
    prepareTensor(
      await read.call(receiver, { maxDepth, maxMessageBytes, maxTensorBytes, bits }),
      limits,
    );
  return { name, dtype, shape: shapeCopy, prepare };
}

function throwTensorsError(value: unknown): never {
  throwArgumentError("{ name: tensor } or a file's tensors()", value);
}
