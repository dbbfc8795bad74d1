export { selectTensors } from "./select.js";
export {
  readTensorStatistics,
  type StatisticsOptions,
  tensorStatistics,
  type TensorStatistics,
  type ValueStatistics,
} from "./statistics.js";
export type * from "./entry.js";
export { decodeTensor } from "./decode.js";
export { type Dtype, dtypes, type NumberDtype, type SmallFloatDtype } from "./dtypes.js";
export { encodeTensor, toTensorProto } from "./encode.js";
export { StringList } from "./string-list.js";
export type {
  BitsTensor,
  DecodeTensorOptions,
  EncodeTensorOptions,
  NestedArray,
  Tensor,
  TensorInit,
  TensorValues,
} from "./types.js";
