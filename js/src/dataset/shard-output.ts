// Resolves an output name, such as `out/train@16.tfrecord.gz`, to the files of a set of shards.
import { createDiskFileSystem, toFilePath } from "#files";
import { requireString, throwOptionError } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { isDatasetSidecarName } from "../detect/file-names.js";
import { joinPath } from "../io/file-system.js";
import type { Compression, OutputDirectory, TaskOptions } from "../io/types.js";
import { createWriteError } from "../io/writable-directory.js";
import { parseShardName } from "./shard-names.js";

export interface OutputOptions extends TaskOptions {
  /** The directory that the output name is relative to. A browser requires a directory handle. */
  directory?: OutputDirectory | undefined;
  /** Replaces an existing output of the same name. Without it, that is an error. */
  overwrite?: boolean | undefined;
}

export interface ShardOutputOptions extends OutputOptions {
  /** By default, it follows from the extension of the output name: `.gz`, or `.zz` for zlib. */
  compression?: OutputCompression | undefined;
  /** The number of shards, like the N of `name@N`. */
  outputShardCount?: number | undefined;
  /** The size limit of a shard before compression. Without a shard count, the default is 256 MiB. */
  maxShardBytes?: number | undefined;
}

export type OutputCompression = Exclude<Compression, "snappy">;

/** A set has either a fixed `shardCount`, or a finite `maxShardBytes`. */
export interface ShardLayout {
  readonly shardCount: number | undefined;
  readonly maxShardBytes: number;
  readonly compression: OutputCompression;
  readonly formatName: (index: number, count: number) => string;
  /** Whether an existing file belongs to an earlier output of this name. */
  readonly isReplaced: (name: string) => boolean;
}

const DEFAULT_MAX_SHARD_BYTES = 0x1000_0000;
const MAX_SHARD_COUNT = 99_999;
const EXTENSION = /(\.(tfrec(ords?)?|records?|tfr))?(\.(gz|gzip|z|zz|zlib|deflate|snappy))?$/i;

/** A URL becomes a path, so that output paths can be reported and compared with the inputs. */
export function resolveOutputDirectory(directory: OutputDirectory): OutputDirectory {
  return directory instanceof URL ? toFilePath(directory) : directory;
}

/** Divides `output` into its directory and its name, which is empty if it names a directory. */
export async function resolveOutputPath(
  output: string | URL,
  options: OutputOptions,
): Promise<{ directory: OutputDirectory; name: string }> {
  const path = output instanceof URL ? toFilePath(output) : requireString(output, "an output name");
  const directory = resolveOutputDirectory(options.directory ?? "");
  if (typeof directory !== "string") {
    if (/[/\\]/.test(path)) throwOptionError("an output name must have no directory", path);
    return { directory, name: path };
  }
  const fullPath = joinPath(directory, path);
  if (fullPath === "") throwOptionError("the output must be a path", path);
  const entry = await createDiskFileSystem(fullPath).find(fullPath);
  if (entry?.kind === "directory") return { directory: fullPath, name: "" };
  if (entry?.kind === "pipe") throw createWriteError(fullPath, "it is not a regular file");
  const [name] = /[^/\\]*$/.exec(fullPath) ?? [""];
  return { directory: fullPath.slice(0, fullPath.length - name.length), name };
}

/** Returns a name for the shards that are written into a directory under no name of the caller. */
export function getDefaultOutputName(prefix: string, options: ShardOutputOptions): string {
  const suffix =
    new Map([
      ["gzip", ".gz"],
      ["zlib", ".zz"],
    ]).get(options.compression ?? "") ?? "";
  return `${prefix}@*.tfrecord${suffix}`;
}

