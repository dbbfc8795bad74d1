// The fixes that depend on the schema, in the order of the reasons in src/syntax/diagnostics.cc.
import { hasErrorCode } from "../../base/error-context.js";
import { createRequest } from "../../detect/result.js";
import { messageTypeNames } from "../../registry/builtin-types.js";
import { matchTypeName } from "../../registry/type-names.js";
import type { FieldInfo } from "../../schema/field.js";
import { runCall } from "../../wasm/instance.js";
import { findNearestName } from "../../wasm/transfer.js";
import { getLineBreak, moveField } from "./move-field.js";
import { type Field, findField, getIndent, readOutline, replaceRange } from "./outline.js";
import type { ErrorSite, TextFix } from "./types.js";

/** A message type, or the entry of a map. */
interface Scope {
  readonly typeName: string;
  readonly fields: readonly FieldInfo[];
}

const MAX_DESTINATIONS = 3;
/** If no value is near the given one, an enum of at most this size offers each of its values. */
const MAX_OFFERED_VALUES = 6;
const BOOLEAN_SYNONYMS = { true: /^(yes|y|on)$/i, false: /^(no|n|off)$/i };

const normalizeName = (name: string) => name.replaceAll("_", "").toLowerCase();

function findNormalizedName({ fields }: Scope, name: string): string | undefined {
  return fields.find((field) => normalizeName(field.name) === normalizeName(name))?.name;
}

function findSimilarName(name: string, candidates: readonly string[]): string | undefined {
  return runCall(undefined, () => findNearestName(name, candidates));
}

function findScope({ schema }: ErrorSite, typeName: string | undefined): Scope | undefined {
  try {
    return createRequest({ type: typeName, schema }).type;
  } catch (error) {
    if (hasErrorCode(error, "UNKNOWN_TYPE")) return undefined;
    throw error;
  }
}

function enterField(site: ErrorSite, scope: Scope, name: string): Scope | undefined {
  const field = scope.fields.find((other) => other.name === name);
  if (field?.label === "map") {
    const value = { ...field, name: "value", label: "singular" } as const;
    return { typeName: "", fields: [{ ...value, name: "key", type: "string" }, value] };
  }
  // The content of an Any is written as [host/its.type.Name] { … }.
  return findScope(site, field?.type === "message" ? field.typeName : /\/(.+)\]$/.exec(name)?.[1]);
}

export function listSchemaFixes(site: ErrorSite): TextFix[] {
  const { text, offset, error } = site;
  const { root, unclosedCount } = readOutline(text);
  const { parents, field } = findField(root, offset);
  if (!field) return [];
  const blocks = [root, ...parents.flatMap(({ block }) => block ?? [])];
  const scopes: Scope[] = [site.type];
  for (const { name } of parents) {
    const inner = enterField(site, scopes[scopes.length - 1], name);
    if (!inner) return [];
    scopes.push(inner);
  }
  const [scope, block] = [scopes[parents.length], blocks[parents.length]];
  const moveInside = (path: readonly string[], name: string) => ({
    fix: `Move ${name} inside ${path.join(".")}`,
    text: moveField(text, field, name, { block, path }),
  });
  const renameField = (name: string) => ({
    fix: `Replace ${field.name} with ${name}`,
    text: replaceRange(text, { start: offset, end: offset + field.name.length }, name),
  });

  if (offset > field.start && offset < field.start + field.name.length) {
    const path = field.name.split(".");
    return path.includes("") ? [] : [moveInside(path.slice(0, -1), path[path.length - 1])];
  }
  if (offset > field.start) return listValueFixes(site, scope, field);
  if (error.code !== "UNKNOWN_FIELD") return [];

  const [name] = field.name.split(".");
  const suffix = field.name.slice(name.length);
  const spelling = findNormalizedName(scope, name);
  if (spelling !== undefined) return [renameField(spelling + suffix)];
  if (scope.typeName === "google.protobuf.Any") return listTypeUrlFixes(site, field, block.fields);
  const depth = scopes.findLastIndex((outer) => outer.typeName && findNormalizedName(outer, name));
  if (depth >= 0) {
    const unclosed = parents.slice(depth);
    const fix = `Move ${name} out of ${unclosed[0].name}`;
    if (unclosedCount < unclosed.length) {
      return [
        { fix, text: moveField(text, field, field.name, { block: blocks[depth], path: [] }) },
      ];
    }
    return [
      {
        fix: `Close ${unclosed[0].name} before ${name}`,
        text: closeBlocks(text, unclosed, offset),
      },
    ];
  }
  const paths = findPathsToField(site, scope, name);
  if (paths.length > 0) return paths.map((path) => moveInside(path, field.name));
  const nearest = findSimilarName(
    name,
    scope.fields.map((each) => each.name),
  );
  return nearest === undefined ? [] : [renameField(nearest + suffix)];
}

