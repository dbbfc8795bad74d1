// Runs the console examples of the docs and of each command's help.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { encodeSignatureModel } from "../support/weights.js";
import { createWorkspace } from "./workspace.js";

const readPage = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");
const page = readPage("command-line.md");
const blocks = [page, readPage("editing.md")].flatMap((text) =>
  Array.from(text.matchAll(/^```console\n(.*?)^```/gms), ([, block]) => block),
);
const commands = Array.from(page.matchAll(/^\| \[`(\w+)`\]/gm), ([, name]) => name);
const { runCli, runShell, resolvePath } = createWorkspace();

test.for(blocks)("the page's example %#", (block) => {
  for (const step of block.split(/^\$ /m).slice(1)) {
    const [line, ...output] = step.split("\n");
    expect(runShell(`{ ${line}; } 2>&1`).stdout, line).toBe(output.join("\n"));
  }
});

test("the page has every command", () => {
  const listed = /Commands:\n(.*?)\n\n/s.exec(runCli("--help").stdout)[1];
  expect(commands).toEqual(listed.split("\n").map((line) => line.trim().split(" ")[0]));
});

test.for(commands)("the examples in the help of %s succeed", (command) => {
  const copies = {
    "model.pb": "constants-graph.pb",
    "config.pb": "session-config.pb",
    "config.pbtxt": "session-config.txt",
    "config.json": "session-config.json",
    "test.tfrecord": "examples-zlib.tfrecord",
    "train.tfrecord": "examples-zlib.tfrecord",
    ".": "sliced",
  };
  for (const [to, from] of Object.entries(copies))
    cpSync(resolvePath(from), resolvePath(to), { recursive: true });
  mkdirSync(resolvePath("mnist/1"), { recursive: true });
  writeFileSync(resolvePath("mnist/1/saved_model.pb"), encodeSignatureModel());
  writeFileSync(resolvePath("run.pbtxt"), 'step_stats { dev_stats { device: "cpu" } }');
  const examples = /Examples:\n(.*?)\n\n/s.exec(runCli([command, "--help"]).stdout)[1];
  const setUp =
    "tensorproto export float-tensor.json -o scores.npy; tensorproto convert float-tensor.json -o scores.pb";
  const script = `set -eo pipefail\n${examples.includes("scores") ? setUp : ""}\n${examples}`;
  const { status, stderr } = runShell(script);
  expect(status, stderr).toBe(0);
});
