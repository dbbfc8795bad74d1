export { type ComparedElement, compareTensors, type TensorComparison } from "./compare-tensors.js";
export type { ErrorMap, TensorPlane } from "./error-map.js";
export {
  type ComparedTensors,
  diff,
  type Difference,
  type DifferenceNames,
  type DiffOptions,
  type FieldDifference,
  type ValuesDifference,
} from "./diff.js";
export { formatDiff } from "./format-diff.js";
export { listUnknownFields } from "./unknown-fields.js";
