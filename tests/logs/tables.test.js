// Comparing, aligning and aggregating runs.
import { parquetReadObjects } from "hyparquet";
import {
  aggregateRuns,
  createAggregateTable,
  createRunTable,
  createWideTable,
  downsampleCurve,
  logTableToCsv,
  runScalarsToParquet,
  smoothValues,
} from "tensorproto";
import { expect, test } from "vitest";
import { decodeChunks } from "../support/chunks.js";
import { createHparamsEvent, createScalarEvents, openRuns } from "./support.js";

/** `values` are those of the steps 0, 1 and so on. */
const createCurve = (tag, ...values) => createScalarEvents(tag, [...values.entries()]);
const toCsvLines = async (table) =>
  (await decodeChunks(logTableToCsv(await table))).trimEnd().split("\n");

const runs = await openRuns({
  a: [createHparamsEvent({ lr: 0.5, loss: "l2" }), ...createCurve("loss", 3, 0.1, 2)],
  // The restart at step 1 preempts the lowest value.
  b: [
    createHparamsEvent({ lr: 0.25 }),
    ...createCurve("loss", 4, 0, 9),
    ...createScalarEvents("loss", [[1, 1]]),
    ...createCurve("=accuracy", 0.5),
  ],
  c: createCurve("loss", 5, NaN),
});

test("the run table has the hyperparameters and last values", async () => {
  expect(await toCsvLines(createRunTable(runs))).toEqual([
    "run,step,loss_2,lr,loss,'=accuracy",
    "a,2,l2,0.5,2,",
    "b,1,,0.25,1,0.5",
    "c,1,,,nan,",
  ]);
});

test("best values ignore preempted points and NaN", async () => {
  const metrics = ["min", "max"].map((statistic) => ({ tag: "loss", statistic }));
  expect(await toCsvLines(createRunTable(runs.slice(1), { metrics }))).toEqual([
    "run,step,lr,min(loss),argmin(loss),max(loss),argmax(loss)",
    "b,1,0.25,1,1,4,0",
    "c,1,,5,0,5,0",
  ]);
});

test.for([
  [{ sortBy: "lr" }, "bac"],
  [{ sortBy: "lr", descending: true }, "abc"],
  [{ sortBy: "loss" }, "bac"],
  [{ sortBy: "loss_2" }, "abc"],
  [{ sortBy: "loss", descending: true, metrics: [{ tag: "loss", statistic: "min" }] }, "cba"],
  [{ sortBy: "=accuracy", metrics: [{ tag: "=accuracy", statistic: "max" }] }, "bac"],
  [{ descending: true }, "cba"],
])("sorts by %o, with missing values last", async ([options, expected]) => {
  const { rows } = await createRunTable(runs, options);
  expect(rows.map(([name]) => name).join("")).toBe(expected);
});

test("an unknown column, hyperparameter or run is an error", async () => {
  await expect(createRunTable(runs, { sortBy: "stpe" })).rejects.toThrow("did you mean step?");
  await expect(aggregateRuns(runs, { groupBy: ["los"] })).rejects.toThrow("did you mean loss?");
  await expect(aggregateRuns(runs, { groupPattern: /x/ })).rejects.toThrow("no run name matches");
});

test("the wide table gives preempted points rows of their own", async () => {
  expect(await toCsvLines(createWideTable([runs[1]]))).toEqual([
    "run,step,loss,'=accuracy,preempted",
    "b,0,4,0.5,false",
    "b,1,0,,true",
    "b,1,1,,false",
    "b,2,9,,true",
  ]);
  const options = { tags: ["loss"], byRun: true, skipPreempted: true };
  expect(await toCsvLines(createWideTable(runs, options))).toEqual([
    "tag,step,a,b,c",
    "loss,0,3,4,5",
    "loss,1,0.1,1,nan",
    "loss,2,2,,",
  ]);
});

test("aggregates have the mean and sample deviation of the runs that have each step", async () => {
  const seeds = await openRuns({
    seed1: createCurve("loss", 1, 2, 3),
    seed2: [...createCurve("loss", 3, 99), ...createScalarEvents("loss", [[1, 2]])],
    seed3: createScalarEvents("loss", [
      [0, 5],
      [7, 1],
    ]),
  });
  expect(await toCsvLines(createAggregateTable(seeds))).toEqual([
    "group,tag,step,count,mean,std,min,max",
    "seed*,loss,0,3,3,2,1,5",
    "seed*,loss,1,2,2,0,2,2",
    "seed*,loss,2,1,3,,3,3",
    "seed*,loss,7,1,1,,1,1",
  ]);
});

