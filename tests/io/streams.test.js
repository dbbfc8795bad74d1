import { once } from "node:events";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeRecordFile } from "../support/formats.js";
import { createRandomBytes } from "../support/random.js";
import { runCapped } from "../support/subprocess.js";
import { createExampleFile, range } from "../records/support.js";

const createFile = (count) =>
  join(createTemporaryDirectory([{ path: "data", file: createExampleFile(count) }]), "data");

describe("a stream is closed", () => {
  const endings = {
    "after the last record": (file) => Array.fromAsync(file.records()),
    "by a break": async (file) => {
      for await (const record of file.records()) if (record.features) break;
    },
    "by an iterator that has not started": (file) =>
      file.records()[Symbol.asyncIterator]().return(),
    "by a batch iterator that has not started": (file) => file.records().batches().return(),
    "by an aborted signal": (file) =>
      expect(Array.fromAsync(file.records({ signal: AbortSignal.abort("stop") }))).rejects.toBe(
        "stop",
      ),
    "by close": (file) => file.close(),
  };
  test.each(Object.keys(endings))("%s", async (ending) => {
    const stream = createReadStream(createFile(20_000));
    const file = await open(stream);
    expect(stream.destroyed).toBe(false);
    await endings[ending](file);
    expect(stream.destroyed).toBe(true);
  });

  test("by open, if the sample includes all of its data", async () => {
    const stream = createReadStream(createFile(1000));
    const closing = once(stream, "close");
    const file = await open(stream);
    await closing;
    expect(await Array.fromAsync(file.records())).toHaveLength(1000);
  });

  test.each([{ maxDepth: -1 }, { signal: AbortSignal.abort() }, { type: "NoSuchType" }])(
    "if open fails for %o",
    async (options) => {
      const stream = createReadStream(createFile(20_000));
      await expect(open(stream, options)).rejects.toThrow();
      expect(stream.destroyed).toBe(true);
    },
  );

  test("when its file and iterators are unreachable, and no earlier", () => {
    async function abandonStreams({ open }, path) {
      const streams = [0, 1, 2].map(() => process.getBuiltinModule("fs").createReadStream(path));
      const startPass = async (stream) => {
        const iterator = (await open(stream)).records()[Symbol.asyncIterator]();
        await iterator.next();
        return iterator;
      };
      await open(streams[0]).then(() => undefined);
      await startPass(streams[1]).then(() => undefined);
      const retained = await startPass(streams[2]);
      for (let i = 0; i < 10; i++) {
        globalThis.gc();
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
      const states = streams.map(({ destroyed }) => destroyed);
      return [states, (await Array.fromAsync({ [Symbol.asyncIterator]: () => retained })).length];
    }
    expect(runCapped(abandonStreams, createFile(20_000))).toEqual([[true, true, false], 19_999]);
  });
});

test("a pass whose stream is closed fails instead of ending", async () => {
  const stream = new PassThrough();
  stream.write(createExampleFile(1000));
  const file = await open(stream);
  async function readRecords() {
    for await (const record of file.records()) if (record.features) await file.close();
  }
  await expectRejection(readRecords(), "UNREADABLE_FILE", /stream was closed/);
});

test("raw records stay intact if the stream reuses its buffer", async () => {
  const payloads = range(40).map((i) => createRandomBytes(i + 1, 300));
  const file = await open(splitIntoChunks(encodeRecordFile(payloads), 1000));
  expect(await Array.fromAsync(file.records({ raw: true }))).toEqual(payloads);
});
