// A full JavaScript heap aborts the process, so a result that would fill it must be an error.
import { expect, test } from "vitest";
import { runCapped } from "../support/subprocess.js";

/** Decodes oversized and small results in turn, and returns each length or error code. */
function decodeResults({ GraphDef, AttrValue }, smallCount) {
  // Programs do not normally run with --expose-gc.
  globalThis.gc = undefined;
  const decodeNodes = (count) => GraphDef.decode(Buffer.alloc(2 * count, "\n\0")).node;
  const decodeBytes = (count) => AttrValue.ListValue.decode(Buffer.alloc(2 * count, "\x12\0")).s;
  return [decodeNodes, decodeBytes].flatMap((decode) =>
    [5e6, smallCount].map((count) => {
      try {
        return decode(count).length;
      } catch (error) {
        return error.code;
      }
    }),
  );
}

const getExpectedResults = (count) => ["OUT_OF_MEMORY", count, "OUT_OF_MEMORY", count];

test.each([
  [["--max-old-space-size=256"], 5e5],
  [["--max_old_space_size=32"], 2e4],
  [["--max-old-space-size=64", "--max-semi-space-size=128"], 1e5],
  [["--max-old-space-size=64", "--max-semi-space-size=1"], 1e5],
  [["--max-heap-size=128"], 1e5],
  [["--max-heap-size=200", "--max-semi-space-size=32"], 2e5],
])("with %j", (flags, count) => {
  const results = runCapped(decodeResults, count, { flags, megabytes: 2000 });
  expect(results).toEqual(getExpectedResults(count));
});

test.each([
  { maxOldGenerationSizeMb: 64 },
  { maxOldGenerationSizeMb: 100, maxYoungGenerationSizeMb: 384 },
])("in a Worker with %j", (resourceLimits) => {
  async function runWorker(_, { source, resourceLimits }) {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const worker = new Worker(source, { eval: true, execArgv: [], resourceLimits });
    return (await process.getBuiltinModule("node:events").once(worker, "message"))[0];
  }
  const source = `import("tensorproto").then((library) =>
    require("node:worker_threads").parentPort.postMessage((${decodeResults})(library, 1e5)))`;
  const results = runCapped(runWorker, { source, resourceLimits }, { megabytes: 2600 });
  expect(results).toEqual(getExpectedResults(1e5));
});
