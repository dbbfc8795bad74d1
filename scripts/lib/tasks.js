// Runs tasks of the current script in child processes, which read TENSORPROTO_TASK.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, getPriority, setPriority } from "node:os";

/**
 * @param {string} name
 * @param {"inherit" | "pipe"} output
 */
function startTask(name, output) {
  return spawn(process.execPath, [process.argv[1]], {
    stdio: ["ignore", output, output],
    env: { ...process.env, TENSORPROTO_TASK: name },
  });
}

/**
 * @param {string} name
 * @returns {Promise<{ name: string, hasPassed: boolean, output?: Buffer }>}
 */
export async function runTask(name) {
  const child = startTask(name, "inherit");
  await once(child, "close");
  return { name, hasPassed: child.exitCode === 0 };
}

/**
 * Runs a task at a low priority, so that it causes no timeout in another, and collects its output.
 * @param {string} name
 * @returns {ReturnType<typeof runTask>}
 */
export async function runBackgroundTask(name) {
  const child = startTask(name, "pipe");
  if (child.pid !== undefined) {
    setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  }
  /** @type {Buffer[]} */
  const chunks = [];
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (/** @type {Buffer} */ chunk) => chunks.push(chunk));
  }
  await once(child, "close");
  return { name, hasPassed: child.exitCode === 0, output: Buffer.concat(chunks) };
}

/**
 * Prints the output of the background tasks, and sets the exit status.
 * @param {Awaited<ReturnType<typeof runTask>>[]} results
 */
export function reportTasks(results) {
  for (const { name, output } of results) {
    if (output) console.log(`\nOutput of the task "${name}":\n${output.toString()}`);
  }
  for (const { name } of results.filter(({ hasPassed }) => !hasPassed)) {
    console.error(`The task "${name}" failed.`);
    process.exitCode = 1;
  }
}
