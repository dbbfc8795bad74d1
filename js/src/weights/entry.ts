// Presents a stored weight as a TensorEntry.
import { addErrorContext } from "../base/error-context.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/options.js";
import { QUANTIZATIONS } from "../constants.js";
import type { ReadTensorOptions, TensorEntry } from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { checkOptions } from "../wasm/check-options.js";
import type { Weight } from "./read-index.js";

/** What `open` needs of a safetensors file, a .npz file or a TensorFlow.js model. */
export interface WeightSet {
  readonly encoding: "safetensors" | "npz" | "tfjs";
  readonly size: number;
  readonly metadata: Readonly<Record<string, string>>;
  readonly missingFiles: readonly string[];
  readonly shardErrors: readonly TensorProtoError[];
  readonly listEntries: () => TensorEntry[];
}

/** Each function gets the options of its call, with the limits of `open` as defaults. */
export interface WeightReader {
  readonly read: (options: ReadTensorOptions) => Promise<object>;
  readonly validate: (options: ReadTensorOptions) => Promise<void>;
  readonly readChunks?: ((options: ReadTensorOptions) => AsyncIterable<object>) | undefined;
}

export function createWeightEntry(
  { name, dtype, shape, quantization }: Weight,
  shards: readonly string[],
  reader: WeightReader,
  limits: Limits,
): TensorEntry {
  const addName = (error: unknown) => addErrorContext(`tensor ${formatName(name)}`, error);
  const resolveOptions = (options: ReadTensorOptions | undefined): ReadTensorOptions => ({
    ...checkOptions(options),
    maxMessageBytes: options?.maxMessageBytes ?? limits.maxMessageBytes,
    maxTensorBytes: options?.maxTensorBytes ?? limits.maxTensorBytes,
  });
  const wrapOperation =
    <T>(operation: (options: ReadTensorOptions) => Promise<T>) =>
    async (options?: ReadTensorOptions): Promise<T> =>
      operation(resolveOptions(options)).catch((error: unknown) => {
        throw addName(error);
      });
  async function* readChunks(options?: ReadTensorOptions): AsyncGenerator<object> {
    try {
      yield* reader.readChunks?.(resolveOptions(options)) ?? [];
    } catch (error) {
      throw addName(error);
    }
  }
  return {
    name,
    kind: "variable",
    path: undefined,
    dtype,
    shape: [...shape],
    storage: {
      field: undefined,
      count: getElementCount(shape),
      shards,
      slices: 0,
      ...(quantization > 0 && { quantization: QUANTIZATIONS[quantization] as "uint8" }),
    },
    read: wrapOperation(reader.read) as TensorEntry["read"],
    validate: wrapOperation(reader.validate),
    ...(reader.readChunks && { readChunks: readChunks as TensorEntry["readChunks"] }),
  };
}

/** As for a checkpoint's variable, the default limit does not apply to the `storedSize` bytes. */
export function checkDecodedSize(size: number, storedSize: number, limits: Limits): void {
  const defaultAllowance = limits.maxTensorBytes === undefined ? storedSize : 0;
  const limit = resolveLimits(limits).maxTensorBytes + defaultAllowance;
  if (size <= limit) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `decoded size (${size} bytes) exceeds the limit of ${limit} bytes for a tensor`,
    { expected: String(limit), actual: String(size), hint: "raiseMaxTensorBytes" },
  );
}
