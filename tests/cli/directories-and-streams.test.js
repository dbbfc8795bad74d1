// Incomplete models, training directories, and empty or piped input.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { dataDirectory } from "../support/data.js";
import { createWorkspace } from "./workspace.js";

const { runCli, runShell, readFile, writeFile } = createWorkspace("faults");
const EVENTS = "events.out.tfevents.1700000000.host";
const WRITTEN = `${dataDirectory}/written`;

function setUpFiles(script) {
  expect(runShell(`set -e; ${script}`)).toMatchObject({ status: 0, stderr: "" });
}

test("diff does not call two model directories without checkpoints equal", () => {
  const { status, stderr } = runCli("diff model-no-variables model-no-variables");
  expect(stderr).toMatch(/variables\.index" is missing/);
  expect(status).toBe(2);
});

test("a saved_model.pb without a checkpoint is still a readable graph", () => {
  const graph = "model-no-variables/saved_model.pb";
  expect(runCli(["tensors", graph])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("num_shards"),
    stderr: expect.stringContaining("variables.index"),
  });
  expect(runCli(["diff", graph, graph]).status).toBe(0);
  const exportCsv = (name) => runCli(["export", graph, name, "--to", "csv"]);
  expect(exportCsv("__inference__traced_save_34/num_shards").stdout).toBe("1\n");
  for (const name of ["*num_shards", "weight"]) {
    expect(exportCsv(name).stderr).toMatch(/variables\.index" is missing/);
  }
});

test("a symbolic link to a saved_model.pb opens the complete model", () => {
  setUpFiles("ln -s model-corrupt-shard/saved_model.pb latest.pb");
  expect(runCli("check latest.pb").stderr).toContain("checksum mismatch");
});

test.for([
  ["keras_metadata.pb", "printf '\\n\\0'", "printf '\\n\\5a'"],
  [
    "assets.extra/tf_serving_warmup_requests",
    `cat ${WRITTEN}/tf_serving_warmup_requests`,
    `head -c 5000 ${WRITTEN}/tf_serving_warmup_requests`,
  ],
])("check parses %s", ([path, validCommand, truncatedCommand]) => {
  setUpFiles(`rm -rf m; cp -r model m; mkdir m/assets.extra; ${validCommand} > m/${path}`);
  expect(runCli("check m").status).toBe(0);
  setUpFiles(`${truncatedCommand} > m/${path}`);
  const { status, stderr } = runCli("check m");
  expect([status, stderr.split(":")[0]]).toEqual([1, `m/${path}`]);
  expect(runShell("cd m; tensorproto check saved_model.pb").stderr.split(":")[0]).toBe(path);
});

test("check reads every checkpoint of a directory", () => {
  setUpFiles(`mkdir steps; echo 'model_checkpoint_path: "ckpt-2"' > steps/checkpoint
    for n in 1 2; do for suffix in index data-00000-of-00001; do
      cp model/variables/variables.$suffix steps/ckpt-$n.$suffix
    done; done`);
  expect(runCli("check steps").status).toBe(0);
  writeFile("steps/ckpt-1.data-00000-of-00001", "");
  const { status, stderr } = runCli("check steps");
  expect(stderr).toContain("steps/ckpt-1.");
  expect(status).toBe(1);
});

test("check reads the other files of a log directory, and names those that it skips", () => {
  setUpFiles("cp -r nested-runs project; echo 'Training notes.' > project/notes.md");
  expect(runCli("check project")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("project/notes.md: note: skipped"),
  });
  writeFile("project/train.tfrecord", readFile("parts/part-r-00001").subarray(0, -1));
  const { status, stderr } = runCli("check project");
  expect(stderr).toMatch(/project\/train\.tfrecord: .*truncated/);
  expect(status).toBe(1);
});

test.for(["check", "show", "tensors"])("%s names the version of a Serving base path", (command) => {
  expect(runCli([command, "serving"]).stderr).toBe("serving: note: read the highest version, 10\n");
  expect(runCli([command, "serving/10/"]).stderr).toBe("");
});

test("records reads an empty file of any name as no records", () => {
  writeFile("shard3", "");
  writeFile("shard4.gz", gzipSync(""));
  for (const flags of ["--count", "--count --type Example"]) {
    const { status, stdout } = runCli(`records shard3 - shard4.gz parts/part-r-00001 ${flags}`, "");
    expect([status, stdout]).toEqual([0, "2\n"]);
  }
  expect(runCli("records curly-quote.config --count").status).toBe(1);
});

test.for([
  ["an empty gzip stream", gzipSync("")],
  ["a UTF-8 byte order mark", Buffer.from("\ufeff\r\n")],
  ["a UTF-16 byte order mark", Buffer.from("\ufeff\r\n", "utf16le")],
])("%s on standard input does not empty the output", ([, input]) => {
  writeFile("old.pbtxt", "old");
  expect(runCli("convert - --type ConfigProto -o old.pbtxt", input).status).toBe(1);
  expect(readFile("old.pbtxt", "utf8")).toBe("old");
});

test("a binary message of white space bytes is not empty input", () => {
  writeFile("old.pb", "old");
  const input = Buffer.from([0x0a, 0x00]);
  expect(runCli("convert - --type GraphDef -o old.pb", input).status).toBe(0);
  expect(readFile("old.pb")).toEqual(input);
});

test("a file that is piped to its own conversion keeps its comments", () => {
  const content = readFile("commented.pbtxt");
  const { status, stderr } = runCli("convert --type ConfigProto -o commented.pbtxt", content);
  expect(stderr).toContain("its comments");
  expect([status, readFile("commented.pbtxt")]).toEqual([1, content]);
});

test("a table or CSV has a run column only if runs need names", () => {
  const getHeader = (line) => runCli(line).stdout.split("\n")[0];
  expect(getHeader(`scalars nested-runs/${EVENTS} --csv`)).toBe(
    "tag,step,wall_time,value,preempted",
  );
  expect(getHeader("scalars nested-runs/validation")).toMatch(/VALUE {2}TAG$/);
  expect(getHeader("scalars nested-runs")).toMatch(/VALUE {2}RUN +TAG$/);
  expect(JSON.parse(getHeader("scalars nested-runs/validation --json")).run).toBe(".");
});

test.for(["--json", "--features"])("records %s does not advise dropping feature lists", (flag) => {
  const { status, stderr } = runCli(`records late-feature-list.tfrecord --type Example ${flag}`);
  expect(stderr).toMatch(/feature lists.*--type SequenceExample/);
  expect(status).toBe(1);
});

test("show reads the default source of a directory that is not one model", () => {
  setUpFiles("mkdir workspace; cp -r model workspace/export; echo '{}' > workspace/args.json");
  const { status, stdout, stderr } = runCli("show workspace");
  expect(stderr).toBe("workspace: note: read workspace/export, the first of 2 sources\n");
  expect(stdout).toMatch(/^# workspace\/export: tensorflow.SavedModel/);
  expect(status).toBe(0);
});
