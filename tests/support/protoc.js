import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { projectDirectory } from "./subprocess.js";

/** Runs protoc and returns its stdout. Throws if it fails. */
export function runProtoc(args, input) {
  const program = join(projectDirectory, "node_modules/.bin/protoc");
  return execFileSync(process.execPath, [program, ...args], { input, stdio: "pipe" });
}

export function runInTemporaryDirectory(use) {
  const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
  try {
    return use(directory);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Returns the descriptor set of `sources`, which maps file names to .proto text. */
export function compileSources(sources, flags = ["--include_imports"]) {
  return runInTemporaryDirectory((directory) => {
    for (const [name, source] of Object.entries(sources))
      writeFileSync(join(directory, name), source);
    const output = join(directory, "set.binpb");
    runProtoc([
      `-I${directory}`,
      `--descriptor_set_out=${output}`,
      ...flags,
      ...Object.keys(sources),
    ]);
    return new Uint8Array(readFileSync(output));
  });
}
