// npm run bench -- [--chromium | --both] [--all] [PATTERN]. docs/speed.md has its method.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { corpusDirectory } from "../support/data.js";
import { benchmarks } from "./cases.js";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { writePeerCode } from "./peer-code.js";
import { PEERS } from "./run-benchmark.js";

const booleanOption = { type: "boolean" };
const { values, positionals } = parseArgs({
  options: { chromium: booleanOption, both: booleanOption, all: booleanOption },
  allowPositionals: true,
});
const pattern = new RegExp(positionals[0] ?? "");
const selectedBenchmarks = benchmarks.filter(
  ({ title, file }) => pattern.test(title) && (!file || corpusDirectory),
);

/** A missed goal is marked if the time is within this factor of the lower bound. */
const LOWER_BOUND_MARGIN = 1.1;

function formatCells(times, goal) {
  const { tensorproto, "lower-bound": lowerBound } = times;
  const peers = PEERS.filter((name) => times[name]).sort((a, b) => times[a].ms - times[b].ms);
  const peerCells = (values.all ? peers : peers.slice(0, 1)).map(
    (name) => `${formatTime(times[name].ms)} ${name}${times[name].isResultCorrect ? "" : " †"}`,
  );
  let ratioCell = "";
  if (peers.length > 0) {
    const ratio = times[peers[0]].ms / tensorproto.ms;
    ratioCell = `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`;
    if (ratio < goal)
      ratioCell = `**${ratioCell}**${tensorproto.ms < LOWER_BOUND_MARGIN * lowerBound?.ms ? " ‡" : ""}`;
  }
  return [
    formatTime(tensorproto.ms),
    peerCells.join(", "),
    lowerBound ? formatTime(lowerBound.ms) : "",
    ratioCell,
  ];
}

function startSection(section, runtimes) {
  console.log(`\n### ${section}\n`);
  const columns = runtimes.flatMap(({ name }) => [
    [name, 8],
    values.all ? ["Peers", 56] : ["Fastest peer", 20],
    ["Lower bound", 8],
    ["Ratio", 9],
  ]);
  return startTable([["Benchmark", 46], ["Goal", 4], ...columns]);
}

writePeerCode();
const runtimes = [];
try {
  for (const name of values.both ? ["node", "chromium"] : [values.chromium ? "chromium" : "node"]) {
    runtimes.push(await (await import(`./runtimes/${name}.js`)).startRuntime());
  }
  console.log(
    `${runtimes.map(({ name, version }) => `${name} ${version}`).join(" and ")}, ${machineDescription}.`,
  );
  let printRow;
  for (const [i, { section, title, goal, file }] of selectedBenchmarks.entries()) {
    if (section !== selectedBenchmarks[i - 1]?.section) printRow = startSection(section, runtimes);
    const bytes = file && new Uint8Array(readFileSync(join(corpusDirectory, file)));
    const cells = [title, goal ? `${goal}x` : ""];
    for (const { runBenchmark } of runtimes)
      cells.push(...formatCells(await runBenchmark(title, bytes), goal));
    printRow(cells);
  }
} finally {
  for (const runtime of runtimes) await runtime.stop();
}
