import { cpus } from "node:os";

export const machineDescription = `${cpus().length} cores of ${cpus()[0].model}`;

export function formatTime(ms) {
  const [amount, unit] = ms < 0.1 ? [ms * 1000, "µs"] : [ms, "ms"];
  return `${amount < 99.95 ? amount.toPrecision(3) : amount.toFixed(0)} ${unit}`;
}

/** Prints the table header, and returns a function that prints a row. */
export function startTable(columns) {
  const widths = columns.map(([title, width]) => Math.max(title.length, width));
  const printRow = (cells) =>
    console.log(`| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`);
  printRow(columns.map(([title]) => title));
  printRow(widths.map((width) => "-".repeat(width)));
  return printRow;
}
