// Runs each `js` block of the README and the docs, in a directory with the files that TensorFlow wrote.
import { execFile } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as library from "tensorproto";
import { expect, onTestFinished, test } from "vitest";
import { dataDirectory } from "../support/data.js";
import { projectDirectory } from "../support/subprocess.js";

const pages = readdirSync(join(projectDirectory, "docs")).filter((name) => name.endsWith(".md"));
const examples = ["README.md", ...pages.map((name) => `docs/${name}`)].flatMap((page) => {
  const text = readFileSync(join(projectDirectory, page), "utf8");
  return [...text.matchAll(/^```js\n(.*?)^```$/gms)].map(({ 1: code, index }) => ({
    location: `${page}:${text.slice(0, index).split("\n").length}`,
    code,
  }));
});

test.each(examples)("$location", async ({ code }) => {
  // Inside the project, where "tensorproto" names the built package.
  const temporaryDirectory = join(projectDirectory, "build", "examples");
  mkdirSync(temporaryDirectory, { recursive: true });
  const cwd = mkdtempSync(join(temporaryDirectory, "run-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(join(dataDirectory, "written"), cwd, { recursive: true });
  writeFileSync(join(cwd, "example.js"), code);
  const { stderr } = await promisify(execFile)(process.execPath, ["example.js"], { cwd });
  expect(stderr).toBe("");
});

test("the API page names every export but the types of proto/", () => {
  const page = readFileSync(join(projectDirectory, "docs/api.md"), "utf8");
  const isOwn = ([name, value]) => typeof value === "function" || /^[a-z]/.test(name);
  const names = Object.entries(library)
    .filter(isOwn)
    .map(([name]) => name);
  expect(names).toContain("open");
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
