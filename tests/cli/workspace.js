// Runs the built command line as a user would, in a temporary copy of a fixture directory.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeRecords } from "tensorproto";
import { afterAll } from "vitest";
import { dataDirectory } from "../support/data.js";

export const cliPath = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export const hasTerminal = /util-linux/.test(spawnSync("script", ["--version"]).stdout);

const defineCommand = (script) =>
  `tensorproto() { '${process.execPath}' '${cliPath}' "$@"; }\n${script}`;

export function createWorkspace(fixtures = "written") {
  const directory = mkdtempSync(join(tmpdir(), "tensorproto-cli-"));
  cpSync(join(dataDirectory, fixtures), directory, { recursive: true });
  afterAll(() => rmSync(directory, { recursive: true }));
  const resolvePath = (name) => join(directory, name);
  const shellOptions = { cwd: directory, encoding: "utf8", timeout: 50_000 };
  return {
    directory,
    resolvePath,
    readFile: (name, encoding) => readFileSync(resolvePath(name), encoding),
    writeFile: (name, content) => writeFileSync(resolvePath(name), content),
    listTemporaryFiles: () =>
      readdirSync(directory, { recursive: true }).filter((name) => name.endsWith(".tmp")),
    /** Runs a script in which `tensorproto` is a command. */
    runShell: (script) => spawnSync("bash", ["-c", defineCommand(script)], shellOptions),
    /** Runs a script on a pseudoterminal from util-linux's `script`. `stdout` has both streams. */
    runInTerminal: (script) =>
      spawnSync("script", ["-qec", defineCommand(script), "/dev/null"], {
        ...shellOptions,
        env: { ...process.env, SHELL: "bash", TERM: "xterm" },
      }),
    /** `args` is an array, or a space-separated string. */
    runCli(args, input) {
      const words = typeof args === "string" ? args.split(" ") : args;
      const options = { cwd: directory, input, maxBuffer: 1 << 28, timeout: 30_000 };
      const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...words], options);
      return { status, bytes: stdout, stdout: stdout.toString(), stderr: stderr.toString() };
    },
  };
}

export async function encodeRecordFile(records, options) {
  return Buffer.from(await new Response(writeRecords(records, options)).arrayBuffer());
}
