/** The width of a character in a table, in pixels. WebKit rounds it up to an integer. */
export const CHARACTER_WIDTH = 8;

const stepFormat = new Intl.NumberFormat("en");

export function formatStep(step: bigint): string {
  return stepFormat.format(step);
}

/** `seconds` counts from 1970. */
export function formatWallTime(seconds: number): string {
  const date = new Date(1000 * seconds);
  if (Number.isNaN(date.getTime())) return `wall time ${seconds}`;
  return date.toISOString().replace(/T(.{8}).*/, " $1 UTC");
}
