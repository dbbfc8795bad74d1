// Objects that are shared can represent a message far larger than themselves: sixty levels of
// `{ args: [inner, inner] }` have 2^60 leaves. This estimates the size without expanding them.

/** A shorter string may be an enum's name, which takes fewer bytes than it has letters. */
const MIN_COUNTED_STRING_LENGTH = 256;
/** The cost, in steps, of an element that repeats the previous one. */
const REPEAT_COST = 1 / 1024;

/**
 * Returns a lower bound of the size of `root` in every encoding. It visits at most `maxSteps` values,
 * and runs no getter of a field.
 */
export function estimateMinEncodedSize(root: unknown, maxSteps: number, maxDepth: number): number {
  let remainingSteps = maxSteps;
  const sizes = new Map<object, number>();

  function measureValue(value: unknown, depth: number): number {
    remainingSteps--;
    if (typeof value === "string")
      return value.length < MIN_COUNTED_STRING_LENGTH ? 0 : value.length;
    if (typeof value !== "object" || value === null || depth > maxDepth) return 0;
    if (ArrayBuffer.isView(value)) return (value as Partial<Uint8Array>).length ?? value.byteLength;
    let size = sizes.get(value);
    if (size !== undefined) return size;
    // A cycle is reported later, by the `maxDepth` check.
    sizes.set(value, 0);
    size = Array.isArray(value) ? measureList(value, depth + 1) : measureObject(value, depth + 1);
    sizes.set(value, size);
    return size;
  }

  function measureList(list: unknown[], depth: number): number {
    let size = list.length;
    let last: unknown;
    let lastSize = 0;
    for (let i = 0; i < list.length && remainingSteps > 0; i++) {
      const item = list[i];
      if (typeof item !== "object" && typeof item !== "string") break;
      if (item === last) remainingSteps -= REPEAT_COST;
      else lastSize = measureValue((last = item), depth);
      size += lastSize;
    }
    return size;
  }

  function measureObject(object: object, depth: number): number {
    let size = 0;
    for (const key in object) {
      if (remainingSteps <= 0) break;
      const value = getDataProperty(object, key);
      size += measureValue(value, depth);
      // A plain object may be an empty map, and take nothing. But what holds it is then a message,
      // which takes a tag.
      if (size === 0 && value?.constructor === Object) size = 1;
    }
    return size;
  }

  return measureValue(root, 0);
}

function getDataProperty(object: object, key: string): unknown {
  return Object.getOwnPropertyDescriptor(object, key)?.value;
}
