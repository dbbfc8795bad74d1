import type { ArchiveOptions } from "../interchange/named-tensors.js";
import type { OutputDirectory, TaskOptions } from "../io/types.js";
import type { Dtype } from "../tensor/dtypes.js";
import type { TensorInit } from "../tensor/types.js";

/** A prefix such as `out/ckpt`, as a path or a `file:` URL; in a browser, a directory handle. */
export type CheckpointOutput = OutputDirectory;

/** `onProgress` counts the bytes that have been written. */
export interface WriteCheckpointOptions extends ArchiveOptions, TaskOptions {
  /** The prefix in a directory handle, or in a path that ends with a slash: `"ckpt"` by default. */
  name?: string | undefined;
  /** Starts another shard before a tensor that would exceed this size. By default there is one. */
  maxShardBytes?: number | undefined;
}

export interface WrittenCheckpoint {
  /** The names of the written files, in the output's directory. */
  readonly files: string[];
  /** The total size of the index and the shards. */
  readonly size: number;
  /** This excludes the object graph. */
  readonly variableCount: number;
}

/** Each name or property key is a pattern for `selectTensors`, and refers to the source. */
export interface CheckpointEdits {
  readonly drop?: readonly string[] | undefined;
  /** Drops the variables that only an optimizer uses. */
  readonly stripOptimizer?: boolean | undefined;
  /** Each `*` in a new name stands for what the corresponding `*` of its pattern matched. */
  readonly rename?: Readonly<Record<string, string>> | undefined;
  /** A pattern with `*` casts floats to a floating-point dtype, and integers to an integer dtype. */
  readonly cast?: Readonly<Record<string, Dtype>> | undefined;
  /** New values, which are converted to the variable's dtype. */
  readonly replace?: Readonly<Record<string, TensorInit>> | undefined;
  /** Permits a replacement with another shape than its variable has. */
  readonly allowShapeChange?: boolean | undefined;
}

export type CopyCheckpointOptions = Omit<WriteCheckpointOptions, "onSkipped" | "onRenamed">;

/** Each list has keys of the source. */
export interface CopiedCheckpoint extends WrittenCheckpoint {
  readonly dropped: string[];
  readonly renamed: string[];
  readonly cast: string[];
  readonly replaced: string[];
}
