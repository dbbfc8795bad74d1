// Finding runs, and reading their scalars and hyperparameters.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { Event, open, openLogDirectory, readScalars, writeRecords } from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import {
  createEvent,
  createHparamsEvent,
  createScalarEvents,
  createTensorValue,
  encodeLog,
  encodeRuns,
  LOG_NAME,
  openRun,
  openRuns,
  readSteps,
} from "./support.js";

const lossEvents = createScalarEvents("loss", [[0, 1]]);
const createScalar = (value, dtype = "float32") => ({ dtype, shape: [], data: [value] });
const getNames = ({ runs }) => runs.map(({ name }) => name);

function createHandle(name, children) {
  if (children instanceof Uint8Array) {
    return { kind: "file", name, getFile: async () => new File([children], name) };
  }
  async function* values() {
    for (const entry of Object.entries(children)) yield createHandle(...entry);
  }
  return { kind: "directory", name, values };
}

test("run names are relative to the directory that an input element selected", async () => {
  const entries = await encodeRuns({ "a/train": lossEvents, "a/validation": lossEvents });
  const files = entries.map(({ path, file }) =>
    Object.assign(new File([file], LOG_NAME), { webkitRelativePath: `logs/${path}` }),
  );
  const logs = await openLogDirectory(files.slice(0, 1));
  expect(logs.runs.map(({ name }) => name)).toEqual(["a/train"]);
  await logs.reload({ source: files });
  expect(logs.runs.map(({ name }) => name)).toEqual(["a/train", "a/validation"]);
});

test("the runs of a list of { path, file } are named by their paths, however many there are", async () => {
  const files = await encodeRuns({
    "sweep/a/train": lossEvents,
    "sweep/a/test": lossEvents,
    b: [],
  });
  const logs = await openLogDirectory(files.slice(0, 1));
  expect(getNames(logs)).toEqual(["sweep/a/train"]);
  await logs.reload({ source: new Set(files.slice(0, 2)) });
  expect(getNames(logs)).toEqual(["sweep/a/test", "sweep/a/train"]);
  await logs.reload({ source: files.values() });
  expect(getNames(logs)).toEqual(["b", "sweep/a/test", "sweep/a/train"]);
});

test("a Blob gives the same points and corruptions as its bytes, across the chunks that are read ahead", async () => {
  const events = [10, 700_000, 500_000, 2_500_000, 10, 1_048_000, 10].flatMap((size, step) => [
    createEvent(step, { tag: "image", image: { encodedImageString: new Uint8Array(size) } }),
    ...createScalarEvents("loss", [[step, size]]),
  ]);
  const bytes = (await encodeLog(events)).slice(0, -1);
  bytes[1_100_000] ^= 1;
  const readLog = async (source) => {
    const { runs, corruptions } = await openLogDirectory(source);
    const ranges = corruptions.map(({ offset, size }) => [offset, size]);
    return { steps: await readSteps(runs[0]), series: runs[0].series, ranges };
  };
  const expected = await readLog(bytes);
  expect([expected.steps, expected.ranges.length]).toEqual([[0, 1, 2, 3, 4, 5], 2]);
  expect(await readLog(new Blob([bytes]))).toEqual(expected);
});

test("a run is a directory with an event file, on disk and in a list of files", async () => {
  const names = [".", "a", "a/train", "a-b", "lr0.01", "lr0.1", "run2", "run10"];
  const junk = ["a/hparams.yaml", `a/._${LOG_NAME}`, `profile/${LOG_NAME}.profile-empty`];
  const files = [
    ...(await encodeRuns(Object.fromEntries(names.toReversed().map((name) => [name, lossEvents])))),
    ...junk.map((path) => ({ path, file: Buffer.from("not a log") })),
  ];
  const blobs = files.map(({ path, file }) => ({ path, file: new Blob([file]) }));
  for (const source of [createTemporaryDirectory(files), blobs]) {
    const logs = await openLogDirectory(source);
    expect([getNames(logs), logs.corruptions]).toEqual([names, []]);
    expect(await readSteps(logs.runs[2])).toEqual([0]);
  }
});

