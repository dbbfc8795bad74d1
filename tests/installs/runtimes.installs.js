import { expect, test } from "vitest";
import { expectedFullResult, messages } from "./support/cases.js";
import { parseResult, run } from "./support/project.js";

const { BUN_BIN: bun, DENO_BIN: deno } = process.env;

test("Deno, with no permissions", async () => {
  expect(parseResult(await run(deno, "run", "--cached-only", "import.js"))).toEqual(
    expectedFullResult,
  );
});

test.each(["import.js", "require.cjs"])("Bun runs %s", async (script) => {
  expect(parseResult(await run(bun, "--no-install", script))).toEqual(expectedFullResult);
});

test.each([
  ["Deno", [deno, "run", "--cached-only", "--allow-read"]],
  ["Bun", [bun, "--no-install"]],
])("%s opens a path", async (_, command) => {
  expect(await run(...command, "path.js")).toEqual({
    stdout: "tensorflow.TensorProto\n",
    stderr: "",
  });
});

test("workerd", async () => {
  // As Wrangler bundles: with these conditions, and each .wasm file as a module of its own.
  const bundled = await run(
    "esbuild",
    "workerd/worker.js",
    ...["--bundle", "--format=esm", "--conditions=workerd,worker,browser", "--log-level=warning"],
    ...["--loader:.wasm=copy", "--asset-names=[name]", "--outdir=workerd/out"],
  );
  expect(bundled.stderr).toBe("");
  const { stdout } = await run("node_modules/.bin/workerd", "test", "workerd/config.capnp");
  expect(JSON.parse(stdout)).toEqual({ atStart: messages, inHandler: expectedFullResult });
});
