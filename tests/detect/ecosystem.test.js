import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadSchema, messageType, open, writeRecords } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory } from "../support/data.js";
import { projectDirectory } from "../support/subprocess.js";

const TEXTS = {
  "object_detection.protos.TrainEvalPipelineConfig": `
    model { ssd { num_classes: 2 feature_extractor { type: "ssd_mobilenet_v2" } } }
    train_config { batch_size: 8 fine_tune_checkpoint: "model.ckpt" }`,
  "object_detection.protos.StringIntLabelMap": `
    item { id: 1 name: "/m/1" display_name: "cat" } item { id: 2 name: "/m/2" display_name: "dog" }`,
  "tensorflow.metadata.v0.Schema": `
    feature { name: "age" type: INT presence { min_fraction: 1 } shape { dim { size: 1 } } }`,
  "tensorflow.metadata.v0.DatasetFeatureStatisticsList": `
    datasets { num_examples: 3 features { path { step: "age" } num_stats { mean: 2.5 max: 4 } } }`,
  "tensorflow.metadata.v0.Anomalies": `
    anomaly_info { key: "age" value { severity: ERROR reason { type: SCHEMA_NEW_COLUMN } } }
    anomaly_name_format: SERIALIZED_PATH`,
  "tensorflow.profiler.XSpace": `
    planes { id: 1 name: "/host:CPU" lines { id: 2 events { metadata_id: 1 duration_ps: 5 } } }`,
};

describe.each(Object.entries(TEXTS))("%s", (typeName, text) => {
  const type = messageType(typeName);
  const message = type.fromText(text);

  test.each([
    ["text", Buffer.from(text)],
    ["json", Buffer.from(type.toJson(message))],
    ["binary", type.encode(message)],
  ])("is detected in %s", async (encoding, bytes) => {
    const file = await open(bytes);
    expect([file.type, file.encoding, file.message]).toEqual([typeName, encoding, message]);
    expect(file.messageType).toBe(type);
  });
});

test("statistics are detected in a file of records", async () => {
  const type = messageType("DatasetFeatureStatisticsList");
  const file = await open(writeRecords([type.encode(type.fromText(TEXTS[type.typeName]))]));
  expect([file.kind, file.type]).toEqual(["records", type.typeName]);
});

test("the file name breaks a tie with a type of TensorFlow", async () => {
  const bytes = messageType("XSpace").encode({ planes: [{ name: "/host:CPU" }] });
  expect((await open(bytes)).type).not.toBe("tensorflow.profiler.XSpace");
  expect((await open(bytes, { name: "host.xplane.pb" })).type).toBe("tensorflow.profiler.XSpace");
});

test("binary entries without ids are not a label map", async () => {
  const item = ["weights", "bias", "scale"].map((name) => ({ name, displayName: "trainable" }));
  const bytes = messageType("StringIntLabelMap").encode({ item });
  const { type } = await open(bytes).catch((error) => ({ type: error.code }));
  expect(type).not.toContain("StringIntLabelMap");
});

test("a misspelled field of a pipeline config has its location", async () => {
  await expect(open(Buffer.from("train_config {\n  batch_sise: 8\n}"))).rejects.toMatchObject({
    line: 2,
    reason: expect.stringContaining("batch_size"),
  });
});

test("the user's schema replaces a built-in type of the same name", async () => {
  const schema = loadSchema(readFileSync(`${projectDirectory}build/generated/builtin.binpb`));
  const file = await open(Buffer.from('item { id: 1 name: "cat" }'), { schema });
  expect(file.messageType).toBe(schema.messageType("StringIntLabelMap"));
  expect(file.alternatives).toEqual([]);
});

test("short names of TensorFlow's types take precedence", () => {
  expect(["Feature", "Dim", "Schema"].map((name) => messageType(name).typeName)).toEqual([
    "tensorflow.Feature",
    "tensorflow.TensorShapeProto.Dim",
    "tensorflow.metadata.v0.Schema",
  ]);
});

test.skipIf(!corpusDirectory)("public files are detected by content alone", async () => {
  const directory = join(corpusDirectory, "user-schema");
  const shortNames = [
    [/\.config$/, "TrainEvalPipelineConfig"],
    [/label_?map\.pbtxt$/, "StringIntLabelMap"],
    [/schema\.pbtxt$/, "Schema"],
    [/Stats\.pb$/, "DatasetFeatureStatisticsList"],
  ];
  const paths = readdirSync(directory, { recursive: true });
  for (const [pattern, shortName] of shortNames) {
    const matches = paths.filter((path) => pattern.test(path));
    expect(matches).not.toEqual([]);
    for (const path of matches) {
      const { type, isCertain } = await open(readFileSync(join(directory, path)));
      expect([path, type, isCertain]).toEqual([path, messageType(shortName).typeName, true]);
    }
  }
});
