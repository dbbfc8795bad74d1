// Converts tensor names to file names and archive member names.
import { encodeText } from "../base/utf8.js";
import { requireIterable, requireString } from "../base/arguments.js";

/** File systems allow 255 bytes. The remainder is for a numeric suffix and an extension. */
const MAX_STEM_BYTES = 200;
const MAX_MEMBER_NAME_LENGTH = 10_000;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d\u00b9\u00b2\u00b3])(\.|$)/i;

/**
 * Returns the file name for each of `names`, in order. No result has a directory component, is
 * hidden, looks like an option or is reserved on Windows, and no two differ only by case.
 */
export function safeFileNames(names: Iterable<string>, extension = ""): string[] {
  requireIterable(names, "a list of names");
  requireString(extension, "an extension");
  const stems = Array.from(names, (name) =>
    sanitizeStem(truncateStem(requireString(name, "a name").normalize())),
  );
  const foldCase = (stem: string) => stem.toLowerCase().toUpperCase().normalize("NFD");
  const assignName = createNameAssigner(stems, foldCase);
  return stems.map((stem) => assignName(stem) + extension);
}

/** Keeps the directories in a name such as `dense/kernel`, and prevents path traversal. */
export function sanitizeMemberName(name: string): string {
  return name
    .slice(0, MAX_MEMBER_NAME_LENGTH)
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\\]|^\/|(?<=^[a-z]):/giu, "_")
    .split("/")
    .map((segment) => (/^[. ]*$/.test(segment) ? "_".repeat(segment.length || 1) : segment))
    .join("/");
}

/**
 * Returns a function that makes names unique by appending `_2`, `_3` and so on to duplicates. It
 * generates no name that is in `reservedNames`.
 */
export function createNameAssigner(
  reservedNames: readonly string[] = [],
  getKey = (name: string) => name,
): (name: string) => string {
  const reservedKeys = new Set(reservedNames.map(getKey));
  const usedKeys = new Set<string>();
  const lastSuffixes = new Map<string, number>();
  const isTaken = (key: string) => reservedKeys.has(key) || usedKeys.has(key);
  return (name) => {
    const key = getKey(name);
    const count = usedKeys.size;
    if (usedKeys.add(key).size > count) return name;
    let suffix = (lastSuffixes.get(key) ?? 1) + 1;
    while (isTaken(`${key}_${suffix}`)) suffix++;
    lastSuffixes.set(key, suffix);
    usedKeys.add(`${key}_${suffix}`);
    return `${name}_${suffix}`;
  };
}

function sanitizeStem(name: string): string {
  const stem = name.replace(/[^\p{L}\p{M}\p{N}._-]|^[.-]|\.$/gu, "_");
  return stem === "" || WINDOWS_DEVICE.test(stem) ? `_${stem}` : stem;
}

function truncateStem(name: string): string {
  const bytes = encodeText(name.slice(0, MAX_STEM_BYTES)).subarray(0, MAX_STEM_BYTES);
  // In streaming mode, the decoder omits an incomplete final character.
  return new TextDecoder().decode(bytes, { stream: true });
}
