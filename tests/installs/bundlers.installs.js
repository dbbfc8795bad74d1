import { copyFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { expectedFullResult, messages } from "./support/cases.js";
import { visitInChromium } from "./support/chromium.js";
import { project, parseResult, run, temporaryDirectory, serve } from "./support/project.js";
import { serveDirectory } from "./support/site.js";

const expectedPageResult = { page: expectedFullResult, worker: expectedFullResult };

/** Returns a path outside the project, where a bundle cannot resolve node_modules. */
const getOutputPath = (name) => path.join(temporaryDirectory, name);

async function visitScripts(directory) {
  copyFileSync(path.join(project, "web/index.html"), path.join(directory, "index.html"));
  return visitInChromium(await serveDirectory(directory));
}

describe("Vite", () => {
  const build = (app) => run("vite", "build", app, "--emptyOutDir", "--outDir", getOutputPath(app));

  test("dev server", async () => {
    const server = await serve("vite", "web", "--host", "127.0.0.1", "--port", "0");
    expect(await visitInChromium(server.url)).toEqual(expectedPageResult);
    expect(server.output()).not.toMatch(/warn|error|\(!\)/i);
  });

  test("build of tensors and messages", async () => {
    expect((await build("small")).stderr).toBe("");
    expect(await visitInChromium(await serveDirectory(getOutputPath("small")))).toEqual(messages);
  });

  test("build of all exports, with only size warnings", async () => {
    const size = /^\[plugin .*\n\(!\) Some chunks are larger .*\n(- .*\n)+/;
    expect((await build("web")).stderr.replace(size, "").trim()).toBe("");
    expect(await visitInChromium(await serveDirectory(getOutputPath("web")))).toEqual(
      expectedPageResult,
    );
  });
});

describe("webpack", () => {
  const build = async (...args) => parseResult(await run("node", "webpack.js", ...args));

  test("for browsers, with only size warnings", async () => {
    const warnings = await build("web", "./web/main.js", getOutputPath("webpack"));
    const size = /^((asset|entrypoint) size limit|webpack performance recommendations)/;
    expect(warnings.filter((text) => !size.test(text))).toEqual([]);
    expect(await visitScripts(getOutputPath("webpack"))).toEqual(expectedPageResult);
  });

  test("for Node", async () => {
    expect(await build("node", "./import.js", getOutputPath("webpack-node"))).toEqual([]);
    expect(parseResult(await run("node", getOutputPath("webpack-node/main.js")))).toEqual(
      expectedFullResult,
    );
  });
});

describe("esbuild", () => {
  async function build(...args) {
    expect((await run("esbuild", "--bundle", "--log-level=warning", ...args)).stderr).toBe("");
  }

  test("for browsers", async () => {
    await build(
      "web/main.js",
      "web/worker.js",
      "--format=esm",
      `--outdir=${getOutputPath("esbuild")}`,
    );
    expect(await visitScripts(getOutputPath("esbuild"))).toEqual(expectedPageResult);
  });

  test.each([
    ["import.js", "esm", "bundle.mjs"],
    ["require.cjs", "cjs", "bundle.cjs"],
  ])("for Node, of %s", async (entry, format, name) => {
    await build(entry, "--platform=node", `--format=${format}`, `--outfile=${getOutputPath(name)}`);
    expect(parseResult(await run("node", getOutputPath(name)))).toEqual(expectedFullResult);
  });
});
