import { join } from "node:path";
import { createSummaryWriter } from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryPath, startPython } from "./python.js";

const callPython = startPython(new URL("summary-writer.py", import.meta.url));

test("TensorBoard shows each kind of summary", async () => {
  const directory = createTemporaryPath();
  const writer = await createSummaryWriter(join(directory, "run"));
  const options = { wallTime: 100 };
  writer.addHparams({ lr: 0.125, optimizer: "adam", augment: true });
  writer.addScalar("loss", 0.5, 0, options);
  writer.addScalar("loss", 0, 1, options);
  writer.addHistogram("weights", [0, 0.5, 2], 3, { ...options, bins: 2 });
  writer.addImage("image", { shape: [1, 2, 3], data: Uint8Array.of(1, 2, 3, 4, 5, 6) }, 4);
  writer.addText("notes", "**bold**", 5, options);
  await writer.close();
  expect(await callPython("query_plugins", directory, "run")).toMatchObject({
    scalars: [
      [100, 0, 0.5],
      [100, 1, 0],
    ],
    histograms: [
      [
        100,
        3,
        [
          [0, 1, 2],
          [1, 2, 1],
        ],
      ],
    ],
    text: [{ step: 5, text: "<p><strong>bold</strong></p>" }],
    pixels: [
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
    ],
    hparams: [
      {
        hparams: { lr: 0.125, optimizer: "adam", augment: true },
        metricValues: [{ name: { tag: "loss" }, value: 0, trainingStep: 1 }],
      },
    ],
  });
});
