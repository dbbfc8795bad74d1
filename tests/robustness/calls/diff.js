import { compareTensors, open, openLogDirectory } from "tensorproto";
import { getWrittenPath } from "../../support/data.js";

const { signal } = new AbortController();
const logs = await openLogDirectory(getWrittenPath("logs"));
const a = { dtype: "float32", shape: [1, 2], data: Float32Array.of(1, 2) };
const b = { dtype: "int64", shape: [1, 2], data: BigInt64Array.of(1n, 3n) };
const comparison = compareTensors(a, b);

export const calls = {
  compareTensors: [[a, b, { absoluteTolerance: 1, signal }]],
  diffLogDirectories: [[logs, logs, { relativeTolerance: 1, signal }]],
  listWeights: [[await open(getWrittenPath("sliced/ckpt")), { signal }]],
};

export const wrappedCalls = {
  "comparison.getElement": [comparison.getElement, [1]],
  "comparison.listIndices": [comparison.listIndices, [0, 2]],
  "comparison.listLargest": [comparison.listLargest, [1, "relativeError"]],
  "comparison.mapErrors": [comparison.mapErrors, [{ rows: 0, columns: 1, indexes: [0, 0] }, 2]],
};
