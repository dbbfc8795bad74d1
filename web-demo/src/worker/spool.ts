// Collects a download. A large one goes to the origin private file system, since a browser keeps
// Blobs in memory, or else drops those beyond its limit without an error.
import { formatSize } from "../ui/format.ts";

const MAX_MEMORY_BYTES = 128e6;
const DIRECTORY_NAME = "tensorproto-downloads";
/** No event reports that the browser has finished copying a download. */
const FILE_LIFETIME_MS = 15 * 60_000;

async function openDirectory(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(DIRECTORY_NAME, {
    create: true,
  });
}

/** Deletes the expired files of this and of earlier workers. */
export async function deleteExpiredFiles(): Promise<void> {
  try {
    const directory = await (
      await navigator.storage.getDirectory()
    ).getDirectoryHandle(DIRECTORY_NAME);
    for (const handle of await Array.fromAsync(directory.values())) {
      const { lastModified } = await (handle as FileSystemFileHandle).getFile();
      if (Date.now() - lastModified >= FILE_LIFETIME_MS) await directory.removeEntry(handle.name);
    }
  } catch {
    // There is no such directory, or another tab is using a file. The next call tries again.
  }
}

function createStorageError(size: number): Error {
  return new Error(
    `The browser has no storage for this download beyond ${formatSize(size)}. ` +
      "Free some disk space, leave private browsing, or use the command tensorproto export.",
  );
}

async function createTemporaryFile() {
  try {
    const directory = await openDirectory();
    const handle = await directory.getFileHandle(crypto.randomUUID(), { create: true });
    return { directory, handle, access: await handle.createSyncAccessHandle() };
  } catch {
    throw createStorageError(MAX_MEMORY_BYTES);
  }
}

type TemporaryFile = Awaited<ReturnType<typeof createTemporaryFile>>;

function appendChunk({ access }: TemporaryFile, chunk: Uint8Array, offset: number): void {
  try {
    if (access.write(chunk, { at: offset }) === chunk.length) return;
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
  throw createStorageError(offset);
}

/** Returns the concatenation of `chunks`, of which at most `MAX_MEMORY_BYTES` are in memory. */
export async function spoolChunks(chunks: AsyncIterable<Uint8Array>): Promise<Blob> {
  const pending: Uint8Array[] = [];
  let [size, writtenSize] = [0, 0];
  let file: TemporaryFile | undefined;
  try {
    for await (const chunk of chunks) {
      pending.push(chunk);
      size += chunk.length;
      if (size <= MAX_MEMORY_BYTES) continue;
      file ??= await createTemporaryFile();
      for (const next of pending.splice(0)) {
        appendChunk(file, next, writtenSize);
        writtenSize += next.length;
      }
    }
  } catch (error) {
    file?.access.close();
    await file?.directory.removeEntry(file.handle.name);
    throw error;
  }
  if (!file) return new Blob(pending as BlobPart[]);
  file.access.close();
  setTimeout(() => void deleteExpiredFiles(), FILE_LIFETIME_MS);
  return file.handle.getFile();
}
