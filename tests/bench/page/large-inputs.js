// Drops each large input, and uses each of its views. A figure that misses its goal is bold.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { dropFiles } from "../../page/support/site.js";
import { startTable } from "../markdown.js";
import { CASES } from "./cases.js";
import { timeCancel, timeUntilShown, watchLongTasks } from "./timing.js";

function formatFirstView(time, goal) {
  return time > goal ? `**${time.toFixed(0)}**` : time.toFixed(0);
}

async function measureCase(page, paths, { firstViewSelector, goalMs, views, tasks = {} }) {
  const takeLongestTask = await watchLongTasks(page);
  const slowViews = [];
  async function checkTasks(view) {
    const duration = await takeLongestTask();
    if (duration > 0) slowViews.push(`**${duration} ms** (${view})`);
  }

  const time = await timeUntilShown(page, "drop", firstViewSelector, () =>
    dropFiles(page, ...paths),
  );
  await checkTasks("opening");
  for (const [view, useView] of Object.entries(views)) {
    await useView(page);
    await checkTasks(view);
  }
  const cancelTimes = [];
  for (const [task, startTask] of Object.entries(tasks)) {
    await startTask(page, paths);
    cancelTimes.push(`${(await timeCancel(page)).toFixed(0)} (${task})`);
    await checkTasks(task);
  }
  return [
    formatFirstView(time, goalMs),
    slowViews.join(", ") || "50 ms or less",
    cancelTimes.join(", "),
  ];
}

export async function measureLargeInputs(openPage, pattern) {
  const cases = Object.entries(CASES).filter(([title]) => pattern.test(title));
  if (cases.length === 0) return;
  console.log();
  const printRow = startTable([
    ["Input", 44],
    ["First view, ms", 0],
    ["Longest task", 13],
    ["Cancel, ms", 0],
  ]);
  for (const [title, benchmarkCase] of cases) {
    using directory = mkdtempDisposableSync(path.join(tmpdir(), "tensorproto-bench-"));
    const paths = await benchmarkCase.writeInput(directory.path);
    await using page = await openPage();
    printRow([title, ...(await measureCase(page, paths, benchmarkCase))]);
  }
}
