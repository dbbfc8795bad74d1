// Installs the C++ library, and builds the consumer project against the installed files. Both
// builds are incremental.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { getNativeToolchain } from "../../scripts/setup/toolchain.js";
import { projectDirectory } from "../support/subprocess.js";

export const outputDirectory = join(projectDirectory, "build/cpp-library");
export const installDirectory = join(outputDirectory, "prefix");
export const consumerDirectory = join(import.meta.dirname, "consumer");
export const descriptorSetPath = join(outputDirectory, "train.binpb");
export const getProgramPath = (name) => join(outputDirectory, "consumer", name);

/** Each program in docs/cpp.md, with the output that follows it. */
export const examples = [
  ...readFileSync(join(projectDirectory, "docs/cpp.md"), "utf8").matchAll(
    /^```cpp\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?/gms,
  ),
].map(([, code, output], index) => ({ name: `example_${index + 1}`, code, output }));

const { cmakeArguments, environment } = await getNativeToolchain();

export function runTool(name, ...parameters) {
  const env = { ...process.env, ...environment };
  return promisify(execFile)(name, parameters, { cwd: projectDirectory, env }).catch((error) => {
    // Ninja prints compiler errors to stdout.
    throw Object.assign(error, { message: error.message + error.stdout });
  });
}

async function buildProject(sourceDirectory, name, ...settings) {
  const directory = join(outputDirectory, name);
  await runTool("cmake", "-S", sourceDirectory, "-B", directory, "-G", "Ninja", ...settings);
  await runTool("cmake", "--build", directory, "--parallel", String(availableParallelism()));
  return directory;
}

export async function installLibrary() {
  const directory = await buildProject(".", "library", ...cmakeArguments);
  const originalPrefix = join(outputDirectory, "original-prefix");
  for (const prefix of [originalPrefix, installDirectory]) {
    rmSync(prefix, { recursive: true, force: true });
  }
  await runTool("cmake", "--install", directory, "--prefix", originalPrefix);
  // The move checks that the installed files are relocatable.
  renameSync(originalPrefix, installDirectory);
}

export async function buildConsumer() {
  mkdirSync(join(outputDirectory, "examples"), { recursive: true });
  const sources = examples.map(({ name, code }) => {
    const path = join(outputDirectory, "examples", `${name}.cc`);
    if (!existsSync(path) || readFileSync(path, "utf8") !== code) writeFileSync(path, code);
    return path;
  });
  const { version } = JSON.parse(readFileSync(join(projectDirectory, "package.json"), "utf8"));
  await buildProject(
    consumerDirectory,
    "consumer",
    `-DCMAKE_PREFIX_PATH=${installDirectory}`,
    `-DEXPECTED_VERSION=${version}`,
    `-DEXAMPLE_SOURCES=${sources.join(";")}`,
  );
  await runTool(
    "protoc",
    `--proto_path=${consumerDirectory}`,
    "--include_imports",
    `--descriptor_set_out=${descriptorSetPath}`,
    "train.proto",
  );
}
