import { cpSync } from "node:fs";
import { toNpy } from "tensorproto";
import { expect, test } from "vitest";
import { getModelPath } from "../checkpoint/support.js";
import { createWorkspace } from "./workspace.js";

const { runCli, resolvePath, writeFile } = createWorkspace();
cpSync(getModelPath("scorer"), resolvePath("model"), { recursive: true });
writeFile("values.npy", toNpy({ data: Float64Array.of(NaN, 3) }));

test("a replacement reaches the model, and --stats names its NaN", () => {
  expect(runCli("copy model -o edited --replace scorer/weight=values.npy").stdout).toMatch(
    "1 replaced",
  );
  const { stdout } = runCli("tensors edited scorer/* --stats");
  expect(stdout).toMatch(/scorer\/weight +float32 +\[2\] +3 +3 +3 +0 +0 +1 +0\n/);
  expect(stdout).toMatch(/\n\nscorer\/weight has 1 NaN\n$/);
});

test.for(["model -o model/", "sliced -o sliced", "sliced/ckpt.data-00000-of-00002 -o sliced/ckpt"])(
  "copy %s does not replace its input",
  (operands) => {
    expect(runCli(`copy ${operands}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching("is the input"),
    });
  },
);

test("show does not count the object graph", () => {
  const { stdout } = runCli(["show", getModelPath("keras3")]);
  expect(stdout).toMatch("16 variables");
  expect(stdout).not.toMatch("OBJECT_GRAPH");
});
