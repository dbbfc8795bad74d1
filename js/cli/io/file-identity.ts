import { existsSync, fstatSync, statSync } from "node:fs";

export const STDIN = 0;
export const STDOUT = 1;

/**
 * Returns a key that is equal for all names and descriptors of one regular file, or undefined if
 * `file` is not a regular file.
 */
export function getFileIdentity(file: string | number): string | undefined {
  if (typeof file === "string" && !existsSync(file)) return undefined;
  const options = { bigint: true } as const;
  const stats = typeof file === "string" ? statSync(file, options) : fstatSync(file, options);
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

export function isTerminal(descriptor: number): boolean {
  // Loading "node:tty" takes 3 ms, so files and pipes are ruled out first.
  const isDevice = fstatSync(descriptor).isCharacterDevice();
  return isDevice && process.getBuiltinModule("node:tty").isatty(descriptor);
}

export function isDirectory(path: string): boolean {
  return path !== "-" && existsSync(path) && statSync(path).isDirectory();
}
