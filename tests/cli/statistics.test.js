import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createRows, encodeExamples, floats, int64s } from "../statistics/support.js";
import { cliPath, createWorkspace } from "./workspace.js";

const { directory, readFile, runCli, writeFile } = createWorkspace();

const createShard = (offset) =>
  encodeExamples(
    createRows(100, (index) => ({
      "x\u001b": floats(offset + index),
      id: int64s(index),
      raw: Uint8Array.of(0xff),
    })),
  );
writeFile("a-0-of-2", createShard(0));
writeFile("a-1-of-2", createShard(0));
writeFile("b.tfrecord", createShard(50));

test("saved parts merge into the JSON of the whole", () => {
  runCli("stats a@2 --shard-index 0 --shard-count 2 --save 0.tpstats");
  const second = runCli("stats - --save -", readFile("a-1-of-2")).bytes;
  const { stdout } = runCli("stats --merge 0.tpstats - --json", second);
  expect(stdout).toBe(runCli("stats a@2 --json").stdout);
  const { id, raw } = JSON.parse(stdout).features;
  expect([id.maximum, raw.topValues]).toEqual(["99", [{ base64: "/w==", count: 200 }]]);
});

test("datasets are compared by statistics, and by records on request", () => {
  expect(runCli("diff a@2 b.tfrecord")).toMatchObject({
    status: 1,
    stdout:
      "x\\x1b: distribution shifted: mean 49.5 -> 99.5, standard deviation 28.87 -> 28.87 (distance 0.50)\n",
  });
  expect(runCli("diff a@2 a-0-of-2")).toMatchObject({ status: 0, stdout: "" });
  expect(runCli("diff a@2 a-0-of-2 --by records").stdout).toMatch(/^- records\[100\]/);
});

test.for([
  ["stats b.tfrecord --save b.tfrecord", 1, "is the input"],
  ["stats --merge b.tfrecord", 1, "b.tfrecord: the input is not serialized dataset statistics"],
  ["diff a@2 b.tfrecord --atol 1", 2, "need --by records"],
  ["reshard a@2 -o a@1 --overwrite", 1, "would replace the input"],
  ["split a@2 --into train=80,test=20 -o splits", 2, "0.1 or 10%"],
])("`%s` is an error", ([line, expectedStatus, message]) => {
  const { status, stderr } = runCli(line);
  expect(stderr).toContain(message);
  expect(status).toBe(expectedStatus);
});

test.for([
  ["SIGINT", 0],
  ["SIGKILL", 1],
])("%s leaves no shard under a final name", async ([signal, hiddenCount]) => {
  const child = spawn(
    process.execPath,
    [cliPath, "reshard", "-", "--max-shard-bytes", "1K", "-o", `${signal}/train`],
    { cwd: directory },
  );
  child.stdin
    .on("error", () => undefined)
    .write(Buffer.concat(createRows(12, () => readFile("b.tfrecord"))));
  const listNames = (options) =>
    readdirSync(directory, options).filter((name) => name.startsWith(`${signal}/`));
  await vi.waitUntil(() => listNames({ recursive: true }).length > 3, { timeout: 30_000 });
  child.kill(signal);
  await once(child, "exit");
  const names = listNames({ recursive: true }).filter((name) => name.split("/").length === 2);
  expect(names).toEqual(
    createRows(hiddenCount, () => expect.stringMatching(/\/\.tensorproto-.*\.tmp$/)),
  );
});
