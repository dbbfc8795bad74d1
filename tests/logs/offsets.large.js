import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { runCapped } from "../support/subprocess.js";
import { createEvent, encodeLog, LOG_NAME } from "./support.js";

const encodeImage = (step, encodedImageString) =>
  encodeLog([createEvent(step, { tag: "image", image: { encodedImageString } })]);

test("a value past 4 GiB is found, in little memory", async () => {
  const directory = createTemporaryDirectory();
  const record = await encodeImage(0, new Uint8Array(8 << 20));
  for (let i = 0; i < 520; i++) appendFileSync(join(directory, LOG_NAME), record);
  appendFileSync(join(directory, LOG_NAME), await encodeImage(1, Uint8Array.of(7)));

  async function readLastImage({ openLogDirectory }, path) {
    const { runs } = await openLogDirectory(path);
    const { images } = await runs[0].readValue("image", 1);
    return [runs[0].series[0].pointCount, [...images[0]], process.memoryUsage.rss() < 200e6];
  }
  expect(runCapped(readLastImage, directory)).toEqual([521, [7], true]);
});