test("a directory handle is listed again by reload", async () => {
  const tree = { train: { [LOG_NAME]: await encodeLog(lossEvents) } };
  const logs = await openLogDirectory(createHandle("logs", tree));
  tree.validation = { ...tree.train };
  tree.train[LOG_NAME] = await encodeLog([...lossEvents, ...createScalarEvents("loss", [[1, 1]])]);
  expect([await logs.reload(), await logs.reload()]).toEqual([true, false]);
  expect(getNames(logs)).toEqual(["train", "validation"]);
  expect(await readSteps(logs.runs[0])).toEqual([0, 1]);
});

test("links are followed, except in a cycle, and one that fails is reported", async () => {
  const directory = createTemporaryDirectory(await encodeRuns({ version_0: lossEvents }));
  symlinkSync("version_0", join(directory, "latest"));
  symlinkSync("..", join(directory, "version_0/parent"));
  symlinkSync("loop", join(directory, "loop"));
  const logs = await openLogDirectory(directory);
  expect(getNames(logs)).toEqual(["latest", "version_0"]);
  expect(logs.corruptions).toMatchObject([{ error: { code: "UNREADABLE_FILE" } }]);
});

test("an empty directory has no runs, and a missing one is an error", async () => {
  const directory = createTemporaryDirectory();
  expect((await openLogDirectory(directory)).runs).toEqual([]);
  await expect(openLogDirectory(join(directory, "none"))).rejects.toMatchObject({
    code: "UNREADABLE_FILE",
  });
});

test("a plugin is remembered for the run, and a rank-0 tensor without one is no scalar", async () => {
  const createLog = (step, plugin) =>
    encodeLog([
      createEvent(step, createTensorValue("loss", plugin, createScalar(step))),
      createEvent(step, createTensorValue("plain", undefined, createScalar(step))),
    ]);
  const { runs } = await openLogDirectory([
    { path: "a/events.out.tfevents.2", file: await createLog(1) },
    { path: "a/events.out.tfevents.1", file: await createLog(0, "scalars") },
    { path: "b/events.out.tfevents.1", file: await createLog(0) },
  ]);
  expect(runs[0].series).toEqual([
    { tag: "loss", kind: "scalar", plugin: "scalars", pointCount: 2 },
    { tag: "plain", kind: "tensor", plugin: "", pointCount: 2 },
  ]);
  expect(await readSteps(runs[0])).toEqual([0, 1]);
  await expect(runs[1].readScalarSeries("loss")).rejects.toMatchObject({ code: "WRONG_TYPE" });
  await expect(runs[0].readScalarSeries("los")).rejects.toThrow("did you mean loss?");
});

test("a point is preempted if a later one has the same or an earlier step", async () => {
  const steps = [-(2n ** 40n), 0n, 1n, 2n ** 31n, 2n ** 60n, 1n, 2n ** 31n, 2n ** 32n, 2n ** 32n];
  const run = await openRun(
    createScalarEvents(
      "loss",
      steps.map((step, index) => [step, index]),
    ),
  );
  expect(await run.readScalarSeries("loss")).toEqual({
    steps: BigInt64Array.from(steps),
    wallTimes: Float64Array.from(steps, (step) => 1000 + Number(step)),
    values: Float64Array.from(steps.keys()),
    preempted: Uint8Array.of(0, 0, 1, 1, 1, 0, 0, 1, 0),
    dtype: "float32",
  });
  const { values } = await run.readScalarSeries("loss", { skipPreempted: true });
  expect([...values]).toEqual([0, 1, 5, 6, 8]);
});

