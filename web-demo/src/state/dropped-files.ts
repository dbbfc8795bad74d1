// Lists the files of dropped directories. Each File costs the main thread about a millisecond.
import type { OnProgress } from "../worker/progress.ts";
import type { SourceFile } from "../worker/source.ts";
import { CanceledError } from "./task.ts";

/** The browser handles the replies to concurrent calls in one task, which must stay short. */
const MAX_CONCURRENT_CALLS = 8;

/** Returns the files of each of `roots`. */
export async function listDroppedFiles(
  roots: readonly FileSystemEntry[],
  onProgress: OnProgress,
): Promise<SourceFile[][]> {
  const groups = roots.map((): SourceFile[] => []);
  const pending = roots.map((entry, index) => ({ entry, files: groups[index] }));
  const visitEntry = async ({ entry, files }: (typeof pending)[number]) => {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => {
        (entry as FileSystemFileEntry).file(resolve, reject);
      });
      files.push({ path: entry.fullPath.slice(1), file });
    } else if (entry.name !== ".git") {
      const children = await listDirectoryEntries(entry as FileSystemDirectoryEntry);
      for (const child of children) pending.push({ entry: child, files });
    }
  };
  for (let visitedCount = 0; visitedCount < pending.length;) {
    if (!(await onProgress(visitedCount / pending.length))) throw new CanceledError();
    const batch = pending.slice(visitedCount, visitedCount + MAX_CONCURRENT_CALLS);
    visitedCount += batch.length;
    await Promise.all(batch.map(visitEntry));
  }
  await onProgress(undefined);
  return groups;
}

async function listDirectoryEntries(directory: FileSystemDirectoryEntry) {
  const reader = directory.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}
