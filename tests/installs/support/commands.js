// Runs programs as a user's shell would, without telemetry and update checks.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFailed, onTestFinished } from "vitest";

const TEST_RUNNER_VARIABLES =
  /^(npm_(package|lifecycle|command|config_local_prefix)|VITEST|TEST$|NODE_ENV$)/;

const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !TEST_RUNNER_VARIABLES.test(name)),
  ),
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  NEXT_IGNORE_INCORRECT_LOCKFILE: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NO_COLOR: "1",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

export function createCommandRunner(cwd) {
  /** Returns the program's output, or throws an error that contains it. */
  const run = (program, ...args) =>
    new Promise((resolve, reject) => {
      execFile(program, args, { cwd, env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
        if (error) reject(new Error(`${error.message}\n${stdout}`));
        else resolve({ stdout, stderr });
      }).stdin.end();
    });

  /** Runs a program until the test ends, and waits for it to print what `pattern` captures. */
  function start([program, ...args], pattern, variables) {
    // The child leads a process group, so that its own children can be killed with it.
    const child = spawn(program, args, { cwd, env: { ...env, ...variables }, detached: true });
    const ended = once(child, "exit");
    let output = "";
    onTestFinished(async () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await ended;
    });
    onTestFailed(() => console.error(`${program} printed:\n${output}`));
    return new Promise((resolve, reject) => {
      const read = (chunk) => {
        output += chunk;
        const found = pattern.exec(output)?.[1];
        if (found) resolve({ found, output: () => output });
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      ended.then(() => reject(new Error(`${program} ended early`)), reject);
    });
  }

  async function serve(...command) {
    const { found, output } = await start(command, /(http:\/\/127\.0\.0\.1:\d+)\D/);
    return { url: found, output };
  }

  return { run, serve, start };
}
