import { expect, test } from "vitest";
import { runCapped } from "../support/subprocess.js";

test("a list of 50,000 directories is searched in linear time", () => {
  async function countSources({ discoverSources }, count) {
    const files = Array.from({ length: count }, (_, i) => ({
      path: `run-${i}/events.out.tfevents.1`,
      file: new Uint8Array(),
    }));
    return (await discoverSources(files)).length;
  }
  expect(runCapped(countSources, 50_000, { seconds: 30 })).toBe(50_000);
});
