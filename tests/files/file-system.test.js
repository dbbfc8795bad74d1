import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { open } from "tensorproto";
import { expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { computeFileDigests } from "../support/digest.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeExample, encodeRecordFile } from "../support/formats.js";

const bytes = readFileSync(getWrittenPath("image-tensor.pb"));

test("reports a file that is missing or was deleted", async () => {
  const directory = createTemporaryDirectory([
    { path: "r", file: encodeRecordFile([encodeExample(1)]) },
  ]);
  await expectRejection(open(join(directory, "nothing")), "UNREADABLE_FILE", /no file.*nothing"/);
  await expectRejection(open(join(directory, "a\0b")), "UNREADABLE_FILE", /cannot read/);
  const file = await open(join(directory, "r"));
  rmSync(join(directory, "r"));
  const error = await expectRejection(
    Array.fromAsync(file.records()),
    "UNREADABLE_FILE",
    /no such file/,
  );
  expect(error.cause.code).toBe("ENOENT");
});

test("rejects an oversized message file without reading it", async () => {
  const huge = join(createTemporaryDirectory([{ path: "huge.pb", file: bytes }]), "huge.pb");
  truncateSync(huge, 5e9);
  await expectRejection(open(huge), "LIMIT_EXCEEDED", /5000000000/);
});

test.runIf(existsSync("/proc/self/fd"))(
  "leaks no file descriptor, even for an abandoned iterator",
  async () => {
    const countOpenFiles = () => readdirSync("/proc/self/fd").length;
    await open(getWrittenPath("examples-zlib.tfrecord"));
    const before = countOpenFiles();
    for (let i = 0; i < 20; i++) {
      const file = await open(getWrittenPath("examples-zlib.tfrecord"));
      await file.records()[Symbol.asyncIterator]().next();
      await computeFileDigests(await open(getWrittenPath("sliced")));
    }
    expect(countOpenFiles()).toBe(before);
  },
);
