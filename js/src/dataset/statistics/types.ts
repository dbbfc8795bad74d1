import type { FeatureType } from "../examples.js";

export type ImageFormat = "jpeg" | "png" | "gif" | "webp" | "bmp" | "tiff" | "avif";

/** NaN is left out of every figure. A figure is absent if there is no value to compute it from. */
export interface Distribution<T = number> {
  minimum?: T;
  maximum?: T;
  /** The mean of the finite values. */
  mean?: number;
  /** The population standard deviation of the finite values. */
  standardDeviation?: number;
  median?: T;
  /** Each is the smallest value that has at least `probability` of the values at or below it. */
  quantiles?: { probability: number; value: T }[];
  /** Bin `i` counts the finite values from `edges[i]` up to `edges[i + 1]`. */
  histogram?: { edges: number[]; counts: number[] };
  /** The maximum rank error of the quantiles, as a fraction of the values. It is 0 if they are exact. */
  rankError?: number;
}

export interface FrequentValue {
  /** A string feature's value is bytes only if it is not UTF-8. */
  value: bigint | string | Uint8Array;
  /** The true count is from `count` to `count + countError`. */
  count: number;
  /** The full size in bytes, if `value` is only the start of a long string. */
  fullSize?: number;
}

/** The members of `Distribution` describe the values of a float32 or an int64 feature. */
export interface FeatureStatistics extends Distribution<number | bigint> {
  /** `dtype`, `shape`, `featureList` and `key` are as in a spec. */
  dtype: FeatureType;
  shape: number[];
  featureList?: true;
  key?: string;
  /** Whether the quantiles or the most frequent values are estimates. */
  isApproximate: boolean;
  presentCount: number;
  /** The number of records that lack the feature. An empty list is not missing. */
  missingCount: number;
  /** The number of values in all records, including NaN. */
  totalValueCount: number;
  nanCount: number;
  zeroCount?: number;
  positiveInfinityCount?: number;
  negativeInfinityCount?: number;
  /** The number of values in each record that has the feature, or in each step of a feature list. */
  valueCounts: Distribution;
  /** The number of steps in each record that has the feature list. */
  stepCounts?: Distribution;
  /** The number of distinct strings or integers, if there are at most 2048. */
  distinctCount?: number;
  /** Up to 20 strings or integers, the most frequent first. Integers need a `distinctCount`. */
  topValues?: FrequentValue[];
  /** The maximum error of a count in `topValues`. It is 0 if they are exact. */
  countError?: number;
  /** The sizes of the strings, in bytes. */
  lengths?: Distribution;
  /** Whether a string feature has images, and otherwise only empty values. */
  isImage?: boolean;
  /** The number of strings that have the signature of each image format. */
  imageCounts?: Partial<Record<ImageFormat, number>>;
}

export interface DatasetStatistics {
  recordCount: number;
  /** In name order, under the names that `inferSpec` gives. */
  features: Record<string, FeatureStatistics>;
}

/** The statistic in which two distributions differ. */
export type ShiftedStatistic =
  "missingRate" | "nanRate" | "values" | "lengths" | "valueCounts" | "stepCounts";

export interface FeatureDifference {
  /** "removed" is a feature that only the first dataset has, and "added" only the second. */
  kind: "removed" | "added" | "type" | "shape" | "shift";
  feature: string;
  /** One line of English, without the feature's name. */
  description: string;
  /** For a shift. */
  statistic?: ShiftedStatistic;
  /** For a shift, from 0 for equal distributions to 1 for disjoint ones. */
  distance?: number;
}

export interface CompareStatisticsOptions {
  /** The minimum distance of a reported shift: 0.05 by default. */
  threshold?: number | undefined;
}
