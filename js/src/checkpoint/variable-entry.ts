// The TensorEntry of a variable.
import { addErrorContext } from "../base/error-context.js";
import { formatName } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { ProgressTracker, type StoredFile } from "../io/stored-file.js";
import type { Dtype } from "../tensor/dtypes.js";
import type {
  ReadChunksOptions,
  ReadTensorOptions,
  TensorEntry,
  TensorStorage,
} from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { splitNumbers } from "../tensor/read-chunks.js";
import type { BitsTensor, Tensor } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { isObjectGraph } from "./object-graph.js";
import type { Index, Variable } from "./read-index.js";
import { addErrorFile, type Shard } from "./shards.js";
import { PageCache } from "./small-variables.js";
import { readVariable, readVariableChunks, validateVariable } from "./values.js";

/** What the entries of one checkpoint share. */
export class VariableReader {
  #cache: PageCache | undefined;

  constructor(
    readonly indexFile: StoredFile,
    readonly index: Index,
    readonly shards: readonly Shard[],
    readonly limits: Limits,
  ) {}

  /** Returns the tensor of a small variable, and otherwise the result of `operation`. */
  async run<T>(
    operation: (...args: Parameters<typeof readVariable>) => Promise<T>,
    variable: Variable,
    userOptions: ReadTensorOptions | undefined,
  ): Promise<T | Tensor | BitsTensor> {
    const options = this.#inheritLimits(checkOptions(userOptions));
    const page = this.#findPage(variable, options);
    try {
      if (page) {
        const cache = this.#cache as PageCache;
        const progress = userOptions && new ProgressTracker(options, variable.size);
        // After an error, the ordinary read reports it with its file.
        const bytes = page.bytes ?? (await cache.load(page, options.signal).catch(() => undefined));
        const tensor = bytes && cache.takeVariable(page, bytes, variable, options.bits === true);
        if (tensor) {
          progress?.add(variable.size);
          return tensor;
        }
      }
      // A read of a shard checks only that shard.
      await this.indexFile.checkUnchanged?.();
      return await operation(variable, this.shards, options);
    } catch (error) {
      throw this.#addContext(variable, error);
    }
  }

  async *readChunks(variable: Variable, userOptions: ReadChunksOptions | undefined) {
    const options = this.#inheritLimits(checkOptions(userOptions));
    if (isNumberDtype(variable.dtype) && this.#findPage(variable, options)) {
      yield* splitNumbers((await this.run(readVariable, variable, options)) as Tensor);
      return;
    }
    try {
      await this.indexFile.checkUnchanged?.();
      yield* readVariableChunks(variable, this.shards, options);
    } catch (error) {
      throw this.#addContext(variable, error);
    }
  }

  #findPage(variable: Variable, { maxTensorBytes = Infinity }: Limits) {
    // A stored byte decodes to at most four.
    if (!(4 * variable.size <= maxTensorBytes)) return undefined;
    this.#cache ??= new PageCache(this.indexFile, this.index, this.shards);
    return this.#cache.findPage(variable);
  }

  /** A limit that is `undefined` in `options` keeps the value that `open` was given. */
  #inheritLimits(options: ReadChunksOptions | undefined): ReadChunksOptions {
    const { limits } = this;
    if (!options) return limits;
    return {
      ...options,
      maxDepth: options.maxDepth ?? limits.maxDepth,
      maxMessageBytes: options.maxMessageBytes ?? limits.maxMessageBytes,
      maxTensorBytes: options.maxTensorBytes ?? limits.maxTensorBytes,
    };
  }

  #addContext({ name }: Variable, error: unknown): unknown {
    return addErrorContext(
      `variable ${formatName(name)}`,
      addErrorFile(this.indexFile.path, error),
    );
  }
}

/** `readChunks` is inherited, so that a copy such as `{ ...entry, read }` does not have it. */
export class VariableEntry implements TensorEntry {
  readonly name: string;
  readonly variableName: string | undefined;
  readonly kind: "variable" | "objectGraph";
  readonly path = undefined;
  readonly dtype: Dtype | undefined;
  readonly shape: number[];
  readonly storage: TensorStorage;
  readonly read: TensorEntry["read"];
  readonly validate: TensorEntry["validate"];
  readonly #reader: VariableReader;
  readonly #variable: Variable;

  constructor(reader: VariableReader, variable: Variable, variableName?: string) {
    const shardIndices = variable.isPartitioned ? variable.listShardIndices() : undefined;
    const { shards } = reader;
    this.name = variable.name;
    this.variableName = variableName;
    this.kind = isObjectGraph(variable) ? "objectGraph" : "variable";
    this.dtype = variable.dtype;
    this.shape = variable.copyShape();
    this.storage = {
      field: undefined,
      count: getElementCount(this.shape),
      shards: shardIndices
        ? [...new Set(shardIndices)].filter((i) => i < shards.length).map((i) => shards[i].name)
        : [shards[variable.firstShardIndex].name],
      slices: shardIndices?.length ?? 0,
    };
    this.read = ((options?: ReadTensorOptions) =>
      reader.run(readVariable, variable, options)) as TensorEntry["read"];
    this.validate = async (options) => {
      await reader.run(validateVariable, variable, options);
    };
    this.#reader = reader;
    this.#variable = variable;
  }

  readChunks(options?: ReadChunksOptions): AsyncIterable<Tensor | BitsTensor> {
    return this.#reader.readChunks(this.#variable, options);
  }
}
