import { createRunTable, openLogDirectory } from "tensorproto";
import { getWrittenPath } from "../../support/data.js";

const { signal } = new AbortController();
const logs = await openLogDirectory(getWrittenPath("logs"));
const { runs } = logs;
const [run] = runs;
const series = await run.readScalarSeries("loss");
const selection = { tags: ["loss"], skipPreempted: true };

export const calls = {
  aggregateRuns: [[runs, { tags: ["loss"], groupPattern: /./ }]],
  createAggregateTable: [[runs, { groupBy: [] }]],
  createRunTable: [[runs, { metrics: [{ tag: "loss", statistic: "min" }], sortBy: "loss" }]],
  createWideTable: [[runs, { ...selection, byRun: true }]],
  downsampleCurve: [[series, 2]],
  logTableToCsv: [[await createRunTable(runs)]],
  readValueFiles: [[runs, selection]],
  runScalarsToParquet: [[runs, selection]],
  smoothValues: [[series.values, 0.5]],
  summarizeSeries: [[series]],
};

// A mutated source could be a valid relative path, so this call does not pass one on.
export const wrappedCalls = {
  openLogDirectory: [
    (source, options) =>
      openLogDirectory(typeof source === "string" ? getWrittenPath("logs") : source, options),
    [[{ path: "a", file: new Uint8Array(0) }], { maxDepth: 10, signal }],
  ],
  "logs.reload": [logs.reload, [{ signal }]],
  "run.listScalars": [run.listScalars, [{ ...selection, afterRevision: -1 }]],
  "run.readScalarSeries": [run.readScalarSeries, ["loss", { skipPreempted: true }]],
  "run.readSteps": [run.readSteps, ["loss", { kind: "scalar" }]],
  "run.readValue": [run.readValue, ["loss", 0]],
  "run.readValues": [run.readValues, ["loss", { kind: "scalar", indices: [0] }]],
};
