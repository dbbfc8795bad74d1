import { ConfigProto } from "tensorproto";
import { describe as explain } from "tensorproto/descriptions";
import { expect, test } from "vitest";
import { createWorkspace } from "./workspace.js";

const { runCli } = createWorkspace();
const runJson = (line) => JSON.parse(runCli(`${line} --json`).stdout);

test("lists each field with its description", () => {
  expect(
    runJson("fields ConfigProto").fields.map(({ name, description }) => [name, description]),
  ).toEqual(ConfigProto.fields.map(({ name }) => [name, explain("tensorflow.ConfigProto", name)]));
  expect(runCli("fields ConfigProto").stdout).toContain("device_count = 1: map<string, int32>\n");
});

test("finds nested types and enums by name and by path", () => {
  expect(runJson("fields ConfigProto.gpuOptions.experimental").type).toBe(
    "tensorflow.GPUOptions.Experimental",
  );
  expect(runJson("fields DataType").values[1]).toMatchObject({ name: "DT_FLOAT", number: 1 });
  expect(runJson("fields RewriterConfig.remapping").type).toBe("tensorflow.RewriterConfig.Toggle");
});

test("--recursive lists each used type once, also in a cycle", () => {
  const types = runJson("fields TensorProto --recursive").map(({ type }) => type);
  expect(types).toContain("tensorflow.VariantTensorDataProto");
  expect(types).toEqual([...new Set(types)]);
});
