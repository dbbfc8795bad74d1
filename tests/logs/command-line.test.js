// The commands on log directories, and the examples of docs/logs.md.
import { spawn } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { parquetReadObjects } from "hyparquet";
import { expect, onTestFinished, test } from "vitest";
import { cliPath, createWorkspace } from "../cli/workspace.js";
import {
  createEvent,
  createHparamsEvent,
  createScalarEvents,
  createTensorValue,
  encodeLog,
  encodeRuns,
  LOG_NAME,
} from "./support.js";

const { directory, readFile, resolvePath, runCli, runShell } = createWorkspace();

function appendToFile(path, bytes) {
  mkdirSync(dirname(resolvePath(path)), { recursive: true });
  appendFileSync(resolvePath(path), bytes);
}

const createTrial = (lr, seed, losses, steps = [1, 2, 3]) => [
  createHparamsEvent({ lr, seed }),
  ...steps.map((step, index) =>
    createEvent(
      step,
      { tag: "loss", simpleValue: losses[index] },
      { tag: "accuracy", simpleValue: 1 - losses[index] },
    ),
  ),
  createEvent(3, createTensorValue("note", "text", { data: [`seed ${seed}`] })),
];
const sweepFiles = await encodeRuns({
  "sweep/lr0.01/seed1": createTrial(0.01, 1, [0.9, 0.8, 0.7]),
  "sweep/lr0.01/seed2": createTrial(0.01, 2, [0.9, 0.7, 0.6]),
  "sweep/lr0.1/seed1": createTrial(0.1, 1, [0.75, 0.25, 0.5]),
  "sweep/lr0.1/seed2": createTrial(0.1, 2, [0.75, 0.1, 0.5, 0.375], [1, 2, 2, 3]),
});
for (const { path, file } of sweepFiles) appendToFile(path, file);

const page = readFileSync(new URL("../../docs/logs.md", import.meta.url), "utf8");
const examples = Array.from(page.matchAll(/^```console\n(.*?)^```/gms), ([, block]) =>
  block.split(/^\$ /m).slice(1),
).flat();

test.for(examples)("the page's example %#", (example) => {
  const [line, ...output] = example.split("\n");
  expect(runShell(`${line} 2>&1`).stdout).toBe(output.join("\n"));
});

test("runs prints JSON", () => {
  expect(JSON.parse(runCli("runs sweep --tag loss --sort loss -r --json").stdout)[0]).toEqual({
    run: "lr0.01/seed1",
    step: 3,
    hparams: { lr: 0.01, seed: 1 },
    metrics: { loss: Math.fround(0.7) },
  });
});

test("a curve omits preempted points", () => {
  const lines = runCli("scalars sweep/lr0.1/seed2 --tag loss --plot").stdout.trim().split("\n");
  const labels = lines.flatMap((line) => /^ *([\d.]+)┤/.exec(line)?.[1] ?? []);
  expect([lines[0], labels, lines.at(-1)]).toEqual([
    "loss",
    ["0.75", "0.625", "0.5", "0.375"],
    "0.375 at step 3",
  ]);
});

test("export writes Parquet, and a directory of files", async () => {
  runCli("export sweep loss --run lr0.1/* --skip-preempted -o loss.parquet");
  const rows = await parquetReadObjects({ file: new Uint8Array(readFile("loss.parquet")).buffer });
  expect(rows.map(({ value }) => value)).toEqual([0.75, 0.25, 0.5, 0.75, 0.5, 0.375]);
  runCli("export sweep --run *1/seed2 -o logged/");
  expect(readdirSync(resolvePath("logged"))).toEqual([
    "index.csv",
    "lr0.01_seed2",
    "lr0.1_seed2",
    "scalars.csv",
  ]);
  expect(readFile("logged/lr0.1_seed2/note/00000003.txt", "utf8")).toBe("seed 2");
});

test("a table of a directory with a checkpoint has its scalars", () => {
  appendToFile(`sliced/${LOG_NAME}`, sweepFiles[0].file);
  expect(runCli("export sliced --to csv").stdout).toContain("loss,3,1003,0.7,false\n");
});

test("standard input is a log like any other", () => {
  const { file } = sweepFiles[3];
  expect(runCli("scalars - --tag loss --csv", file).stdout).toContain("loss,2,1002,0.1,true\n");
  runCli("export - note -o piped/", file);
  expect(readFile("piped/note/00000003.txt", "utf8")).toBe("seed 2");
});

test("show has the hyperparameters, and its extremes omit preempted points", () => {
  const { stdout } = runCli("show sweep");
  expect(stdout).toMatch(/Run lr0.1\/seed2\n.*\n {2}hparam lr = 0.1\n/);
  expect(stdout).toMatch(/loss +scalar +4 \(1 preempted\) +1 to 3 +0.375 +0.375 +0.75\n/);
});

test("check and runs report each corrupt range", async () => {
  const bytes = await encodeLog(
    createScalarEvents("loss", [...[1, 2, 3, 4, 5, 6].entries()].slice(1)),
  );
  const recordSize = bytes.length / 5;
  for (const record of [1, 3]) bytes[record * recordSize + 20] ^= 1;
  appendToFile(`corrupt/run/${LOG_NAME}`, bytes);
  for (const command of ["check", "runs"]) {
    const { status, stdout, stderr } = runCli([command, "corrupt"]);
    expect([status, stderr.match(/record \d/g)]).toEqual([1, ["record 1", "record 3"]]);
    expect(stdout).toMatch(command === "runs" ? /run +5 +6\n/ : /^$/);
  }
});

test("--follow prints the rest of a record, and new runs", async () => {
  const bytes = await encodeLog(
    createScalarEvents("loss", [
      [1, 4],
      [2, 3],
    ]),
  );
  appendToFile(`live/a/${LOG_NAME}`, bytes.subarray(0, -5));
  const args = [cliPath, "scalars", "live", "--follow", "--csv"];
  const child = spawn(process.execPath, args, { cwd: directory });
  onTestFinished(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const readLines = (length) => Array.fromAsync({ length }, async () => (await lines.next()).value);
  expect(await readLines(2)).toEqual([
    "tag,step,wall_time,value,run,preempted",
    "loss,1,1001,4,a,false",
  ]);
  appendToFile(`live/a/${LOG_NAME}`, bytes.subarray(-5));
  appendToFile(`live/b/${LOG_NAME}`, await encodeLog(createScalarEvents("loss", [[1, 9]])));
  expect(await readLines(2)).toEqual(["loss,2,1002,3,a,false", "loss,1,1001,9,b,false"]);
  expect(child.stderr.read()).toBeNull();
});
