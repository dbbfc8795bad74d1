import { join } from "node:path";
import { decodeTensor, open } from "tensorproto";
import { expect, test } from "vitest";
import { getFaultPath } from "../support/data.js";
import {
  createTarGz,
  createTfjsFiles,
  encodeSignatureModel,
  readTree,
} from "../support/weights.js";
import { createWorkspace } from "./workspace.js";

const { runCli, readFile, writeFile, resolvePath } = createWorkspace("faults");
const weights = [{ name: "w", shape: [2], dtype: "float32" }];
for (const { path, file } of createTfjsFiles(weights, Float32Array.of(1, 2))) writeFile(path, file);

writeFile("serving/10/saved_model.pb", encodeSignatureModel());

test("a TensorFlow.js model equals its export, and its shards are not overwritten", () => {
  expect(runCli("export model.json -o w.safetensors").status).toBe(0);
  expect(runCli("diff model.json w.safetensors")).toMatchObject({ status: 0, stderr: "" });
  expect(runCli("export model.json --to npz -o shard1.bin").stderr).toMatch(
    /is a file of the input/,
  );
});

test("an archive is shown as its model, and is not overwritten", async () => {
  writeFile("model.tar.gz", await createTarGz(readTree(getFaultPath("serving/1"), "export/")));
  const { stdout, stderr } = runCli("show model.tar.gz");
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/^# model.tar.gz: tensorflow.SavedModel, binary, tar.gz/),
    expect.stringMatching(/read export in the archive/),
  ]);
  expect(runCli("convert model.tar.gz --to binary -o model.tar.gz").stderr).toMatch(/its archive/);
});

test("request writes a warm-up file that has each batch size", async () => {
  const path = join("serving/10/assets.extra", "tf_serving_warmup_requests");
  const command = `request serving --model-name m --batch-size 1 --batch-size 8 -o ${path}`;
  expect(runCli(command).status).toBe(0);
  const logs = await Array.fromAsync((await open(resolvePath(path))).records());
  const requests = logs.map(({ predictLog }) => predictLog.request);
  expect(requests.map(({ inputs }) => decodeTensor(Object.values(inputs)[0]).shape[0])).toEqual([
    1, 8,
  ]);
  expect(requests[0].modelSpec).toMatchObject({ name: "m", signatureName: "serving_default" });
  expect(runCli(command).stderr).toMatch(/is a file of the input/);
});

test("request converts between REST and binary", () => {
  writeFile("row.json", runCli("request serving --to rest-row").stdout);
  expect(runCli("request serving row.json -o request.pb").status).toBe(0);
  expect(runCli("request serving request.pb --to rest-row").stdout).toBe(
    readFile("row.json", "utf8"),
  );
  expect(runCli("request serving --signature serving").stderr).toMatch(/no signature "serving"/);
});
