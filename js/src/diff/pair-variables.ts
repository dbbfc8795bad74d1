// Finds the variables of two sources that correspond, although their keys may differ.
import type { TensorEntry } from "../tensor/entry.js";
import { isKerasCopy, VARIABLE_SUFFIX } from "../tensor/select.js";
import { isFloatDtype } from "./diff-tensors.js";

export type VariablePair = readonly [a: TensorEntry | undefined, b: TensorEntry | undefined];

type Sides = readonly [readonly TensorEntry[], readonly TensorEntry[]];

/** The TensorFlow.js converter names a frozen weight after the node that read it. */
const WEIGHT_NAMES_BY_OP: Partial<Record<string, string>> = {
  MatMul: "kernel",
  Conv2D: "kernel",
  convolution: "kernel",
  Tensordot: "kernel",
  depthwise: "depthwise_kernel",
  BiasAdd: "bias",
};

/**
 * Pairs by key, then by the authors' names, and then by the ends of those. With `pairsByShape`, a
 * shape that only one remaining variable has on each side pairs them too.
 */
export function pairVariables(sides: Sides, pairsByShape: boolean): VariablePair[] {
  const partners = new Map<TensorEntry, TensorEntry>();

  /** Pairs the unpaired entries whose `getId` is among the `listIds` of just one on the other side. */
  function pairUnique(
    includes: (entry: TensorEntry) => boolean,
    getId: (entry: TensorEntry) => string,
    listIds = (entry: TensorEntry) => [getId(entry)],
  ): void {
    for (const side of [0, 1]) {
      const [own, other] = [side, 1 - side].map((index) =>
        sides[index].filter((entry) => !partners.has(entry) && includes(entry)),
      );
      const candidates = indexUnique(other, listIds);
      for (const [id, entry] of indexUnique(own, (each) => [getId(each)])) {
        const partner = candidates.get(id);
        if (!entry || !partner || partners.has(partner)) continue;
        partners.set(entry, partner).set(partner, entry);
      }
    }
  }

  const isOriginal = (entry: TensorEntry) => !isKerasCopy(entry);
  pairUnique(isOriginal, getKey);
  pairUnique(isKerasCopy, getAuthorName);
  // In a source without authors' names, such as an export, a copy is not recognized as one.
  pairUnique(() => true, getKey);
  pairUnique(isOriginal, getAuthorName);
  pairUnique(isOriginal, getAuthorName, (entry) => listSuffixes(getAuthorName(entry)));
  const isWeight = (entry: TensorEntry) =>
    isOriginal(entry) && isFloatDtype(entry.dtype) && entry.shape.length > 0;
  if (pairsByShape) pairUnique(isWeight, ({ shape }) => shape.join());

  // A copy without a counterpart is compared with the partner of its original.
  const originals = sides.map((entries) =>
    indexUnique(entries.filter(isOriginal), (entry) => [getAuthorName(entry)]),
  );
  const findPartner = (entry: TensorEntry, side: number) => {
    const original = isKerasCopy(entry) ? originals[side].get(getAuthorName(entry)) : undefined;
    return partners.get(entry) ?? (original && partners.get(original));
  };
  return [
    ...sides[0].map((a) => [a, findPartner(a, 0)] as const),
    ...sides[1].filter((b) => !partners.has(b)).map((b) => [findPartner(b, 1), b] as const),
  ];
}

/** An id that several entries have maps to `undefined`. */
function indexUnique(entries: readonly TensorEntry[], listIds: (entry: TensorEntry) => string[]) {
  const index = new Map<string, TensorEntry | undefined>();
  for (const entry of entries) {
    for (const id of listIds(entry)) index.set(id, index.has(id) ? undefined : entry);
  }
  return index;
}

function getKey({ name }: TensorEntry): string {
  return name;
}

function getAuthorName({ name, variableName }: TensorEntry): string {
  return (variableName ?? name.replace(VARIABLE_SUFFIX, ""))
    .replace(/:0$/, "")
    .replace(/(?<=\/)([^/]+)\/ReadVariableOp$/, (suffix, op: string) =>
      Object.hasOwn(WEIGHT_NAMES_BY_OP, op) ? (WEIGHT_NAMES_BY_OP[op] as string) : suffix,
    );
}

/** Returns `name` without 1 to 4 leading scopes, such as a model's name, down to `layer/weight`. */
function listSuffixes(name: string): string[] {
  const segments = name.split("/");
  const length = Math.min(segments.length - 2, 4);
  return Array.from({ length }, (_, i) => segments.slice(i + 1).join("/"));
}
