import { hasErrorCode } from "../base/error-context.js";
import { pickLimits } from "../base/options.js";
import { ChunkJoiner } from "./chunk-joiner.js";
import { type Chunk, splitIntoChunks } from "./chunks.js";
import {
  type ArchiveFormat,
  type ArchiveMember,
  type ArchiveOptions,
  listMemberBatches,
  type NamedTensors,
  skipTensor,
} from "./named-tensors.js";
import { sanitizeMemberName } from "./names.js";
import { encodeNpy, joinSegments } from "./npy.js";

/** For a smaller member, a stream would cost more than a copy. */
const MAX_UNSTREAMED_BYTES = 0x1_0000;

const NPZ: ArchiveFormat = {
  name: "NumPy",
  supportsDtype: (dtype) => dtype !== "resource" && dtype !== "variant",
  sanitizeName: sanitizeMemberName,
};

/** Yields an uncompressed .npz archive, as `numpy.savez` writes. It holds one tensor at a time. */
export async function* toNpz(
  tensors: NamedTensors,
  options?: ArchiveOptions,
): AsyncGenerator<Chunk> {
  const { makeZip } = await import("client-zip");
  const listing = { memberCount: 0, isComplete: false };
  const entries = createZipEntries(tensors, options ?? {}, listing);
  const reader = makeZip(entries).getReader();
  const joiner = new ChunkJoiner();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const chunk = next.value as Chunk;
      const endRecord = listing.isComplete && createZip64EndRecord(chunk, listing.memberCount);
      if (endRecord) yield* joiner.append(endRecord, false);
      if (!joiner.tryAppend(chunk)) yield* joiner.append(chunk, false);
    }
    yield* joiner.flush();
  } finally {
    await entries.return(undefined);
  }
}

async function* createZipEntries(
  tensors: NamedTensors,
  options: ArchiveOptions,
  listing: { memberCount: number; isComplete: boolean },
) {
  // The earliest date that zip supports makes the output reproducible.
  const lastModified = new Date(1980, 0, 1);
  for await (const members of listMemberBatches(tensors, NPZ, options)) {
    for (const member of members) {
      const input = await readMember(member, options);
      if (!input) continue;
      listing.memberCount++;
      yield { name: `${member.key}.npy`, lastModified, input };
    }
  }
  listing.isComplete = true;
}

async function readMember(member: ArchiveMember, options: ArchiveOptions) {
  const limits = pickLimits(options);
  const tensor = await member.prepare(member.dtype === "float16");
  try {
    const { size, segments } = encodeNpy(tensor, limits);
    if (size <= MAX_UNSTREAMED_BYTES) return joinSegments(segments, size);
    return createStream(splitIntoChunks(segments, member.mayBeReused));
  } catch (error) {
    if (!hasErrorCode(error, "INVALID_VALUE")) throw error;
    skipTensor(member.name, error.message, options);
    return undefined;
  }
}

function createStream(chunks: Iterator<Chunk>): ReadableStream<Chunk> {
  return new ReadableStream({
    pull(controller) {
      const next = chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
}

/**
 * client-zip writes the zip64 end record only for 4 GiB, although more than 65,535 members need it
 * too. If `chunk` is the ordinary end record of such an archive, returns what must precede it.
 */
function createZip64EndRecord(chunk: Chunk, memberCount: number): Chunk | undefined {
  if (memberCount < 0xffff || chunk.length !== 22) return undefined;
  const end = new DataView(chunk.buffer, chunk.byteOffset);
  const [directorySize, directoryOffset] = [end.getUint32(12, true), end.getUint32(16, true)];
  if (end.getUint32(0, true) !== 0x0605_4b50 || directoryOffset === 0xffff_ffff) return undefined;
  const record = new DataView(new ArrayBuffer(76));
  // The signature, the version (4.5) that made it and that it needs, the locator, and 1 disk.
  const words = [
    [0, 0x0606_4b50],
    [12, 0x002d_002d],
    [56, 0x0706_4b50],
    [72, 1],
  ];
  for (const [offset, value] of words) record.setUint32(offset, value, true);
  const sizes = [
    [4, 44],
    [24, memberCount],
    [32, memberCount],
    [40, directorySize],
    [48, directoryOffset],
    [64, directoryOffset + directorySize],
  ];
  for (const [offset, value] of sizes) record.setBigUint64(offset, BigInt(value), true);
  return new Uint8Array(record.buffer);
}
