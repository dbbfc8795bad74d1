const countFormat = new Intl.NumberFormat("en");
const sizeFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const UNITS = ["kB", "MB", "GB", "TB"];

export function formatCount(count: number): string {
  return countFormat.format(count);
}

export function formatQuantity(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return formatQuantity(bytes, "byte");
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), UNITS.length);
  return `${sizeFormat.format(bytes / 1000 ** power)} ${UNITS[power - 1]}`;
}

/** A negative size is an unknown dimension. */
export function formatShape(shape: readonly number[] | undefined): string {
  return shape ? `[${shape.map((size) => (size < 0 ? "?" : size)).join(", ")}]` : "any shape";
}

/** Rounds `value` to `digits` significant digits, for an axis or a color bar. */
export function formatRounded(value: number, digits = 4): string {
  const magnitude = Math.abs(value);
  if (magnitude === 0 || (magnitude >= 1e-4 && magnitude < 1e7) || !Number.isFinite(value)) {
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
  }
  return value.toExponential(digits - 1).replace(/\.?0+e/, "e");
}

export function getShortName(typeName: string): string {
  return typeName.slice(typeName.lastIndexOf(".") + 1);
}

export function createRange(start: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);
}
