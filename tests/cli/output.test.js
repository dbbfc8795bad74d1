import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { encodeTensor, toExample } from "tensorproto";
import { describe, expect, test } from "vitest";
import { cliPath, hasTerminal, encodeRecordFile, createWorkspace } from "./workspace.js";

const {
  runCli,
  runShell,
  runInTerminal,
  readFile,
  writeFile,
  resolvePath,
  directory,
  listTemporaryFiles,
} = createWorkspace();
const text = runCli("convert run-options.pbtxt").stdout;
const examples = Array.from({ length: 20_000 }, (_, i) => toExample({ id: BigInt(i) }));
const records = await encodeRecordFile(examples, { type: "Example" });
writeFile("many.tfrecord", records);

test("replacing the input keeps its permissions", () => {
  writeFile("self", text);
  chmodSync(resolvePath("self"), 0o640);
  runCli("convert self --to hex -o self");
  expect(readFile("self", "utf8")).toMatch(/^[\da-f]+\n$/);
  expect(runCli("convert self -t RunOptions").stdout).toBe(text);
  expect(statSync(resolvePath("self")).mode & 0o777).toBe(0o640);
});

test.for([
  "export big.pb --to npy > limited",
  "export big.pb --to npy -o /dev/stdout > limited",
  "export big.pb --to npy -o /dev/fd/3 3> limited",
  "export big.pb -o limited.npy",
  "export big.pb -o limited-directory/",
  "convert big.pb > limited",
  "tensors big.pb --values --json > limited",
  "records many.tfrecord --json -n 30 > limited",
  "fields ConfigProto > limited",
])("a short write in `%s` is an error", (line) => {
  writeFile("big.pb", encodeTensor({ data: new Float32Array(2000) }));
  const { status, stderr } = runShell(`ulimit -f 1; tensorproto ${line}`);
  expect(stderr).toContain("file too large");
  expect([status, existsSync(resolvePath("limited.npy")), listTemporaryFiles()]).toEqual([
    1,
    false,
    [],
  ]);
});

test("a link is followed, also to a file that does not exist yet", () => {
  symlinkSync("../target.pbtxt", resolvePath("logs/link.pbtxt"));
  for (const source of ["session-config.txt", "run-options.pbtxt"])
    runCli(`convert ${source} -o logs/link.pbtxt`);
  expect(readFile("target.pbtxt", "utf8")).toBe(text);
  expect(lstatSync(resolvePath("logs/link.pbtxt")).isSymbolicLink()).toBe(true);
});

test("/dev/stdout and pipes are written to, not replaced", () => {
  runShell("echo first > log; tensorproto convert <(cat run-options.pbtxt) -o /dev/stdout >> log");
  expect(readFile("log", "utf8")).toBe(`first\n${text}`);
  expect(runShell("tensorproto convert run-options.pbtxt --to text -o >(cat)").stdout).toBe(text);
});

test("an error during writing leaves the old file", () => {
  writeFile("truncated.tfrecord", records.subarray(0, -3));
  writeFile("kept.jsonl", "old");
  expect(runCli("export truncated.tfrecord -o kept.jsonl").status).toBe(1);
  expect([readFile("kept.jsonl", "utf8"), listTemporaryFiles()]).toEqual(["old", []]);
});

test("an error during writing leaves no directory", () => {
  runShell("mkdir half; cp sliced/ckpt.index sliced/ckpt.data-00000-* half");
  const { status, stderr } = runCli("export half/ckpt -o new/weights/");
  expect(stderr).toContain("ckpt.data-00001-of-00002");
  expect([status, existsSync(resolvePath("new")), listTemporaryFiles()]).toEqual([1, false, []]);
});

test.for(["SIGINT", "SIGTERM"])("%s leaves the old file", async (signal) => {
  writeFile("kept.jsonl", "old");
  const args = [cliPath, "export", "-", "-o", "kept.jsonl"];
  const child = spawn(process.execPath, args, {
    cwd: directory,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.stdin.on("error", () => {}).write(records);
  while (listTemporaryFiles().length === 0 && child.exitCode === null) await setTimeout(20);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect([readFile("kept.jsonl", "utf8"), listTemporaryFiles()]).toEqual(["old", []]);
});

test.for(["records many.tfrecord", "export many.tfrecord --to jsonl", "show big.pb --all"])(
  "`%s` ends quietly at a closed pipe",
  (line) => {
    writeFile("big.pb", encodeTensor({ data: new Float32Array(200_000) }));
    const { stdout, stderr, status } = runShell(`set -o pipefail; tensorproto ${line} | head -1`);
    expect([stdout.split("\n").length, stderr, status]).toEqual([2, "", 0]);
  },
);

test("writes everything to a non-blocking pipe that is full", () => {
  // Creating `process.stdout` makes the pipe non-blocking.
  const preload = "NODE_OPTIONS=--import=data:text/javascript,process.stdout";
  const line = "tensorproto export many.tfrecord --to jsonl";
  const { stdout, stderr } = runShell(
    `${preload} ${line} | (read first; sleep 0.3; tail -n +1) | wc -l`,
  );
  expect([Number(stdout), stderr]).toEqual([examples.length - 1, ""]);
});

test("stops reading an infinite stream at --limit", () => {
  const { stdout } = runShell("while cat many.tfrecord; do :; done | tensorproto records - -cn 5");
  expect(stdout).toBe("5\n");
});

describe.skipIf(!hasTerminal)("on a terminal", () => {
  test.for([
    "convert session-config.pb --to binary",
    "export image-tensor.pb --to npy -o /dev/stdout",
  ])("`%s` is rejected", (line) => {
    const { stdout, status } = runInTerminal(`tensorproto ${line}`);
    expect(stdout).toContain("to a terminal; use -o");
    expect(status).toBe(2);
  });

  test.for(["", "-o /dev/tty", "-o /dev/stderr > /dev/null"])(
    "CSV is escaped with `%s`",
    (flags) => {
      writeFile("control.pb", encodeTensor({ data: ["a\x1b[2J\u009b\rb"] }));
      const line = "tensorproto export control.pb --to csv";
      expect(runInTerminal(`${line} ${flags}`).stdout).toBe('"a\\u001b[2J\\u009b\\u000db"\r\n');
      expect(runShell(line).stdout).toBe('"a\x1b[2J\u009b\rb"\n');
    },
  );

  test("a long operation shows progress only there, and erases it", () => {
    const slow =
      "for i in 1 2 3 4; do cat many.tfrecord; sleep 0.5; done | tensorproto records - -c";
    const { stdout } = runInTerminal(slow);
    expect(stdout).toContain("B read\r\x1b[K80000\r\n");
    expect(runShell(slow).stderr).toBe("");
  });
});
