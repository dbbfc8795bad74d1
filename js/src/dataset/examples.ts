// Converts Examples and SequenceExamples to and from plain objects.
import { encodeText } from "../base/utf8.js";
import { runWithShapeCheck, throwArgumentError } from "../base/arguments.js";
import { type BytesLike, checkNotDetached, viewBytes } from "../base/bytes.js";
import { getTypeTag, formatValue, TensorProtoError } from "../base/errors.js";
import { setEntry } from "../marshal/read.js";
import { Example, type Feature, SequenceExample } from "../generated/messages.js";
import type { AnyMessage, MessageInit } from "../message/message-type.js";
import { tryCopyFeature } from "./copy-feature.js";

/** A feature's values. A feature without a type has an empty array. */
export type FeatureValues = Float32Array | BigInt64Array | Uint8Array[];
export type PlainFeatures = Record<string, FeatureValues>;

export interface PlainSequence {
  context: PlainFeatures;
  /** For each feature, its values at each step. */
  featureLists: Record<string, FeatureValues[]>;
}

/** The dtypes that a feature can have, as in `tf.io.FixedLenFeature`. */
export type FeatureType = "float32" | "int64" | "string";
export type FeatureTypes = Readonly<Record<string, FeatureType>>;

type FeatureElement = number | bigint | boolean | string | BytesLike;
export type FeatureInit = FeatureElement | Iterable<FeatureElement>;
export type FeaturesInit = Readonly<Record<string, FeatureInit | undefined>>;

export interface SequenceInit {
  readonly context?: FeaturesInit;
  readonly featureLists?: Readonly<Record<string, readonly FeatureInit[] | undefined>>;
}

/** Returns the features of a decoded Example. They share its arrays. */
export function fromExample(example: Example | AnyMessage): PlainFeatures {
  checkProperties(example, ["features", "$unknown"], "a decoded Example");
  const { features } = example as Example;
  return runWithShapeCheck("a decoded Example", () =>
    mapValues(features?.feature ?? {}, getFeatureValues),
  );
}

/** Returns the context and feature lists of a decoded SequenceExample. They share its arrays. */
export function fromSequenceExample(example: SequenceExample | AnyMessage): PlainSequence {
  checkProperties(example, ["context", "featureLists", "$unknown"], "a decoded SequenceExample");
  const { context, featureLists } = example as SequenceExample;
  return runWithShapeCheck("a decoded SequenceExample", () => ({
    context: mapValues(context?.feature ?? {}, getFeatureValues),
    featureLists: mapValues(featureLists?.featureList ?? {}, (list) =>
      list.feature.map(getFeatureValues),
    ),
  }));
}

/**
 * Builds an Example. A feature's type follows from the JavaScript type of its values, never from
 * the values. Plain numbers are ambiguous, so their type must be in `types`.
 */
export function toExample(features: FeaturesInit, types: FeatureTypes = {}): Example {
  const feature = mapValues(features, (values, name) => {
    const copy = tryCopyFeature(values, getDeclaredType(name, types));
    if (copy && name.isWellFormed()) return copy;
    const validated = Example.create({
      features: { feature: buildFeatures({ [name]: values }, types) },
    });
    return validated.features?.feature[name] as Feature;
  });
  return { features: { feature } };
}

/** Builds a SequenceExample by the rules of `toExample`. `types` covers the context and the lists. */
export function toSequenceExample(
  sequence: SequenceInit,
  types: FeatureTypes = {},
): SequenceExample {
  checkProperties(sequence, ["context", "featureLists"], "{ context, featureLists }");
  const featureList = mapValues(sequence.featureLists ?? {}, (steps, name) => {
    if (!Array.isArray(steps))
      throwFeatureError(name, `expected an array of steps, but got ${formatValue(steps)}`);
    const lists = Array.from(steps, toList);
    const type = resolveFeatureType(name, lists, types);
    return { feature: lists.map((list) => buildFeature(name, list, type)) };
  });
  return SequenceExample.create({
    context: sequence.context && { feature: buildFeatures(sequence.context, types) },
    featureLists: sequence.featureLists && { featureList },
  });
}

function getFeatureValues({ floatList, int64List, bytesList }: Feature): FeatureValues {
  return (floatList ?? int64List ?? bytesList)?.value ?? [];
}

function buildFeatures(features: FeaturesInit, types: FeatureTypes) {
  return mapValues(features, (values, name) => {
    const list = toList(values);
    return buildFeature(name, list, resolveFeatureType(name, [list], types));
  });
}

type List = unknown[] | Float64Array;

