// Flags that several commands have, and the parsers of their values.
import type { Flags, FlagValues } from "./command.js";
import { formatSuggestion, UsageError } from "./errors.js";
import { formatAlternatives } from "./view/text.js";

export const schemaFlags = {
  schema: {
    value: "FILE",
    help: "Your own types: a .proto file or directory, or a descriptor set",
  },
  "proto-path": { value: "DIR", repeats: true, help: "Search this directory for imports first" },
} as const satisfies Flags;

export const jsonFlag = { help: "Print JSON" } as const;

export const allFlag = { short: "a", help: "Do not truncate the output" } as const;

export const columnsFlag = {
  value: "A,B",
  parse: (text: string) => text.split(","),
  repeats: true,
  help: "Convert only these columns",
} as const;

export const outputFlag = {
  short: "o",
  value: "FILE",
  help: "Write to this file, not to standard output",
} as const;

export const mergeFlags = {
  "merge-duplicates": { help: "Text: accept a singular field that occurs twice, as Merge does" },
  "no-merge-duplicates": { help: "Text: reject it, also in an Object Detection config" },
} as const satisfies Flags;

/** Returns the option `mergeDuplicates`. */
export function getMergeOption(flags: FlagValues<typeof mergeFlags>): boolean | undefined {
  if (!flags["no-merge-duplicates"]) return flags["merge-duplicates"];
  if (!flags["merge-duplicates"]) return false;
  throw new UsageError("--merge-duplicates excludes --no-merge-duplicates");
}

/** The flags of every command that reads a file. */
export const inputFlags = {
  type: { short: "t", value: "NAME", help: "Read as this type, such as ConfigProto" },
  ...schemaFlags,
  "ignore-unknown": { help: "Drop fields that the schema lacks, and report them" },
  ...mergeFlags,
  "max-depth": {
    value: "N",
    parse: parseCount,
    help: "The maximum nesting depth of messages (100)",
  },
  "max-message-bytes": { value: "SIZE", parse: parseSize, help: "The maximum message size (2G)" },
  "max-tensor-bytes": {
    value: "SIZE",
    parse: parseSize,
    help: "The maximum decoded tensor size (2G, or as stored)",
  },
} as const satisfies Flags;

export type InputFlags = FlagValues<typeof inputFlags>;

export const corruptionFlags = {
  "skip-damaged": { help: "Skip and report corrupt records" },
} as const satisfies Flags;

export type CorruptionFlags = FlagValues<typeof corruptionFlags>;

export function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`takes a non-negative integer, not ${JSON.stringify(text)}`);
}

export function parseFraction(text: string): number {
  const match = /^(\d*\.?\d+(?:e-\d+)?)(%?)$/i.exec(text.trim());
  const fraction = match ? Number(match[1]) / (match[2] ? 100 : 1) : NaN;
  if (fraction <= 1) return fraction;
  throw new UsageError(`takes a fraction such as 0.1 or 10%, not ${JSON.stringify(text)}`);
}

export function parseTolerance(text: string): number {
  const tolerance = Number.parseFloat(text);
  if (tolerance === Number(text) && tolerance >= 0 && tolerance < Infinity) return tolerance;
  throw new UsageError(`takes a non-negative number, such as 1e-6, not ${JSON.stringify(text)}`);
}

export function parseSize(text: string): number {
  const match = /^(\d+(?:\.\d+)?) ?(?:([KMGT])(?:i?B)?|B)?$/i.exec(text);
  if (!match) throw new UsageError(`takes a size such as 500M or 3G, not ${JSON.stringify(text)}`);
  const [, number, unit = " "] = match;
  return Math.floor(Number(number) * 1024 ** " KMGT".indexOf(unit.toUpperCase()));
}

/** Returns a parser for one of `names`. `findAlias` resolves alternative spellings. */
export function createChoiceParser<Name extends string>(
  names: readonly Name[],
  findAlias: (text: string) => Name | undefined,
): (text: string) => Name {
  return (text) => {
    const lower = text.toLowerCase();
    const name = names.find((candidate) => candidate === lower) ?? findAlias(lower);
    if (name !== undefined) return name;
    const hint = formatSuggestion(lower, names);
    throw new UsageError(`takes ${formatAlternatives(names)}, not ${JSON.stringify(text)}${hint}`);
  };
}
