export { compareStatistics } from "./compare.js";
export { detectImageFormat } from "./image-format.js";
export { deserializeStatistics, mergeStatistics, serializeStatistics } from "./serialize.js";
export type {
  CompareStatisticsOptions,
  DatasetStatistics,
  Distribution,
  FeatureDifference,
  FeatureStatistics,
  FrequentValue,
  ImageFormat,
  ShiftedStatistic,
} from "./types.js";