test("the index has the scalars that readScalars gives, in every encoding", async () => {
  const createValue = [
    (tag, simpleValue) => ({ tag, simpleValue }),
    (nodeName, simpleValue) => ({ nodeName, simpleValue }),
    (tag, value) => createTensorValue(tag, "scalars", createScalar(value)),
    (tag, value) => createTensorValue(tag, undefined, createScalar(value)),
    (tag, value) => createTensorValue(tag, "other", createScalar(value)),
    (tag, value) => createTensorValue(tag, "scalars", createScalar(value, "float64")),
    (tag, value) => createTensorValue(tag, "scalars", { data: Float32Array.of(value) }),
    (tag, value) => ({ tag, tensor: { dtype: "DT_FLOAT", floatVal: [value] } }),
    (tag) => ({ tag, metadata: { dataClass: 1 }, tensor: { dtype: "DT_INT32", intVal: [7] } }),
    (tag) => ({ tag, image: { width: 1 } }),
  ];
  const value = fc
    .tuple(fc.constantFrom(...createValue), fc.constantFrom("a", "b", "é/long tag"), fc.float())
    .map(([create, ...args]) => create(...args));
  const event = fc
    .tuple(fc.nat(300), fc.array(value, { maxLength: 3 }))
    .map(([step, values]) => createEvent(step, ...values));
  const toRow = ({ tag, step, wallTime, value }) => [tag, step, wallTime, value];
  const property = fc.asyncProperty(fc.array(event, { size: "medium" }), async (events) => {
    // The repetition lets the scanner predict values.
    const bytes = await encodeLog([...events, ...events]);
    const { runs, corruptions } = await openLogDirectory(bytes);
    const file = await open(bytes, { type: Event, name: LOG_NAME });
    const expected = await Array.fromAsync(readScalars(file.records()), toRow);
    expect([Array.from(runs[0].listScalars(), toRow), corruptions]).toEqual([expected, []]);
  });
  await fc.assert(property, { seed: 14, numRuns: 60 });
});

test("no point is sampled, and no tag reads the files again", async () => {
  const steps = Array.from({ length: 12_000 }, (_, step) => step);
  const [first, second] = ["a", "b"].map((prefix) => prefix.repeat(50));
  const events = steps.map((step) =>
    createEvent(step, { tag: first, simpleValue: step }, { tag: second, simpleValue: 0 }),
  );
  const directory = createTemporaryDirectory(await encodeRuns({ run: events }));
  const progress = [];
  const { runs } = await openLogDirectory(directory, { onProgress: (item) => progress.push(item) });
  rmSync(join(directory, "run"), { recursive: true });
  expect([...(await runs[0].readScalarSeries(first)).values]).toEqual(steps);
  expect(await readSteps(runs[0], second)).toEqual(steps);
  expect(progress.length).toBeGreaterThan(1);
  expect(progress.at(-1).bytesRead).toBe(progress[0].totalBytes);
});

test("an aborted signal rejects with its reason", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort("stop") };
  await expect(openLogDirectory(await encodeLog(lossEvents), options)).rejects.toBe("stop");
});

test.for(["gzip", "zlib", "stream"])("reads one file as %s", async (form) => {
  const options = { type: Event, compression: form === "stream" ? undefined : form };
  const stream = writeRecords(lossEvents, options);
  const logs = await openLogDirectory(
    form === "stream" ? stream : await new Response(stream).blob(),
  );
  await logs.reload();
  expect([getNames(logs), await readSteps(logs.runs[0])]).toEqual([["."], [0]]);
});

test("hyperparameters keep their types, and the first value of each", async () => {
  const hparams = { lr: 0.125, zero: 0, optimizer: "adam", shuffle: false, ["__proto__"]: "x" };
  const runs = await openRuns({
    trial: [createHparamsEvent(hparams), createHparamsEvent({ lr: 1 })],
    "trial/fold/validation": lossEvents,
    untuned: lossEvents,
  });
  expect(Object.entries(runs[0].hparams).sort()).toEqual(Object.entries(hparams).sort());
  expect(runs.map(({ tags }) => tags)).toEqual([[], ["loss"], ["loss"]]);
  expect([runs[1].hparams, runs[1].effectiveHparams.lr]).toEqual([{}, 0.125]);
  expect(runs[2].effectiveHparams).toEqual({});
});
