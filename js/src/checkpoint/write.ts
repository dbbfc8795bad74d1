import { toFilePath } from "#files";
import { throwArgumentError } from "../base/arguments.js";
import { addErrorContext } from "../base/error-context.js";
import { formatName } from "../base/errors.js";
import { pickLimits } from "../base/options.js";
import {
  type ArchiveFormat,
  type ArchiveMember,
  listMemberBatches,
  type NamedTensors,
} from "../interchange/named-tensors.js";
import { type PreparedNumbers, prepareTensor } from "../interchange/prepared-tensor.js";
import { type FileSet, writeFileSet } from "../io/output.js";
import type { OutputDirectory } from "../io/types.js";
import type { ReadTensorOptions, TensorEntry } from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { readNumberChunks } from "../tensor/read-chunks.js";
import type { TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { BundleWriter } from "./bundle-writer.js";
import { releaseLargeTensors } from "./large-tensors.js";
import type { CheckpointOutput, WriteCheckpointOptions, WrittenCheckpoint } from "./write-types.js";

/** A smaller tensor is read faster in one call than in chunks. */
export const MAX_UNCHUNKED_ELEMENTS = 0x4000;

export const CHECKPOINT_FORMAT: ArchiveFormat = {
  name: "a checkpoint",
  maxBatchLength: 256,
  supportsDtype: (dtype) => dtype !== "resource",
  // The empty key is that of the header, and a key that starts with U+0000 is that of a slice.
  sanitizeName: (name) =>
    name === "" || name.startsWith("\0") ? `_${name.slice(1).toWellFormed()}` : name.toWellFormed(),
};

/**
 * Writes an index and its data shards, and holds one tensor at a time. They replace an existing
 * checkpoint only once they are complete.
 */
export async function writeCheckpoint(
  output: CheckpointOutput,
  tensors: NamedTensors,
  userOptions?: WriteCheckpointOptions,
): Promise<WrittenCheckpoint> {
  const options = checkOptions(userOptions) ?? {};
  return writeAtPrefix(output, options, async (writer) => {
    for await (const members of listMemberBatches(tensors, CHECKPOINT_FORMAT, options)) {
      // A variable of this suspended function would keep a written tensor alive.
      for (members.reverse(); members.length > 0;) {
        const startSize = writer.size;
        const isProduced = members[members.length - 1].mayBeReused;
        const pending = addLastMember(writer, members, options);
        if (!pending) continue;
        await pending;
        // Another tensor of this size is likely to follow, unless all of them exist already.
        if (isProduced) await releaseLargeTensors(writer.size - startSize);
      }
    }
  });
}

function addLastMember(
  writer: BundleWriter,
  members: ArchiveMember[],
  options: WriteCheckpointOptions,
): Promise<void> | undefined {
  const { key, dtype, shape, prepare, chunkedEntry } = members.pop() as ArchiveMember;
  if (chunkedEntry && isNumberDtype(dtype) && getElementCount(shape) > MAX_UNCHUNKED_ELEMENTS) {
    const readOptions = { ...pickLimits(options), signal: options.signal, bits: true };
    return writer.addNumbers(key, dtype, shape, readSegments(chunkedEntry, readOptions));
  }
  const tensor = prepare(true);
  if (tensor instanceof Promise) return tensor.then((prepared) => writer.addTensor(key, prepared));
  return writer.addTensor(key, tensor);
}

/** Yields the stored form of an entry's numbers. `convert` may change the dtype of each chunk. */
export async function* readSegments(
  entry: TensorEntry,
  options: ReadTensorOptions,
  convert = (chunk: TensorInit) => chunk,
): AsyncGenerator<Uint8Array> {
  let index = 0;
  for await (const chunk of readNumberChunks(entry, options)) {
    let segments;
    try {
      segments = (prepareTensor(convert(chunk), undefined) as PreparedNumbers).encodeValues(true);
    } catch (error) {
      const start = index > 0 ? `, from element ${index}` : "";
      throw addErrorContext(`variable ${formatName(entry.name)}${start}`, error);
    }
    yield* segments;
    index += chunk.shape[0];
  }
}

/** Writes the variables that `addAll` adds, and deletes the shards of a replaced checkpoint. */
export function writeAtPrefix(
  output: CheckpointOutput,
  options: WriteCheckpointOptions & { totalBytes?: number },
  addAll: (writer: BundleWriter) => Promise<void>,
): Promise<WrittenCheckpoint> {
  const [directory, prefix] = splitOutput(output, options.name ?? "ckpt");
  return writeFileSet(
    directory,
    async (files) => {
      removeShards(files, prefix, await files.list());
      return BundleWriter.write(files, prefix, options, addAll);
    },
    options,
  );
}

export function removeShards(files: FileSet, prefix: string, existingNames: readonly string[]) {
  for (const name of existingNames) {
    const suffix = name.startsWith(prefix) ? name.slice(prefix.length) : "";
    if (/^\.data-\d{5,}-of-\d{5,}$/.test(suffix)) files.remove(name);
  }
}

function splitOutput(output: CheckpointOutput, defaultName: string): [OutputDirectory, string] {
  if (!/^[^/\\]+$/.test(defaultName)) throwArgumentError("a name without a directory", defaultName);
  const path = output instanceof URL ? toFilePath(output) : output;
  if (typeof path !== "string") return [path, defaultName];
  if (path === "") throwArgumentError("a checkpoint prefix", path);
  const nameStart = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1;
  const name = path.slice(nameStart).replace(/\.index$/, "");
  if (name === "." || name === "..") return [path, defaultName];
  return [path.slice(0, nameStart), name || defaultName];
}
