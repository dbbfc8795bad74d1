// Selects entries by their keys or by the names that their authors gave.
import { requireIterable, requireString, runWithShapeCheck } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { runCall } from "../wasm/instance.js";
import { findNearestName } from "../wasm/transfer.js";
import type { TensorEntry } from "./entry.js";

/** TensorFlow 2 ends the key of every variable with this suffix. */
export const VARIABLE_SUFFIX = "/.ATTRIBUTES/VARIABLE_VALUE";

type Named = Pick<TensorEntry, "name" | "variableName">;

/** `export` in Keras 3 saves a second copy of each weight in this list, in an arbitrary order. */
export const KERAS_COPY_LIST = "_all_variables";

export function isKerasCopy({ name, variableName }: Named): boolean {
  return variableName !== undefined && name.startsWith(`${KERAS_COPY_LIST}/`);
}

export interface TensorMatch<T> {
  readonly entry: T;
  /** The text that each `*` of the pattern matched. */
  readonly captures: readonly string[];
  readonly isByVariableName: boolean;
}

/**
 * Returns the entries that `patterns` select, and throws if one selects none. A pattern is a `name`,
 * with or without its variable suffix, or a `variableName` or the end of one. `*` is a wildcard.
 */
export function selectTensors<T extends Named>(
  entries: Iterable<T>,
  patterns: Iterable<string>,
): T[] {
  const list = [...requireIterable(entries, "a list of entries")];
  const matches = [...requireIterable(patterns, "a list of names")].flatMap((pattern) =>
    runWithShapeCheck("entries of tensors()", () =>
      matchTensors(list, requireString(pattern, "a name")),
    ),
  );
  return [...new Set(matches.map(({ entry }) => entry))];
}

export function matchTensors<T extends Named>(
  entries: readonly T[],
  pattern: string,
): TensorMatch<T>[] {
  const findMatches = (...forms: string[]) => {
    const segmentLists = forms.map((form) => form.split("*"));
    return entries.flatMap((entry): TensorMatch<T> | [] => {
      for (const segments of segmentLists) {
        const captures = matchSegments(segments, entry.name);
        if (captures) return { entry, captures, isByVariableName: false };
      }
      return [];
    });
  };
  const exact = entries.find(({ name }) => name === pattern);
  if (exact) return [{ entry: exact, captures: [], isByVariableName: false }];
  const byKey = findMatches(pattern + VARIABLE_SUFFIX, pattern);
  if (byKey.length > 0 && !pattern.includes("*")) return byKey;
  const keyed = new Set(byKey.map(({ entry }) => entry));
  const byName = matchVariableNames(entries, pattern).filter(({ entry }) => !keyed.has(entry));
  if (byKey.length + byName.length > 0) return [...byKey, ...byName];

  // Keras 3 starts each name with that of the model.
  const bySuffix = matchVariableNames(entries, `*/${pattern}`);
  const prefixes = new Set(bySuffix.map(({ captures }) => captures[0]));
  if (prefixes.size > 1 && !pattern.includes("*")) {
    const names = [...prefixes].slice(0, 2).map((prefix) => formatName(`${prefix}/${pattern}`));
    const reason = `${formatName(pattern)} is ambiguous: it is the end of ${names.join(" and of ")}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason, { actual: pattern });
  }
  // The last form is a key of a map, such as an input of a request.
  const matches = bySuffix.length > 0 ? bySuffix : findMatches(`*[${JSON.stringify(pattern)}]`);
  if (matches.length === 0) throwNoMatchError(entries, pattern);
  return matches.map((match) => ({ ...match, captures: match.captures.slice(1) }));
}

function matchVariableNames<T extends Named>(entries: readonly T[], pattern: string) {
  const segments = pattern.split("*");
  return entries.flatMap((entry): TensorMatch<T> | [] => {
    const captures = entry.variableName ? matchSegments(segments, entry.variableName) : undefined;
    return captures ? { entry, captures, isByVariableName: true } : [];
  });
}

/** `segments` is a pattern, split at each `*`. Unlike a RegExp, this never backtracks. */
function matchSegments(segments: readonly string[], name: string): string[] | undefined {
  if (segments.length === 1) return name === segments[0] ? [] : undefined;
  if (!name.startsWith(segments[0])) return undefined;
  const captures = [];
  let offset = segments[0].length;
  for (let i = 1; i < segments.length; i++) {
    const segment = segments[i];
    const isLast = i === segments.length - 1;
    const start = isLast ? name.length - segment.length : name.indexOf(segment, offset);
    if (start < offset || !name.startsWith(segment, start)) return undefined;
    captures.push(name.slice(offset, start));
    offset = start + segment.length;
  }
  return captures;
}

function throwNoMatchError(entries: readonly Named[], pattern: string): never {
  const names = entries
    .flatMap(({ name, variableName }) => [variableName ?? [], name.replace(VARIABLE_SUFFIX, "")])
    .flat();
  const expected =
    names.find((name) => name.includes(pattern)) ??
    runCall(undefined, () => findNearestName(pattern, names));
  const suggestion =
    expected === undefined ? "" : `; did you mean ${formatName(expected).slice(1, -1)}?`;
  const reason = `no tensor matches ${formatName(pattern)}${suggestion}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, {
    actual: pattern,
    ...(expected && { expected }),
  });
}