function toList(values: unknown): List {
  if (Array.isArray(values)) return values as unknown[];
  if (typeof values !== "object" || values === null || !(Symbol.iterator in values))
    return [values];
  if (!ArrayBuffer.isView(values)) {
    return runWithShapeCheck("a list of values", () => [...(values as Iterable<unknown>)]);
  }
  checkNotDetached(values as Float64Array);
  return values as Float64Array;
}

function getDeclaredType(name: string, types: FeatureTypes): FeatureType | undefined {
  if ((types as unknown) === null) throwArgumentError("an object of types", types);
  if (!Object.hasOwn(types, name)) return undefined;
  const type: unknown = types[name];
  if (type === "float32" || type === "int64" || type === "string") return type;
  throwFeatureError(
    name,
    `its type must be "float32", "int64" or "string", but is ${formatValue(type)}`,
  );
}

/** Returns `undefined` if there are no values. TensorFlow reads that as an empty list of any type. */
function resolveFeatureType(
  name: string,
  lists: List[],
  types: FeatureTypes,
): FeatureType | undefined {
  const declaredType = getDeclaredType(name, types);
  if (declaredType) return declaredType;
  const inferredTypes = new Set<FeatureType>();
  for (const list of lists) {
    if (Array.isArray(list))
      for (const element of list) inferredTypes.add(inferElementType(name, element));
    else if (getTypeTag(list) === "Uint8Array") inferredTypes.add("string");
    else inferredTypes.add(getTypeTag(list).startsWith("Float") ? "float32" : "int64");
  }
  if (inferredTypes.size > 1)
    throwFeatureError(name, `its values mix ${[...inferredTypes].join(" and ")}`);
  return [...inferredTypes].at(0);
}

function inferElementType(name: string, element: unknown): FeatureType {
  if (typeof element === "bigint" || typeof element === "boolean") return "int64";
  if (typeof element !== "number") return "string";
  throwFeatureError(
    name,
    `${element} could be float32 or int64; name the feature's type in the second argument, ` +
      "or pass a Float32Array or bigints",
  );
}

function buildFeature(name: string, list: List, type?: FeatureType): MessageInit<Feature> {
  if (type === undefined) return {};
  if (type === "string") {
    const strings = getTypeTag(list) === "Uint8Array" ? [list] : list;
    return { bytesList: { value: Array.from(strings, (element) => toBytes(name, element)) } };
  }
  if (type === "float32" && getTypeTag(list) === "Float32Array") {
    return { floatList: { value: list as Float64Array } };
  }
  const value = Array.from(list, (element) =>
    typeof element === "boolean" || (typeof element === "bigint" && type === "float32")
      ? Number(element)
      : element,
  );
  return { [type === "int64" ? "int64List" : "floatList"]: { value } };
}

function toBytes(name: string, element: unknown): Uint8Array {
  if (typeof element === "string" && element.isWellFormed()) return encodeText(element);
  if (typeof element === "string")
    throwFeatureError(name, `${formatValue(element)} has an unpaired surrogate`);
  const isNumbers = ArrayBuffer.isView(element) && !/Uint8|DataView/.test(getTypeTag(element));
  const bytes = isNumbers ? undefined : viewBytes(element);
  return (
    bytes ??
    throwFeatureError(
      name,
      `expected a flat list of one type, but it holds ${formatValue(element)}`,
    )
  );
}

/** Omits the entries whose value is `undefined`. */
function mapValues<From, To>(
  entries: Readonly<Record<string, From | undefined>>,
  convert: (value: From, name: string) => To,
): Record<string, To> {
  if (getTypeTag(entries) !== "Object") throwArgumentError("an object of features", entries);
  const result: Record<string, To> = {};
  for (const name of Object.keys(entries)) {
    const value = entries[name];
    if (value !== undefined) setEntry(result, name, convert(value, name));
  }
  return result;
}

function checkProperties(value: unknown, properties: string[], expected: string): void {
  const isObject = getTypeTag(value) === "Object";
  const unexpectedKey =
    isObject && Object.keys(value as object).find((key) => !properties.includes(key));
  if (unexpectedKey === undefined) return;
  const actual =
    unexpectedKey === false ? formatValue(value) : `an object with ${formatValue(unexpectedKey)}`;
  throw new TensorProtoError("INVALID_ARGUMENT", `expected ${expected}, but got ${actual}`);
}

function throwFeatureError(name: string, reason: string): never {
  throw new TensorProtoError("INVALID_VALUE", reason, { path: `feature[${formatValue(name)}]` });
}
