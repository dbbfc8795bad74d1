// Messages and the progress bar, which share standard error.
import type { Progress } from "tensorproto";
import { formatByteSize, escapeLineFeeds, escapeControlCharacters } from "../view/text.js";

/** An operation that ends within this delay shows no progress bar. */
const PROGRESS_DELAY_MS = 700;
const REDRAW_MS = 100;
const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

let nextDrawTime = PROGRESS_DELAY_MS;
let isBarShown = false;

export function printError(text: string): void {
  hideProgress();
  // Unlike process.stderr.write, console.error does not throw if the pipe is closed.
  console.error("%s", escapeControlCharacters(text));
}

/** Prints a diagnostic that does not affect the exit code. */
export function printNote(location: string, text: string): void {
  printError(escapeLineFeeds(`${location}: note: ${text}`));
}

export function showProgress({ bytesRead, totalBytes }: Progress): void {
  if (!totalBytes) drawProgress(`${formatByteSize(bytesRead)} read`);
  else
    showFraction(
      bytesRead / totalBytes,
      `${formatByteSize(bytesRead)} of ${formatByteSize(totalBytes)}`,
    );
}

/** Draws the progress bar for a `fraction` from 0 to 1. */
export function showFraction(fraction: number, detail = ""): void {
  if (!(fraction >= 0 && fraction < 1)) return;
  const bar = "#".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
  drawProgress(`[${bar}] ${Math.floor(fraction * 100)}%  ${detail}`);
}

export function hideProgress(): void {
  if (isBarShown) process.stderr.write(CLEAR_LINE);
  isBarShown = false;
}

/** Delays the progress bar, so that it is not interleaved with output on the terminal. */
export function postponeProgress(): void {
  hideProgress();
  nextDrawTime = process.uptime() * 1000 + PROGRESS_DELAY_MS;
}

function drawProgress(line: string): void {
  const now = process.uptime() * 1000;
  if (now < nextDrawTime) return;
  nextDrawTime = now + REDRAW_MS;
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
  // A line that wraps could not be erased.
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  isBarShown = true;
}
