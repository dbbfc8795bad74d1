// The data shards of a checkpoint. They are found once, at open, so a later version is never read.
import { copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { type FileSystem, findFile, getBaseName } from "../io/file-system.js";
import type { StoredFile } from "../io/stored-file.js";

export interface Shard {
  readonly path: string;
  readonly name: string;
  /** `undefined` if the shard is missing. */
  readonly file: StoredFile | undefined;
}

/**
 * Finds the shards beside the index or, if more of them are there, beside the target of its symbolic
 * link. All come from one directory, since the two may hold different checkpoints.
 */
export async function findShards(
  index: StoredFile,
  suffixes: readonly string[],
  system: FileSystem,
): Promise<Shard[]> {
  const findBeside = (indexPath: string): Promise<Shard[]> =>
    Array.fromAsync(suffixes, async (suffix) => {
      const path = indexPath.replace(/\.index$/, "") + suffix;
      return { path, name: getBaseName(path) ?? "", file: await findFile(system, path) };
    });
  const shards = await findBeside(index.path ?? "");
  const missingCount = listMissingPaths(shards).length;
  // An index in memory, such as one from a pipe, has no link to resolve.
  if (missingCount === 0 || index.path === undefined || index.bytes) return shards;
  const targetShards = await findBeside(await system.resolveRealPath(index.path));
  return listMissingPaths(targetShards).length < missingCount ? targetShards : shards;
}

export function listMissingPaths(shards: readonly Shard[]): string[] {
  return shards.filter(({ file }) => !file).map(({ path }) => path);
}

/** Sets `file` in a TensorProtoError that has none. */
export function addErrorFile(file: string | undefined, error: unknown): unknown {
  if (!(error instanceof TensorProtoError) || error.file !== undefined) return error;
  return copyError(error, { file });
}