test.for([
  [{ x: {}, y: {} }, {}, { "*": ["x", "y"] }],
  [
    { "adam/seed_1": {}, "adam/seed_2": {}, "sgd/seed_1": {} },
    {},
    { "adam/seed_*": ["adam/seed_1", "adam/seed_2"], "sgd/seed_*": ["sgd/seed_1"] },
  ],
  [
    { "x/train": {}, "x/validation": {}, "y/train": {} },
    {},
    { "*/train": ["x/train", "y/train"], "*/validation": ["x/validation"] },
  ],
  [
    { x: { lr: 1, seed: 1, size: 8 }, y: { lr: 1, seed: 2, size: 8 }, z: { lr: 2, size: 8 } },
    {},
    { "lr=1": ["x", "y"], "lr=2": ["z"] },
  ],
  [
    { x: { lr: 1, size: 8 }, y: { lr: 2, size: 8 } },
    { groupBy: ["size"] },
    { "size=8": ["x", "y"] },
  ],
  [
    { "x/loss_a": {}, "x/loss_b": {}, "y/loss_a": {}, "x/loss/c": {}, "loss_sweep/z": {} },
    {},
    {
      "*": ["loss_sweep/z"],
      "*/loss_a": ["x/loss_a", "y/loss_a"],
      "*/loss_b": ["x/loss_b"],
      "*/loss/c": ["x/loss/c"],
    },
  ],
  [{ a1: {}, a2: {}, b1: {}, c: {} }, { groupPattern: /(.)\d/g }, { a: ["a1", "a2"], b: ["b1"] }],
])("groups the runs %j with %o", async ([hparamsByRun, options, expected]) => {
  const entries = Object.entries(hparamsByRun).map(([name, hparams]) => [
    name,
    [createHparamsEvent(hparams), ...createCurve("loss", 1)],
  ]);
  const aggregates = await aggregateRuns(await openRuns(Object.fromEntries(entries)), options);
  expect(Object.fromEntries(aggregates.map(({ group, runNames }) => [group, runNames]))).toEqual(
    expected,
  );
});

test("a downsampled curve keeps its ends and extremes", () => {
  const values = Float64Array.of(2, 9, 1, 3, NaN, 4, 0, 8, 7, 99, 5);
  const steps = BigInt64Array.from(values.keys(), BigInt);
  const preempted = Uint8Array.from(values, (value) => value === 99);
  const points = downsampleCurve({ steps, values, preempted }, 2);
  expect(points.map(([step]) => step)).toEqual([0, 1, 2, 6, 7, 10]);
  expect(points.map(([, value]) => value)).toEqual([2, 9, 1, 0, 8, 5]);
});

test("Parquet has every point", async () => {
  const file = await new Blob(await Array.fromAsync(runScalarsToParquet(runs))).arrayBuffer();
  const rows = await parquetReadObjects({ file });
  expect(rows).toHaveLength(10);
  expect(rows[4]).toEqual({
    tag: "loss",
    step: 1n,
    wall_time: 1001,
    value: 0,
    run: "b",
    preempted: true,
  });
});

test("smoothValues is TensorBoard's debiased moving average, and skips values that are not finite", () => {
  const values = [4, NaN, 1, -Infinity, 2, 8];
  let [sum, count] = [0, 0];
  const expected = values.map((value) => {
    if (!Number.isFinite(value)) return value;
    sum = 0.6 * sum + 0.4 * value;
    return expect.closeTo(sum / (1 - 0.6 ** ++count), 12);
  });
  expect([...smoothValues(values, 0.6)]).toEqual(expected);
  expect([...smoothValues(values, 0)]).toEqual(values);
  expect([...smoothValues([0.1, 0.1, 0.1], 0.9)]).toEqual([0.1, 0.1, 0.1]);
  expect(() => smoothValues(values, 1.5)).toThrow("a smoothing weight from 0 to 1");
});
