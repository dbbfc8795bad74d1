import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const projectDirectory = fileURLToPath(new URL("../../", import.meta.url));

let idleKilobytes;

/** The data segment of an idle Node. It is mostly reserved address space, which `ulimit -d` counts. */
function measureIdleKilobytes() {
  // Other systems do not apply `ulimit -d` to mapped memory.
  if (process.platform !== "linux") return 0;
  const script = 'fs.readFileSync("/proc/self/status", "utf8")';
  const status = execFileSync(process.execPath, ["--print", script], { encoding: "utf8" });
  return Number(/^VmData:\s*(\d+) kB/m.exec(status)[1]);
}

/** A shell command that allows `megabytes` of memory beyond what an idle Node uses. */
export function formatMemoryCap(megabytes) {
  idleKilobytes ??= measureIdleKilobytes();
  return `ulimit -d ${idleKilobytes + megabytes * 1024}`;
}

/**
 * Runs `main(library, argument)` in a new Node process under a memory cap and a timeout, and returns
 * its result through JSON. `main` is serialized, so it cannot be a closure. `module` replaces the
 * library. `megabytes` is as for `formatMemoryCap`.
 */
export function runCapped(
  main,
  argument,
  { module = "tensorproto", flags = [], megabytes = 974, seconds = 50 } = {},
) {
  const source = `
    const result = await (${main})(await import("${module}"), ${JSON.stringify(argument)});
    console.log(JSON.stringify(result));`;
  const script = `${formatMemoryCap(megabytes)} && exec "$@"`;
  const node = [process.execPath, ...flags, "--expose-gc", "--input-type=module", "--eval", source];
  const options = { cwd: projectDirectory, timeout: seconds * 1000, encoding: "utf8" };
  return JSON.parse(execFileSync("sh", ["-c", script, "sh", ...node], options));
}
