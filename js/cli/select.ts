// Selects tensors and tags by name.
import { selectTensors as selectEntries, type TensorEntry, type TensorKind } from "tensorproto";
import { CommandError, formatSuggestion, runWithFileContext } from "./errors.js";
import { createKindError, type Input, lacksCheckpoint } from "./input.js";

/** `*` is the only wildcard, because names contain brackets and dots. */
export function matchesPattern(pattern: string, name: string): boolean {
  const [first, ...segments] = pattern.split("*");
  const last = segments.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let offset = first.length;
  for (const segment of segments) {
    const found = name.indexOf(segment, offset);
    if (found < 0) return false;
    offset = found + segment.length;
  }
  return name.slice(offset).endsWith(last);
}

export function createNoMatchError(
  noun: string,
  pattern: string,
  names: string[],
  file: string,
): CommandError {
  const containingNames = names.filter((name) => name.includes(pattern));
  const hint =
    containingNames.length > 0
      ? `; did you mean ${containingNames[0]}?`
      : formatSuggestion(pattern, names);
  return new CommandError(`no ${noun} matches ${JSON.stringify(pattern)}${hint}`, file);
}

export function listTensors({ file }: Input, kind?: TensorKind): Promise<TensorEntry[]> {
  return Array.fromAsync(file.tensors({ kind }));
}

/** Returns the tensors that match `patterns`, or all if there are none. Each pattern must match. */
export async function selectTensors(input: Input, patterns: string[]): Promise<TensorEntry[]> {
  if (input.file.kind === "records") throw createKindError(input, "a file of tensors");
  if (patterns.length > 0 && lacksCheckpoint(input)) {
    // An exact name of a constant does not need the checkpoint. Any other pattern does.
    const constants = await listTensors(input, "constant");
    const named = [...new Set(patterns)].map((name) =>
      constants.find((entry) => entry.name === name),
    );
    if (named.every((entry) => entry !== undefined)) return named;
  }
  const entries = await listTensors(input);
  if (patterns.length === 0) return entries;
  return runWithFileContext(input.name, () => selectEntries(entries, patterns));
}
