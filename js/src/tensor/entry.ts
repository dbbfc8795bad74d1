import type { TaskOptions } from "../io/types.js";
import type { Dtype } from "./dtypes.js";
import type { BitsTensor, DecodeTensorOptions, Tensor } from "./types.js";

/**
 * `"constant"` is the value of a Const node, `"variable"` is from a checkpoint or another file of
 * weights, `"objectGraph"` is the entry of a checkpoint that says which object owns each variable,
 * and `"field"` is any other TensorProto.
 */
export type TensorKind = "constant" | "variable" | "objectGraph" | "field";

/** How a tensor's values are stored. */
export interface TensorStorage {
  /** Such as `"tensor_content"` or `"float_val"`. A variable, or a tensor without values, has none. */
  readonly field: string | undefined;
  /** How many elements are stored. With fewer than the shape has, the last repeats; with none, all are zero. */
  readonly count: number;
  /** The names of a variable's data shards. */
  readonly shards: readonly string[];
  /** The number of slices of a partitioned variable, and otherwise 0. */
  readonly slices: number;
  /** For a quantized weight of TensorFlow.js, the dtype in which its values are stored. */
  readonly quantization?: "uint8" | "uint16" | "float16";
}

export interface ReadTensorOptions extends DecodeTensorOptions, TaskOptions {}

export interface ReadChunksOptions extends ReadTensorOptions {
  /** Permits any order of the elements, which bounds the memory for every partitioned variable. */
  anyOrder?: boolean;
}

export interface TensorEntry {
  /**
   * A variable's key. A constant's node, as `function/node` inside a function. Otherwise the field's
   * path, or `"tensor"` for a file that is one TensorProto. No two entries of a file share a name:
   * a repeat gets `#2`, `#3` and so on.
   */
  readonly name: string;
  /** The name that a variable's author gave it, such as `dense/kernel`. Variables may share one. */
  readonly variableName?: string | undefined;
  readonly kind: TensorKind;
  /** The TensorProto's path in the message, such as `node[3].attr["value"].tensor`. A variable has none. */
  readonly path: string | undefined;
  /** `undefined` where the file has no valid dtype for it; `read` then rejects with the cause. */
  readonly dtype: Dtype | undefined;
  readonly shape: number[];
  readonly storage: TensorStorage;
  /** Reads the values, and checks a variable's checksum. */
  readonly read: {
    (options?: ReadTensorOptions & { bits?: false }): Promise<Tensor>;
    (options: ReadTensorOptions): Promise<Tensor | BitsTensor>;
  };
  /**
   * Rejects if `read` would, except for the size of the result. It does not expand a repeated last
   * value or hold the values in memory.
   */
  readonly validate: (options?: ReadTensorOptions) => Promise<void>;
  /**
   * Yields the numbers in row-major order, as flat tensors of a few MiB. Each is valid until the
   * next is requested. A checksum is verified before the last chunk that it covers is yielded.
   */
  readChunks?(options?: ReadChunksOptions): AsyncIterable<Tensor | BitsTensor>;
}
