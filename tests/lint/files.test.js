import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  applyFix,
  checkFile,
  ConfigProto,
  lintFile,
  open,
  PredictionLog,
  PredictRequest,
  SavedModel,
  writeRecords,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory, dataDirectory } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";

const lintSource = async (source, options) => lintFile(await open(source, options));
const CONFIG = { allowSoftPlacement: true, gpuOptions: { visibleDeviceList: "-1" } };

test.each([
  ["binary", ConfigProto.encode(CONFIG)],
  ["JSON", Buffer.from(ConfigProto.toJson(CONFIG))],
])("a %s config is linted and corrected by path", async (_, bytes) => {
  const options = { type: "ConfigProto" };
  const findings = await lintSource(bytes, options);
  expect(findings).toMatchObject([{ path: "gpu_options.visible_device_list" }]);
  expect((await open(applyFix(bytes, findings[0], options), options)).message).toMatchObject({
    deviceCount: { GPU: 0 },
    gpuOptions: { visibleDeviceList: "" },
  });
});

test("text with ignored fields has locations, also when it is compressed", async () => {
  const bytes = gzipSync('zebra: 1\ngpu_options { visible_device_list: "-1" }');
  const findings = await lintSource(bytes, { type: "ConfigProto", ignoreUnknown: true });
  expect(findings).toMatchObject([{ line: 2, column: 36 }]);
});

test("a user's older version of a built-in type is linted", async () => {
  const schema = Buffer.from(
    "package tensorflow; message GPUOptions { optional string visible_device_list = 5; }",
  );
  const findings = await lintSource(Buffer.from('visible_device_list: "x"'), { schema });
  expect(findings).toMatchObject([{ rule: "visible-device-list" }]);
});

test.each([
  ["at its relative path", "data/pets.pbtxt", "data/pets.pbtxt", ["num-classes"]],
  ["by its base name", "/content/pets.pbtxt", "pets.pbtxt", ["num-classes"]],
  ["as the only one beside the config", "other.pbtxt", "label_map.pbtxt", ["num-classes"]],
  ["nowhere", "other.pbtxt", "graph.pbtxt", []],
])("the label map is found %s", async (_, declaredPath, path, rules) => {
  const config = `model { ssd { num_classes: 90 } }
    train_input_reader { label_map_path: "${declaredPath}" }`;
  const directory = createTemporaryDirectory([
    { path: "pipeline.config", file: config },
    { path, file: 'item { id: 1 name: "cat" }' },
  ]);
  const findings = await lintSource(join(directory, "pipeline.config"));
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

describe("a warm-up file", async () => {
  const encodeRecords = (records) => new Response(writeRecords(records)).bytes();
  const name = "tf_serving_warmup_requests";
  const request = { modelSpec: { name: "model" }, inputs: { x: { dtype: "DT_FLOAT" } } };
  const log = PredictionLog.encode({ predictLog: { request } });
  const graph = SavedModel.encode({ metaGraphs: [{ graphDef: {} }] });

  test.each([
    ["records", await encodeRecords(Array(1000).fill(log)), undefined],
    ["too many records", await encodeRecords(Array(1001).fill(log)), "more than 1000"],
    ["one message", log, "not records"],
    ["compressed", gzipSync(await encodeRecords([log])), "compressed"],
    ["requests", await encodeRecords([PredictRequest.encode(request)]), "PredictRequest records"],
  ])("that is %s", async (_, file, reason) => {
    const model = [
      { path: "saved_model.pb", file: graph },
      { path: `assets.extra/${name}`, file },
    ];
    const expected = reason
      ? [{ rule: "warmup-file", reason: expect.stringContaining(reason) }]
      : [];
    expect(await lintSource(file, { name })).toMatchObject(expected);
    expect(await lintSource(model)).toMatchObject(expected);
    expect(await checkFile(await open(model))).toMatchObject({ assetCount: 1 });
  });

  test.each(['{"instances": [1]}', "predict_log { typo", "x"])(
    "that is the text %s is a finding, and no error",
    async (text) => {
      const model = await open([
        { path: "saved_model.pb", file: graph },
        { path: `assets.extra/${name}`, file: Buffer.from(text) },
      ]);
      expect(await lintFile(model)).toMatchObject([{ rule: "warmup-file" }]);
      expect(await checkFile(model)).toMatchObject({ assetCount: 1 });
    },
  );
});

describe.each([
  ["TensorFlow wrote", join(dataDirectory, "written"), []],
  // Its train_input_reader still has the placeholder.
  ["are public", corpusDirectory, ["faster_rcnn_inception_v2_pets.config:125 placeholder-path"]],
])("files that %s", (_, directory, expected) => {
  test.skipIf(!directory)("have no findings if they work", async () => {
    const actual = [];
    for (const name of readdirSync(directory, { recursive: true })) {
      const path = join(directory, name);
      const isModel = statSync(path).isDirectory() && readdirSync(path).includes("saved_model.pb");
      const file =
        (isModel || statSync(path).isFile()) && (await open(path).catch(() => undefined));
      for (const { rule, line } of file ? await lintFile(file) : [])
        actual.push(`${basename(path)}:${line} ${rule}`);
    }
    expect(actual).toEqual(expected);
  });
});
