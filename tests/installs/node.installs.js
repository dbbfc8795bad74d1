import { describe, expect, test } from "vitest";
import { expectedFullResult, messages } from "./support/cases.js";
import { parseResult, run } from "./support/project.js";

describe.each([[[]], [["--disallow-code-generation-from-strings"]]])("node %j", (flags) => {
  test.each(["import.js", "require.cjs"])("%s", async (script) => {
    expect(parseResult(await run("node", ...flags, script))).toEqual(expectedFullResult);
  });

  test("require of the descriptions", async () => {
    const code = `JSON.stringify(require("tensorproto/descriptions").describe("tensorflow.GraphDef"))`;
    expect(parseResult(await run("node", ...flags, "--print", code))).toMatch(/graph/i);
  });

  test("npx tensorproto", async () => {
    const npx = (...args) =>
      run("npx", "--no", `--node-options=${flags.join(" ")}`, "--", "tensorproto", ...args);
    expect((await npx("show", "tensor.pb")).stdout).toMatch(/float32.*1\.5 +-2/s);
    expect((await npx("convert", "config.pb", "--to", "text")).stdout).toBe(messages.config);
  });
});

test("import and require give the same library", async () => {
  const code = `import("tensorproto").then(({ TensorProtoError }) =>
    console.log(TensorProtoError === require("tensorproto").TensorProtoError))`;
  expect(parseResult(await run("node", "--input-type=commonjs", "--eval", code))).toBe(true);
});
