// The members that every kind of opened file shares.
import { throwArgumentError, throwOptionError } from "../base/arguments.js";
import { TensorProtoError } from "../base/errors.js";
import type { Checkpoint } from "../checkpoint/file.js";
import type { TensorEntry, TensorKind } from "../tensor/entry.js";
import { checkOptions } from "../wasm/check-options.js";
import type { WeightSet } from "../weights/entry.js";
import type {
  ListTensorsOptions,
  OpenedCheckpoint,
  OpenedFile,
  OpenedFileBase,
  OpenedWeights,
} from "./types.js";

const TENSOR_KINDS: readonly TensorKind[] = ["constant", "variable", "objectGraph", "field"];

/** Returns the default members. Each kind of file overrides those that it has. */
export function createFileDefaults(): Omit<OpenedFileBase, "name" | "size" | "encoding"> {
  return {
    path: undefined,
    archive: undefined,
    compression: "none",
    literal: undefined,
    type: undefined,
    messageType: undefined,
    alternatives: [],
    isCertain: true,
    message: undefined,
    bytes: undefined,
    tensors: createTensorLister(() => []),
    records: () => {
      throw new TensorProtoError("WRONG_TYPE", "this is not a TFRecord file, so it has no records");
    },
    close: () => Promise.resolve(),
  };
}

/** `list` may omit entries of other kinds than `kind`, where that saves work. */
export function createTensorLister(
  list: (
    kind: TensorKind | undefined,
    options: ListTensorsOptions,
  ) => Iterable<TensorEntry> | Promise<Iterable<TensorEntry>>,
): OpenedFile["tensors"] {
  return (userOptions) => {
    const options = { ...checkOptions(userOptions) };
    const { kind, signal } = options;
    if (kind !== undefined && !TENSOR_KINDS.includes(kind)) {
      throwOptionError('kind must be "constant", "variable", "objectGraph" or "field"', kind);
    }
    return {
      async *[Symbol.asyncIterator]() {
        for (const entry of await list(kind, options)) {
          signal?.throwIfAborted();
          if (kind === undefined || entry.kind === kind) yield entry;
        }
      },
    };
  };
}

export function createOpenedCheckpoint(checkpoint: Checkpoint, name?: string): OpenedCheckpoint {
  return {
    ...createFileDefaults(),
    kind: "checkpoint",
    name,
    size: checkpoint.size,
    encoding: "bundle",
    tensors: createTensorLister((_, options) => checkpoint.listEntries(options)),
  };
}

export function createOpenedWeights(
  { listEntries, ...members }: WeightSet,
  name?: string,
): OpenedWeights {
  const tensors = createTensorLister(listEntries);
  return { ...createFileDefaults(), ...members, kind: "weights", name, tensors };
}

export function requireOpenedFile(file: unknown): void {
  const { kind, tensors } = (file ?? {}) as Partial<OpenedFile>;
  if (typeof kind !== "string" || typeof tensors !== "function") {
    throwArgumentError("a result of open", file);
  }
}
