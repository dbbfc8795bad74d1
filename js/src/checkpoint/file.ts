// A checkpoint: an index that describes variables, and the data shards that store their values.
import { TensorProtoError } from "../base/errors.js";
import { type Limits, pickLimits } from "../base/options.js";
import type { FileSystem } from "../io/file-system.js";
import type { StoredFile } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import type { TensorEntry } from "../tensor/entry.js";
import {
  isObjectGraph,
  listVariableNames,
  OBJECT_GRAPH_KEY,
  readObjectGraph,
} from "./object-graph.js";
import { findIndex, Variable } from "./read-index.js";
import { addErrorFile, findShards, listMissingPaths } from "./shards.js";
import { VariableEntry, VariableReader } from "./variable-entry.js";

export interface Checkpoint {
  /** The total size of the index and of the shards that exist. */
  readonly size: number;
  /** The paths of the shards that the index refers to and that did not exist at open. */
  readonly missingFiles: string[];
  /** Lists the variables and the object graph. Their `variableName` needs a read of that graph. */
  readonly listEntries: (options: {
    variableNames?: boolean | undefined;
    signal?: AbortSignal | undefined;
  }) => Promise<Iterable<TensorEntry>>;
}

/** Returns `undefined` if `file` is not a table. */
export async function findCheckpoint(
  file: StoredFile,
  system: FileSystem,
  settings: Limits & TaskOptions,
): Promise<Checkpoint | undefined> {
  const index = await findIndex(file, settings).catch((error: unknown) => {
    throw addErrorFile(file.path, error);
  });
  if (!index) return undefined;
  const shards = await findShards(file, index.shardSuffixes, system);
  const reader = new VariableReader(file, index, shards, pickLimits(settings));
  let namesByKey: Map<string, string> | undefined;

  async function readVariableNames(signal?: AbortSignal): Promise<Map<string, string> | undefined> {
    const number = reader.index.names.indexOf(OBJECT_GRAPH_KEY);
    if (number < 0) return undefined;
    const variable = new Variable(reader.index, number);
    if (!isObjectGraph(variable)) return undefined;
    try {
      return listVariableNames(await readObjectGraph(new VariableEntry(reader, variable), signal));
    } catch (error) {
      // The index can be listed without its shards. A read of the graph's entry reports the error.
      if (error instanceof TensorProtoError) return undefined;
      throw error;
    }
  }

  return {
    size: shards.reduce((sum, shard) => sum + (shard.file?.size ?? 0), file.size),
    missingFiles: listMissingPaths(shards),
    // Listing a checkpoint on a server fetches only its index.
    async listEntries({ variableNames = !/^https?:\/\//.test(file.path ?? ""), signal }) {
      const names = variableNames ? (namesByKey ??= await readVariableNames(signal)) : undefined;
      return iterateEntries(reader, names);
    },
  };
}

function* iterateEntries(reader: VariableReader, variableNames: Map<string, string> | undefined) {
  const { index } = reader;
  for (let i = 0; i < index.names.length; i++) {
    yield new VariableEntry(reader, new Variable(index, i), variableNames?.get(index.names[i]));
  }
}
