import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Creates a directory with `files`, each `{ path, file }`. It is deleted when the test ends. */
export function createTemporaryDirectory(files = []) {
  const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const { path, file } of files) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), file);
  }
  return directory;
}
