/**
 * Sorts `"."` first, a directory before its subdirectories, and `run2` before `run10`. Initializing
 * an Intl.Collator would take longer than reading a small log.
 */
export function sortByName<T>(items: readonly T[], getName: (item: T) => string): T[] {
  return items
    .map((item) => ({ item, key: createSortKey(getName(item)) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ item }) => item);
}

export function createSortKey(name: string): string {
  if (name === ".") return "";
  // The digits of a fraction, as in lr0.01, already sort as text.
  return name.replace(/(?<!\d\.?)\d+/g, (digits) => digits.padStart(20, "0")).replaceAll("/", "\0");
}
