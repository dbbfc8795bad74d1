// Reads the weights and profiles that NumPy, safetensors and TensorFlow write.
import { readFileSync } from "node:fs";
import { open, summarizeOps, toChromeTrace } from "tensorproto";
import { expect, test } from "vitest";
import { toHex } from "../support/data.js";
import { readVariables } from "../support/weights.js";
import { createTemporaryPath, startPython } from "./python.js";

const callPython = startPython(new URL("models.py", import.meta.url));

const listEvents = (profile) =>
  JSON.parse(toChromeTrace(profile)).traceEvents.filter(({ ph }) => ph === "X");
const sortRows = (rows) => rows.map((row) => JSON.stringify(row)).sort();

test("safetensors and .npz files have NumPy's bytes", async () => {
  const prefix = createTemporaryPath("arrays");
  const expected = await callPython("write_arrays", prefix);
  for (const suffix of [".safetensors", ".npz", "-compressed.npz"]) {
    const tensors = await readVariables(await open(prefix + suffix), { bits: true });
    const actual = Object.entries(tensors).map(([name, { dtype, shape, data, bits }]) => [
      name,
      { dtype, shape, hex: toHex(bits ?? data) },
    ]);
    expect(Object.fromEntries(actual), suffix).toEqual(expected);
  }
});

test("step stats have the events of TensorFlow's timeline", async () => {
  const path = createTemporaryPath("run.pb");
  const expected = await callPython("write_run_metadata", path);
  const describeEvent = ({ name, cat, ts, dur, args }) => [name, cat, ts, dur, args];
  const actual = listEvents((await open(path)).message);
  expect(sortRows(actual.map(describeEvent))).toEqual(sortRows(expected.map(describeEvent)));
});

test("a profile has every event, and its ops", async () => {
  const { path, times } = await callPython("write_profile", createTemporaryPath("profile"));
  const bytes = readFileSync(path);
  const actual = listEvents(bytes).map(({ ts, dur }) => [
    Math.round(ts * 1e6),
    Math.round(dur * 1e6),
  ]);
  expect(sortRows(actual)).toEqual(sortRows(times));
  expect(summarizeOps(bytes)).toContainEqual(
    expect.objectContaining({ name: "product", op: "MatMul", count: 3 }),
  );
});
