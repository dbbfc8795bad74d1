// Files that are corrupt, truncated or still being written.
import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Event, Example, openLogDirectory, toExample, writeRecords } from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { concatBytes } from "../support/wire.js";
import { createEvent, createScalarEvents, encodeLog, LOG_NAME, readSteps } from "./support.js";

const encodeSteps = (...steps) =>
  encodeLog(
    createScalarEvents(
      "loss",
      steps.map((step) => [step, 0.5]),
    ),
  );
const RECORD_BYTES = (await encodeSteps(1)).length;

async function openLog(file) {
  const directory = createTemporaryDirectory([{ path: LOG_NAME, file }]);
  return { directory, path: join(directory, LOG_NAME), logs: await openLogDirectory(directory) };
}

test("a corrupt byte anywhere costs only its own record", async () => {
  const intact = await encodeSteps(1, 2, 3);
  for (let offset = 0; offset < intact.length; offset++) {
    const { runs, corruptions } = await openLogDirectory(intact.with(offset, ~intact[offset]));
    const record = Math.floor(offset / RECORD_BYTES);
    expect(await readSteps(runs[0])).toEqual([1, 2, 3].toSpliced(record, 1));
    expect(corruptions).toMatchObject([
      {
        offset: record * RECORD_BYTES,
        size: RECORD_BYTES,
        error: { code: "CORRUPT_FILE", record },
      },
    ]);
  }
});

test("an invalid value costs only itself, and an invalid event only its record", async () => {
  const metadata = { pluginData: { pluginName: "scalars" } };
  const invalidValue = { tag: "bad", metadata, tensor: { dtype: "DT_FLOAT", floatVal: [1, 2] } };
  const encodeEvent = (step, ...values) =>
    Event.encode(createEvent(step, ...values, { tag: "loss", simpleValue: 1 }));
  const records = [encodeEvent(1, invalidValue), encodeEvent(2), encodeEvent(3).subarray(0, -1)];
  const { runs, corruptions } = await openLogDirectory(writeRecords([...records, encodeEvent(4)]));
  expect(await readSteps(runs[0])).toEqual([1, 2, 4]);
  expect(corruptions.map(({ error }) => error.message)).toEqual([
    expect.stringContaining('record 0: "bad" at step 1: '),
    expect.stringContaining("record 2: a field overruns"),
  ]);
});

test("a file of other records is one corruption", async () => {
  const file = await encodeLog(Array(600).fill(toExample({ id: [1n] })), { type: Example });
  const { logs, path } = await openLog(file);
  expect(logs.corruptions).toMatchObject([
    { file: path, offset: 0, size: file.length, error: { code: "WRONG_TYPE", file: path } },
  ]);
});

test("a record above the size limit, and a truncated gzip file, are reported", async () => {
  const limited = await openLogDirectory(await encodeSteps(1), { maxMessageBytes: 8 });
  expect(limited.corruptions).toMatchObject([{ error: { code: "LIMIT_EXCEEDED" } }]);
  const gzip = await encodeLog(createScalarEvents("loss", [[1, 1]]), { compression: "gzip" });
  const { runs, corruptions } = await openLogDirectory(gzip.subarray(0, -4));
  expect(await readSteps(runs[0])).toEqual([1]);
  expect(corruptions).toMatchObject([{ error: { code: "TRUNCATED" } }]);
});

test("a log that grows byte by byte gives each point once", async () => {
  const bytes = await encodeSteps(1, 2, 3);
  const { logs, path } = await openLog(new Uint8Array(0));
  const listedSteps = [];
  for (let size = 1; size <= bytes.length; size++) {
    appendFileSync(path, bytes.subarray(size - 1, size));
    const afterRevision = logs.revision;
    const isComplete = size % RECORD_BYTES === 0;
    expect(await logs.reload()).toBe(isComplete);
    expect(logs.corruptions.map(({ error }) => error.code)).toEqual(
      isComplete ? [] : ["TRUNCATED"],
    );
    listedSteps.push(...logs.runs[0].listScalars({ afterRevision }).map(({ step }) => step));
  }
  expect(listedSteps).toEqual([1n, 2n, 3n]);
});

test("records that follow an abandoned one are read", async () => {
  const { logs, path } = await openLog((await encodeSteps(1, 2)).subarray(0, -9));
  appendFileSync(path, await encodeSteps(3, 4));
  await logs.reload();
  expect(await readSteps(logs.runs[0])).toEqual([1, 3, 4]);
  expect(logs.corruptions).toMatchObject([{ offset: RECORD_BYTES, size: RECORD_BYTES - 9 }]);
});

test("reload reads only what was appended, and finds new files and runs", async () => {
  const { logs, path, directory } = await openLog(await encodeSteps(1, 2));
  const [run] = logs.runs;
  writeFileSync(join(directory, "events.out.tfevents.2"), await encodeSteps(3));
  mkdirSync(join(directory, "new"));
  writeFileSync(join(directory, "new", LOG_NAME), await encodeSteps(9));
  expect(await Promise.all([logs.reload(), logs.reload()])).toEqual([true, false]);
  expect(logs.runs.map(({ name }) => name)).toEqual([".", "new"]);

  appendFileSync(path, await encodeSteps(4));
  let progress;
  await logs.reload({ onProgress: (item) => (progress = item) });
  expect(progress).toEqual({ bytesRead: RECORD_BYTES, totalBytes: RECORD_BYTES });
  expect(await readSteps(run)).toEqual([1, 2, 4, 3]);
  expect(await run.readScalarSeries("loss")).toEqual(
    await (await openLogDirectory(directory)).runs[0].readScalarSeries("loss"),
  );
});

test("reload follows a file that is replaced by a longer copy, rewritten or deleted", async () => {
  const { logs, path, directory } = await openLog(await encodeSteps(1));
  const [run] = logs.runs;
  writeFileSync(join(directory, "copy"), concatBytes(await encodeSteps(1), await encodeSteps(2)));
  renameSync(join(directory, "copy"), path);
  await logs.reload();
  expect(Array.from(run.listScalars({ afterRevision: 0 }), ({ step }) => step)).toEqual([2n]);
  for (const steps of [[5, 6, 7], [8]]) {
    writeFileSync(path, await encodeSteps(...steps));
    await logs.reload();
    expect(await readSteps(run)).toEqual(steps);
  }
  rmSync(path);
  expect([await logs.reload(), logs.runs]).toEqual([true, []]);
});

test("reload takes a new list of files", async () => {
  const createList = async (...steps) => [new File([await encodeSteps(...steps)], LOG_NAME)];
  const logs = await openLogDirectory(await createList(1));
  expect(await logs.reload({ source: await createList(1, 2) })).toBe(true);
  expect(await readSteps(logs.runs[0])).toEqual([1, 2]);
});
