// The slowest ops of a profile.
import { escapeText, type Limits, type OpenedFile, type OpTiming, summarizeOps } from "tensorproto";
import { formatColumns, formatOmission, formatSection } from "../view/text.js";

const MAX_LISTED_OPS = 15;

export function isProfile({ type = "" }: OpenedFile): boolean {
  return /^tensorflow\.(RunMetadata|StepStats|profiler\.XSpace)$/.test(type);
}

/** Returns `undefined` for a file that has no timings. */
export function findSlowestOps(file: OpenedFile, limits: Limits): OpTiming[] | undefined {
  const { type, message } = file;
  if (!message || !isProfile(file)) return undefined;
  return type === "tensorflow.RunMetadata" && !message.stepStats
    ? undefined
    : summarizeOps(message, limits);
}

export function formatSlowestOps(ops: readonly OpTiming[], all: boolean): string[] {
  const listed = all ? ops : ops.slice(0, MAX_LISTED_OPS);
  const rows = listed.map(({ name, op = "", device, count, totalMicros }) => [
    `${(totalMicros / 1000).toFixed(3)} ms`,
    `${count}×`,
    ...[op, name, device].map((text) => escapeText(text, { maxLength: all ? undefined : 80 })),
  ]);
  return [
    ...formatSection("Slowest ops", [
      ...formatColumns(rows, [0, 1]),
      ...formatOmission(ops.length - listed.length, "op", "--all lists them"),
    ]),
    "",
    "`tensorproto trace` writes the timeline for Perfetto.",
  ];
}
