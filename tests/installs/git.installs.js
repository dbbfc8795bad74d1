import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { projectDirectory as checkout } from "../support/subprocess.js";
import { expectedFullResult } from "./support/cases.js";
import { createCommandRunner } from "./support/commands.js";
import { project, parseResult, temporaryDirectory } from "./support/project.js";

// A repository with the working tree's files, including uncommitted changes.
const repository = path.join(temporaryDirectory, "repository");

beforeAll(async () => {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const file of (await createCommandRunner(checkout).run("git", ...list)).stdout.split("\0")) {
    const source = path.join(checkout, file);
    if (file && existsSync(source)) cpSync(source, path.join(repository, file));
  }
  const settings = ["user.name=test", "user.email=", "commit.gpgSign=false"];
  const git = (...args) =>
    createCommandRunner(repository).run("git", ...settings.flatMap((one) => ["-c", one]), ...args);
  await git("init");
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Sources");
});

test("the postprepare script builds nothing in a checkout", async () => {
  await createCommandRunner(repository).run("npm", "run", "postprepare");
  expect(existsSync(path.join(repository, "build"))).toBe(false);
});

test("npm install from a git URL builds the package", { timeout: 1_800_000 }, async () => {
  const user = path.join(temporaryDirectory, "from-git");
  mkdirSync(user);
  writeFileSync(path.join(user, "package.json"), '{ "type": "module" }');
  for (const file of ["check.js", "import.js", "inputs.js", "run.js", "tensor.pb"]) {
    cpSync(path.join(project, file), path.join(user, file));
  }
  const { run } = createCommandRunner(user);
  await run("npm", "install", `git+file://${repository}`);
  expect(parseResult(await run("node", "import.js"))).toEqual(expectedFullResult);
  expect((await run("npx", "--no", "tensorproto", "show", "tensor.pb")).stdout).toMatch("float32");
});
