import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createCommandRunner } from "./support/commands.js";
import { files, project, run, tarball, temporaryDirectory } from "./support/project.js";

const readInstalledFile = (file) =>
  readFileSync(path.join(project, "node_modules/tensorproto", file), "utf8");

test("the tarball contains only the published files", () => {
  const isSupporting = (file) =>
    /^dist\/(types\/.*\.d\.m?ts|(vendor\/|node-)[\w-]+\.js)$/.test(file);
  expect(files.filter((file) => !isSupporting(file)).sort()).toEqual([
    "LICENSE",
    "README.md",
    "dist/THIRD-PARTY-NOTICES.txt",
    "dist/cli-main.cjs",
    "dist/cli.js",
    "dist/descriptions.cjs",
    "dist/descriptions.js",
    "dist/full.wasm",
    "dist/index.browser.js",
    "dist/index.cjs",
    "dist/index.node.js",
    "dist/index.standalone.js",
    "dist/index.workerd.js",
    "dist/small.wasm",
    "dist/types/package.json",
    "dist/worker.js",
    "package.json",
  ]);
  expect(files.filter((file) => file.includes("/platform/"))).toEqual([]);
});

test("the package has no dependencies and no install script", () => {
  const lock = JSON.parse(readFileSync(path.join(project, "package-lock.json"), "utf8"));
  expect(lock.packages["node_modules/tensorproto"]).not.toHaveProperty("dependencies");
  expect(lock.packages["node_modules/tensorproto"]).not.toHaveProperty("hasInstallScript");
});

test("npm installs the tarball without a warning", async () => {
  const directory = path.join(temporaryDirectory, "from-tarball");
  mkdirSync(directory);
  writeFileSync(path.join(directory, "package.json"), "{}");
  const { stdout, stderr } = await createCommandRunner(directory).run("npm", "install", tarball);
  expect(stdout).toContain("added 1 package");
  expect(stdout + stderr).not.toMatch(/warn|prepare/i);
});

test.each([
  ["fmt", "Victor Zverovich"],
  ["fast_float", "The fast_float authors"],
  ["Emscripten", "Emscripten authors"],
  ["musl", "Rich Felker"],
  ["libc++", "LLVM Exceptions"],
  ["libc++abi", "LLVM Exceptions"],
  ["compiler-rt", "LLVM Exceptions"],
  ["client-zip", "David Junger"],
  ["pako", "Vitaly Puzrin"],
  ["snappyjs", "Zhipeng Jia"],
  ["zlib, as ported in pako", "Mark Adler"],
])("the notices contain the license of %s", (name, marker) => {
  const sections = readInstalledFile("dist/THIRD-PARTY-NOTICES.txt").split(
    /^######## (.*) ########$/m,
  );
  const text = sections[sections.indexOf(name) + 1];
  expect(text).toContain(marker);
  expect(text).toMatch(/Permission is (hereby )?granted/);
});

test("publint reports no problems", async () => {
  const { stdout } = await run("node_modules/.bin/publint", "--strict", tarball);
  expect(stdout).toContain("All good!");
});

test("Are The Types Wrong reports no problems", async () => {
  const { stdout } = await run("node_modules/.bin/attw", "--no-definitely-typed", tarball);
  expect(stdout).toContain("No problems found");
});

test.each([
  ["nodenext", "nodenext", ["mts", "cts"]],
  ["node16", "node16", ["cts"]],
  ["bundler", "esnext", ["ts"]],
])("a strict program compiles under %s", async (moduleResolution, module, extensions) => {
  const consumer = new URL("../package/consumer/", import.meta.url);
  const { compilerOptions } = JSON.parse(readFileSync(new URL("tsconfig.json", consumer), "utf8"));
  const directory = path.join(project, "types", moduleResolution);
  mkdirSync(directory, { recursive: true });
  const sources = extensions.map((extension) => `consumer.${extension}`);
  for (const source of sources) {
    copyFileSync(new URL("consumer.ts", consumer), path.join(directory, source));
  }
  const settings = {
    module,
    moduleResolution,
    verbatimModuleSyntax: false,
    skipDefaultLibCheck: true,
  };
  const config = path.join(directory, "tsconfig.json");
  writeFileSync(
    config,
    JSON.stringify({ compilerOptions: { ...compilerOptions, ...settings }, files: sources }),
  );
  expect((await run("tsc", "--project", config)).stdout).toBe("");
});