/** Inserts the closing bracket of each of `fields` before the token at `offset`. */
function closeBlocks(text: string, fields: readonly Field[], offset: number): string {
  const ownIndent = getIndent(text, offset);
  const startsLine = text[offset - ownIndent.length - 1] === "\n";
  const closers = fields.toReversed().map(({ start, block }) => {
    const closer = block && text[block.start - 1] === "<" ? ">" : "}";
    return startsLine ? getIndent(text, start) + closer + getLineBreak(text) : `${closer} `;
  });
  const start = startsLine ? offset - ownIndent.length : offset;
  return replaceRange(text, { start, end: start }, closers.join(""));
}

/** Returns the shortest paths from `root` to a message that has the field `name`. */
function findPathsToField(site: ErrorSite, root: Scope, name: string): string[][] {
  const visitedTypes = new Set([root.typeName]);
  for (let level = [{ scope: root, path: [] as string[] }]; level.length > 0;) {
    const children = level.flatMap(({ scope, path }) =>
      scope.fields.flatMap((field) => {
        const child = field.label === "map" ? undefined : enterField(site, scope, field.name);
        return child ? [{ scope: child, path: [...path, field.name] }] : [];
      }),
    );
    const matches = children.filter(({ scope }) => findNormalizedName(scope, name));
    if (matches.length > 0) return matches.slice(0, MAX_DESTINATIONS).map(({ path }) => path);
    level = children.filter(
      ({ scope: { typeName } }) => !visitedTypes.has(typeName) && visitedTypes.add(typeName),
    );
  }
  return [];
}

/** `field` is in an Any, and names either the content's type or the first of the content's `fields`. */
function listTypeUrlFixes(site: ErrorSite, field: Field, fields: readonly Field[]): TextFix[] {
  const { text, schema } = site;
  const allNames = schema?.messageTypeNames() ?? messageTypeNames();
  const namedTypes = matchTypeName(field.name, allNames);
  const hasField = (name: string) =>
    findScope(site, name)?.fields.some((each) => each.name === field.name);
  const typeNames = namedTypes.length > 0 ? namedTypes : allNames.filter(hasField);
  if (typeNames.length !== 1) return [];
  const url = `[type.googleapis.com/${typeNames[0]}]`;
  const { start } = field;
  const end = namedTypes.length > 0 ? start + field.name.length : fields[fields.length - 1].end;
  const replacement = namedTypes.length > 0 ? url : `${url} { ${text.slice(start, end)} }`;
  return [
    { fix: `Write the type as ${url}`, text: replaceRange(text, { start, end }, replacement) },
  ];
}

/** Corrects the name of an enum value or a boolean, which may be in quotes. */
function listValueFixes({ text, offset }: ErrorSite, scope: Scope, field: Field): TextFix[] {
  const info = scope.fields.find(({ name }) => name === field.name);
  const match = /^(["']?)([A-Za-z_]\w*)\1/.exec(text.slice(offset));
  if (!info || !match || !/[:[,]\s*$/.test(text.slice(field.start, offset))) return [];
  const [literal, , word] = match;
  const synonyms = info.type === "bool" ? Object.entries(BOOLEAN_SYNONYMS) : [];
  const names = [...Object.keys(info.enumValues ?? {}), ...synonyms.map(([name]) => name)];
  const value =
    synonyms.find(([, pattern]) => pattern.test(word))?.[0] ?? findSimilarName(word, names);
  const values = value !== undefined ? [value] : names.length <= MAX_OFFERED_VALUES ? names : [];
  const range = { start: offset, end: offset + literal.length };
  return values.map((each) => ({
    fix: `Replace ${literal} with ${each}`,
    text: replaceRange(text, range, each),
  }));
}
