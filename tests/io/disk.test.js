import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { open } from "tensorproto";
import { describe, expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import {
  encodeCheckpoint,
  encodeExample,
  encodeRecordFile,
  frameRecord,
} from "../support/formats.js";
import { projectDirectory, runCapped } from "../support/subprocess.js";
import { createExampleFile, getId, range } from "../records/support.js";

const createFile = (file) => join(createTemporaryDirectory([{ path: "data", file }]), "data");
const variables = encodeCheckpoint([["w", { shape: [], data: Float32Array.of(2) }]]);

test("2,000 parallel reads succeed with a limit of 48 descriptors", () => {
  const source = `
    import { open } from "tensorproto";
    const [checkpoint, records] = await Promise.all(process.argv.slice(1).map((path) => open(path)));
    const [entry] = await Array.fromAsync(checkpoint.tensors());
    const readValue = async () => (await entry.read()).data[0];
    const countRecords = async () => (await Array.fromAsync(records.records())).length;
    const results = [readValue, countRecords].flatMap((read) => Array.from({ length: 2000 }, read));
    console.log((await Promise.all(results)).reduce((sum, value) => sum + value));`;
  const node = [process.execPath, "--input-type=module", "--eval", source];
  const paths = [createTemporaryDirectory(variables), createFile(createExampleFile(3))];
  const output = execFileSync("sh", ["-c", 'ulimit -n 48 && exec "$@"', "sh", ...node, ...paths], {
    cwd: projectDirectory,
  });
  expect(parseInt(output)).toBe(2000 * (2 + 3));
});

test("a relative path does not follow the working directory", () => {
  async function readAfterChdir({ open }, directory) {
    process.chdir(directory);
    const opening = [open("ckpt"), open("data")];
    process.chdir("/");
    const [weights, log] = await Promise.all(opening);
    const [entry] = await Array.fromAsync(weights.tensors());
    return [(await entry.read()).data[0], (await Array.fromAsync(log.records())).length];
  }
  const directory = createTemporaryDirectory([
    ...variables,
    { path: "data", file: createExampleFile(3) },
  ]);
  expect(runCapped(readAfterChdir, directory)).toEqual([2, 3]);
});

test("a path resolves .. through a symbolic link", async () => {
  const directory = createTemporaryDirectory([
    { path: "a/b/empty", file: "" },
    { path: "a/data", file: createExampleFile(3) },
  ]);
  fs.symlinkSync("a/b", join(directory, "link"));
  expect(await Array.fromAsync((await open(`${directory}/link/../data`)).records())).toHaveLength(
    3,
  );
});

describe("a record file that changes after open", () => {
  const createRecords = (count, fill) =>
    encodeRecordFile(range(count).map(() => Buffer.alloc(1e5, fill)));
  const original = createRecords(30, "a");
  const changes = {
    "truncated at a record boundary": (path) => fs.truncateSync(path, (original.length / 30) * 29),
    emptied: (path) => fs.truncateSync(path, 0),
    deleted: (path) => fs.rmSync(path),
    "replaced by a rename": (path) => fs.renameSync(createFile(createRecords(31, "a")), path),
    "rewritten with the same size": (path) => fs.writeFileSync(path, createRecords(30, "b")),
    "rewritten with a larger size": (path) => fs.writeFileSync(path, createRecords(31, "b")),
    "rewritten only in the middle": (path) =>
      fs.writeFileSync(path, Buffer.concat([createRecords(20, "a"), createRecords(1, "b")]), {
        flag: "r+",
      }),
    "deleted and created again": (path) => {
      fs.rmSync(path);
      fs.writeFileSync(path, createRecords(31, "b"));
    },
  };

  test.each(Object.keys(changes))("is an error if %s before a pass", async (change) => {
    const path = createFile(original);
    fs.utimesSync(path, 1000, 1000);
    const file = await open(path);
    changes[change](path);
    const pass = Array.fromAsync(file.records({ raw: true, skipDamaged: true }));
    await expectRejection(pass, "UNREADABLE_FILE", /changed after|no such file/);
  });

  test.each(Object.keys(changes))("is an error if %s during a pass", async (change) => {
    const path = createFile(original);
    fs.utimesSync(path, 1000, 1000);
    const fills = new Set();
    async function readRecords() {
      for await (const record of (await open(path)).records({ raw: true, skipDamaged: true })) {
        if (fills.size === 0) changes[change](path);
        fills.add(String.fromCharCode(record[0]));
      }
    }
    await expectRejection(readRecords(), "UNREADABLE_FILE", /changed after|no such file/);
    expect([...fills]).toEqual(["a"]);
  });

  test("may be appended to, before and during a pass", async () => {
    const path = createFile(createExampleFile(20_000));
    const file = await open(path);
    let count = 20_000;
    for (let pass = 0; pass < 3; pass++) {
      fs.appendFileSync(path, frameRecord(encodeExample(count++)));
      const expectedIds = range(count);
      const ids = [];
      for await (const batch of file.records().batches()) {
        ids.push(...batch.map(getId));
        fs.appendFileSync(path, frameRecord(encodeExample(count++)));
      }
      expect(ids).toEqual(expectedIds);
    }
  });
});

test("a process that abandons an open pipe exits", () => {
  const path = join(createTemporaryDirectory(), "pipe");
  execFileSync("mkfifo", [path]);
  const writer = fs.openSync(path, "r+");
  onTestFinished(() => fs.closeSync(writer));
  fs.writeSync(writer, createExampleFile(1000));
  const readType = async ({ open }, pipePath) => (await open(pipePath)).type;
  expect(runCapped(readType, path, { seconds: 20 })).toBe("tensorflow.Example");
});
