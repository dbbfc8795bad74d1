// A zip writer without zip64, such as that of earlier versions of `toNpz`, caps the member count at
// 65,535. zip.js finds all members only if the count is the true one modulo 65,536.
import { readRange, type StoredFile } from "./stored-file.js";

const END_RECORD_BYTES = 22;
const END_RECORD_SIGNATURE = 0x0605_4b50;
const DIRECTORY_HEADER_BYTES = 46;
const MAX_MEMBER_COUNT = 0xffff;

/** Returns `file`, or if its member count is capped, a view of it with the wrapped count. */
export async function repairMemberCount(file: StoredFile): Promise<StoredFile> {
  const endOffset = file.size - END_RECORD_BYTES;
  if (endOffset < 0) return file;
  const endRecord = (await readRange(file, endOffset, END_RECORD_BYTES)).slice();
  const end = new DataView(endRecord.buffer);
  const [directorySize, directoryOffset] = [end.getUint32(12, true), end.getUint32(16, true)];
  // In zip64, other records lie between the directory and the end record.
  const isCapped =
    end.getUint32(0, true) === END_RECORD_SIGNATURE &&
    end.getUint16(10, true) === MAX_MEMBER_COUNT &&
    directoryOffset + directorySize === endOffset;
  if (!isCapped) return file;
  const memberCount = countMembers(await readRange(file, directoryOffset, directorySize));
  for (const offset of [8, 10]) end.setUint16(offset, memberCount & MAX_MEMBER_COUNT, true);

  const read: StoredFile["read"] = async (position, size, target, signal) => {
    // A file in memory returns a view of the caller's bytes.
    const bytes = (await file.read(position, size, target, signal)).slice();
    const [start, stop] = [Math.max(position, endOffset), position + bytes.length];
    if (start < stop)
      bytes.set(endRecord.subarray(start - endOffset, stop - endOffset), start - position);
    return bytes;
  };
  return { path: file.path, size: file.size, checkUnchanged: file.checkUnchanged, read };
}

function countMembers({ buffer, byteOffset, length }: Uint8Array): number {
  const directory = new DataView(buffer, byteOffset, length);
  let memberCount = 0;
  for (let offset = 0; offset + DIRECTORY_HEADER_BYTES <= length; memberCount++) {
    // The sizes of the name, the extra field and the comment.
    const sizes = [28, 30, 32].map((field) => directory.getUint16(offset + field, true));
    offset += DIRECTORY_HEADER_BYTES + sizes[0] + sizes[1] + sizes[2];
  }
  return memberCount;
}
