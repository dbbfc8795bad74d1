// The features of one Example or SequenceExample, in the form that the dataset views share.
import {
  escapeText,
  type Feature,
  type FeatureValues,
  formatNumber,
  SequenceExample,
  TensorProtoError,
} from "tensorproto";
import { type ErrorData, toErrorData } from "../errors.ts";
import type { IndexedRecord } from "../records/shard.ts";

export interface RecordFeature {
  /** The values at each step of a feature list. Any other feature has one step. */
  readonly steps: FeatureValues[];
  readonly isList: boolean;
}

/** By the names that `computeStatistics` gives them. */
export type RecordFeatures = Map<string, RecordFeature>;
export type FeatureValue = number | bigint | Uint8Array;

export interface DecodedRecord {
  readonly index: number;
  readonly features: RecordFeatures;
  /** If present, the record is corrupt or does not decode, and has no features. */
  readonly error?: ErrorData;
}

const PROBED_BYTES = 256;
/** Text has no control character below the tab. */
const MIN_TEXT_BYTE = 9;
const MAX_TEXT_LENGTH = 200;

export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

function getFeatureValues({ floatList, int64List, bytesList }: Feature) {
  return (floatList ?? int64List ?? bytesList)?.value;
}

/**
 * Returns all features, or at least those in `names`. An Example is a valid SequenceExample without
 * feature lists. A feature without a type is missing.
 */
export function decodeFeatures(bytes: Uint8Array, names?: readonly string[]): RecordFeatures {
  const { context, featureLists } = SequenceExample.decode(bytes);
  const features: RecordFeatures = new Map();
  const contextFeatures = context?.feature ?? {};
  for (const name of names ?? Object.keys(contextFeatures)) {
    const values = Object.hasOwn(contextFeatures, name) && getFeatureValues(contextFeatures[name]);
    if (values) features.set(name, { steps: [values], isList: false });
  }
  for (const [name, { feature }] of Object.entries(featureLists?.featureList ?? {})) {
    const steps = feature.map((step) => getFeatureValues(step) ?? []);
    features.set(Object.hasOwn(contextFeatures, name) ? `${name}_list` : name, {
      steps,
      isList: true,
    });
  }
  return features;
}

export function decodeRecord(
  { index, shard, content }: IndexedRecord,
  names?: readonly string[],
): DecodedRecord {
  try {
    if ("error" in content) throw content.error;
    return { index, features: decodeFeatures(content, names) };
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    return { index, features: new Map(), error: { ...toErrorData(error), file: shard.path } };
  }
}

/** Iterates over the values of all steps. A missing feature has none. */
export function* iterateValues(feature: RecordFeature | undefined): Generator<FeatureValue> {
  for (const values of feature?.steps ?? []) yield* values;
}

export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, PROBED_BYTES).some((byte) => byte < MIN_TEXT_BYTE);
}

export function formatValue(value: FeatureValue | string): string {
  return typeof value === "number" || typeof value === "bigint"
    ? formatNumber(value, "float32")
    : escapeText(value, { maxLength: MAX_TEXT_LENGTH });
}
