export type SortKey = number | bigint | string | boolean | undefined;

const collator = new Intl.Collator("en", { numeric: true });

/** Numbers and booleans sort before strings, and `run2` before `run10`. */
export function compareSortKeys(a: NonNullable<SortKey>, b: NonNullable<SortKey>): number {
  if (typeof a === "string") return typeof b === "string" ? collator.compare(a, b) : 1;
  return typeof b === "string" || a < b ? -1 : Number(a > b);
}
