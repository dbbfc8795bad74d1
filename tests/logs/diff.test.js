import { join } from "node:path";
import { createSummaryWriter, diffLogDirectories, formatDiff, openLogDirectory } from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";

async function writeLogs(runs) {
  const directory = createTemporaryDirectory();
  for (const [name, write] of Object.entries(runs)) {
    const writer = await createSummaryWriter(join(directory, name));
    write(writer);
    await writer.close();
  }
  return openLogDirectory(directory);
}

const addLoss = (writer, points) => {
  for (const [step, value] of points) writer.addScalar("loss", value, step);
};
const diffLogs = (a, b, options) => Array.fromAsync(diffLogDirectories(a, b, options));

test("runs, hyperparameters, steps, scalars and other values differ", async () => {
  const writeRun = (lr, points, note) => (writer) => {
    writer.addHparams({ lr, optimizer: "adam" });
    addLoss(writer, points);
    writer.addText("notes", note, 7);
  };
  const a = await writeLogs({
    train: writeRun(
      0.5,
      [
        [0, 4],
        [10, 2],
        [20, 1],
      ],
      "first",
    ),
    test: (writer) => addLoss(writer, [[0, 1]]),
  });
  const b = await writeLogs({
    train: writeRun(
      0.25,
      [
        [0, 4],
        [20, 1.5],
      ],
      "second",
    ),
  });
  const differences = await diffLogs(a, b);
  expect(formatDiff(differences)).toBe(`- runs["test"]: 1 tag
~ runs["train"].hparams["lr"]: 0.5 -> 0.25
~ runs["train"].scalar["loss"].steps: 3 steps from 0 to 20 -> 2 steps from 0 to 20
~ runs["train"].scalar["loss"]: 1 of 2 values differs, largest error 0.5 at [20]: 1 -> 1.5
~ runs["train"].text["notes"]: text at step 7 -> text at step 7 with other content
`);
  expect((await differences[3].readTensors()).steps).toEqual(BigInt64Array.of(0n, 20n));
});

test("names of single runs, wall times and preempted points do not count", async () => {
  const a = await writeLogs({
    first: (writer) =>
      addLoss(writer, [
        [0, 1],
        [1, 9],
        [1, 2],
      ]),
  });
  const b = await writeLogs({
    second: (writer) =>
      addLoss(writer, [
        [0, 1],
        [1, 2.25],
      ]),
  });
  expect(await diffLogs(a, b)).toMatchObject([{ path: 'scalar["loss"]', count: 1 }]);
  expect(await diffLogs(a, b, { absoluteTolerance: 0.25 })).toEqual([]);
});