export function createShardLayout(name: string, options: ShardOutputOptions): ShardLayout {
  const pattern = /^(.+)@(\d+|\*)(\..*)?$/s.exec(name);
  const suffix = pattern ? (pattern.at(3) ?? "") : (EXTENSION.exec(name)?.[0] ?? "");
  const prefix = pattern?.[1] ?? name.slice(0, name.length - suffix.length);
  const compression = resolveCompression(suffix, options.compression);
  const shardCount = resolveShardCount(pattern?.[2] ?? "*", options);
  const maxShardBytes =
    options.maxShardBytes ?? (shardCount === undefined ? DEFAULT_MAX_SHARD_BYTES : Infinity);
  if (!(maxShardBytes >= 1)) throwOptionError("the shard size must be positive", maxShardBytes);

  const isDivided = (pattern ?? shardCount ?? options.maxShardBytes) != null;
  if (!isDivided && (suffix !== "" || parseShardName(name))) {
    const isReplaced = (other: string) => other === name;
    return {
      shardCount: 1,
      maxShardBytes: Infinity,
      compression,
      formatName: () => name,
      isReplaced,
    };
  }
  const pad = (number: number, count: number) =>
    String(number).padStart(Math.max(5, String(count).length), "0");
  return {
    shardCount,
    maxShardBytes,
    compression,
    formatName: (index, count) => `${prefix}-${pad(index, count)}-of-${pad(count, count)}${suffix}`,
    isReplaced(other) {
      const shard = parseShardName(other);
      return shard?.prefix === prefix && (shard.suffix === suffix || !isDatasetSidecarName(other));
    },
  };
}

function resolveShardCount(digits: string, options: ShardOutputOptions): number | undefined {
  const count = digits === "*" ? options.outputShardCount : Number(digits);
  if (count == null) return undefined;
  if (count !== (options.outputShardCount ?? count)) {
    throwOptionError(
      `the shard count must be ${count}, as in the output name`,
      options.outputShardCount,
    );
  }
  if (!Number.isInteger(count) || count < 1 || count > MAX_SHARD_COUNT) {
    throwOptionError(`the shard count must be an integer from 1 to ${MAX_SHARD_COUNT}`, count);
  }
  if (options.maxShardBytes != null) {
    const reason = "the output has both a shard count and a shard size; expected only one";
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  return count;
}

function resolveCompression(suffix: string, requested: string | undefined): OutputCompression {
  const extension = /\.(?:(gz|gzip)|(z|zz|zlib|deflate)|snappy)$/i.exec(suffix);
  const implied = extension && (extension[1] ? "gzip" : extension[2] ? "zlib" : "snappy");
  const compression = requested ?? implied ?? "none";
  if (compression !== "none" && compression !== "gzip" && compression !== "zlib") {
    throwOptionError('compression must be "none", "gzip" or "zlib"', compression);
  }
  if (extension && compression !== implied) {
    throwOptionError(`compression must match the extension ${extension[0]}`, compression);
  }
  return compression;
}

/** Throws unless the existing files `names` of `directory` may be replaced. */
export async function checkReplacement(
  directory: OutputDirectory,
  names: readonly string[],
  { overwrite, inputPaths = [] }: OutputOptions & { inputPaths?: readonly string[] | undefined },
): Promise<void> {
  if (names.length === 0) return;
  const paths = names.toSorted().map((name) => getOutputPath(directory, name));
  if (typeof directory === "string" && inputPaths.length > 0) {
    const { find, resolveRealPath } = createDiskFileSystem(paths[0]);
    const inputs = new Set(await Promise.all(inputPaths.map(resolveRealPath)));
    for (const path of paths) {
      if (!(await find(path)) || !inputs.has(await resolveRealPath(path))) continue;
      const reason = `the output would replace the input ${formatName(path)}; write to another name`;
      throw new TensorProtoError("INVALID_ARGUMENT", reason);
    }
  }
  if (overwrite) return;
  const others = names.length > 1 ? ` and ${names.length - 1} more` : "";
  const reason = `the output has existing files: ${formatName(paths[0])}${others}`;
  throw new TensorProtoError("UNWRITABLE_FILE", reason, { hint: "overwrite" });
}

export function getOutputPath(directory: OutputDirectory, name: string): string {
  return typeof directory === "string" ? joinPath(directory, name) : name;
}
