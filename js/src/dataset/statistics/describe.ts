// Makes the public objects from serialized statistics.
import { tryDecodeText } from "../../base/utf8.js";
import { getFullCore, runFullCall } from "../../wasm/full.js";
import { readJsonResult } from "../../wasm/transfer.js";
import type { FeatureType } from "../examples.js";
import { copyStatesToWasm } from "./state.js";
import type { DatasetStatistics, Distribution, FeatureStatistics, FrequentValue } from "./types.js";

/** The JSON of src/bindings/full/statistics.cc, in which every number but a count is a string. */
interface DistributionJson {
  count: number;
  nanCount: number;
  zeroCount: number;
  positiveInfinityCount: number;
  negativeInfinityCount: number;
  rankError: string;
  moments?: [mean: string, variance: string];
  range?: [minimum: string, maximum: string];
  percentiles?: Record<number, string>;
  binRange?: [start: string, end: string];
  binCounts?: number[];
}

interface FeatureJson {
  name: string;
  dtype: FeatureType;
  values: DistributionJson;
  valueCounts: DistributionJson;
  stepCounts?: DistributionJson;
  distinctCount?: number;
  countError?: number;
  topValues?: { value: string; count: number; length?: number }[];
  imageCounts: Record<string, number>;
}

export function describeState(state: Uint8Array): DatasetStatistics {
  const { recordCount, features } = runFullCall(undefined, () =>
    readJsonResult(getFullCore().describeStatistics(copyStatesToWasm([state]))),
  ) as { recordCount: number; features: FeatureJson[] };

  const names = new Set(features.map(({ name }) => name));
  const entries = features.map((feature, index): [string, FeatureStatistics] => {
    const statistics = describeFeature(feature, recordCount);
    let { name } = feature;
    if (name !== features[index - 1]?.name) return [name, statistics];
    // A feature list follows the context feature of the same name.
    while (names.has(name)) name += "_list";
    names.add(name);
    return [name, { ...statistics, key: feature.name }];
  });
  return { recordCount, features: Object.fromEntries(entries) };
}

function describeFeature(json: FeatureJson, recordCount: number): FeatureStatistics {
  const { dtype, values, stepCounts, distinctCount, countError, topValues } = json;
  const presentCount = (stepCounts ?? json.valueCounts).count;
  const valueCounts = describeDistribution(json.valueCounts, Number);
  const { minimum, maximum = 0 } = valueCounts;
  const isVariable = minimum !== maximum || (!stepCounts && presentCount < recordCount);
  const shape = isVariable ? [-1] : maximum === 1 ? [] : [maximum];
  const distributions = [values, json.valueCounts, stepCounts];
  return {
    dtype,
    ...(stepCounts ? { shape: [-1, ...shape], featureList: true } : { shape }),
    isApproximate: !!countError || distributions.some((each) => Number(each?.rankError) > 0),
    presentCount,
    missingCount: recordCount - presentCount,
    totalValueCount: values.count + values.nanCount,
    nanCount: values.nanCount,
    ...(dtype === "string" ? describeStrings(json) : describeNumbers(json)),
    ...(countError === 0 && { distinctCount }),
    ...(topValues && { topValues: topValues.map(describeFrequentValue), countError }),
    valueCounts,
    ...(stepCounts && { stepCounts: describeDistribution(stepCounts, Number) }),
  };
}

function describeNumbers({ dtype, values }: FeatureJson): Partial<FeatureStatistics> {
  const { zeroCount, positiveInfinityCount, negativeInfinityCount } = values;
  return dtype === "int64"
    ? { zeroCount, ...describeDistribution(values, BigInt) }
    : {
        zeroCount,
        positiveInfinityCount,
        negativeInfinityCount,
        ...describeDistribution(values, Number),
      };
}

function describeStrings({ values, imageCounts }: FeatureJson): Partial<FeatureStatistics> {
  const imageCount = Object.values(imageCounts).reduce((sum, count) => sum + count, 0);
  return {
    isImage: imageCount > 0 && imageCount === values.count - values.zeroCount,
    imageCounts,
    lengths: describeDistribution(values, Number),
  };
}

function describeDistribution<T>(
  json: DistributionJson,
  parseValue: (text: string) => T,
): Distribution<T> {
  const { range, moments, percentiles, binRange, binCounts: counts = [] } = json;
  if (!range || !percentiles) return {};
  const [start, end] = binRange?.map(Number) ?? [];
  const edges = [...counts.map((_, index) => start + ((end - start) * index) / counts.length), end];
  return {
    minimum: parseValue(range[0]),
    maximum: parseValue(range[1]),
    ...(moments && { mean: Number(moments[0]), standardDeviation: Math.sqrt(Number(moments[1])) }),
    median: parseValue(percentiles[50]),
    quantiles: Object.entries(percentiles).map(([percentile, text]) => ({
      probability: Number(percentile) / 100,
      value: parseValue(text),
    })),
    ...(counts.length > 0 && { histogram: { edges, counts } }),
    rankError: Number(json.rankError),
  };
}

function describeFrequentValue({
  value,
  count,
  length,
}: NonNullable<FeatureJson["topValues"]>[number]): FrequentValue {
  if (length === undefined) return { value: BigInt(value), count };
  const bytes = Uint8Array.from(atob(value), (character) => character.charCodeAt(0));
  if (bytes.length === length) return { value: tryDecodeText(bytes) ?? bytes, count };
  // The prefix may end inside a character, which has up to 4 bytes.
  const texts = [0, 1, 2, 3].map((size) => tryDecodeText(bytes.subarray(0, bytes.length - size)));
  return { value: texts.find((text) => text !== undefined) ?? bytes, count, fullSize: length };
}
