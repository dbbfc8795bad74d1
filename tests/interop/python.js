import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { getPythonPath } from "../bench/python.js";

const DISPATCH_PATH = fileURLToPath(new URL("dispatch.py", import.meta.url));

/** The variables that activating the conda environment of `pythonPath` would set. */
function getActivationVariables(pythonPath) {
  if (!isAbsolute(pythonPath)) return {};
  const binDirectory = dirname(pythonPath);
  return {
    PATH: binDirectory + delimiter + process.env.PATH,
    JAVA_HOME: join(binDirectory, "../lib/jvm"),
  };
}

async function spawnDispatcher(scriptUrl, environment) {
  const pythonPath = await getPythonPath(environment);
  const child = spawn(pythonPath, [DISPATCH_PATH, fileURLToPath(scriptUrl)], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, ...getActivationVariables(pythonPath), TF_CPP_MIN_LOG_LEVEL: "2" },
  });
  const responses = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { requests: child.stdin, responses };
}

/**
 * Returns `callPython(name, ...args)`, which calls a function of the script with JSON values. All
 * calls share one process, since TensorFlow is slow to import. It starts with the first call.
 * @param {URL} scriptUrl
 * @param {"tensorflow" | "dataframes"} environment a name in scripts/setup/conda.js
 */
export function startPython(scriptUrl, environment = "tensorflow") {
  let dispatcher;
  afterAll(async () => {
    (await dispatcher)?.requests.end();
  });

  return async function callPython(name, ...args) {
    const { requests, responses } = await (dispatcher ??= spawnDispatcher(scriptUrl, environment));
    requests.write(`${JSON.stringify({ name, args })}\n`);
    const { done, value } = await responses.next();
    if (done) throw new Error("the Python process exited without a response");
    const { result, error } = JSON.parse(value);
    if (error) throw new Error(error);
    return result;
  };
}

const directory = mkdtempSync(join(tmpdir(), "tensorproto-interop-"));
afterAll(() => {
  rmSync(directory, { recursive: true });
});

let fileCount = 0;

export const createTemporaryPath = () => join(directory, String(fileCount++));

/** Writes `content` (bytes or chunks) to a new temporary file, and returns its path. */
export async function writeTemporaryFile(content) {
  const path = createTemporaryPath();
  await writeFile(path, content);
  return path;
}
