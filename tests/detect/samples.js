// Realistic messages of any size, in each encoding.
import { messageType, open, toTensorProto } from "tensorproto";
import { expect } from "vitest";

export const encodeUtf8 = (text) => new TextEncoder().encode(text);
const createList = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const createMap = (count, make) =>
  Object.fromEntries(createList(count, (i) => [`key_${i}`, make(i)]));
const createFloats = (count) => Float32Array.from({ length: count }, (_, i) => Math.sin(i + 1));
const tensor = (count) => toTensorProto({ shape: [count], data: createFloats(count) });
const shape = { dim: [{ size: -1 }, { size: 28 }] };

const node = (i) => ({
  name: `layer_${i}/kernel`,
  op: i % 2 ? "MatMul" : "Const",
  input: i % 2 ? [`layer_${i - 1}/kernel`, "x"] : [],
  attr: i % 2 ? { T: { type: "DT_FLOAT" } } : { value: { tensor: tensor(12) } },
});
const graph = (size) => ({ node: createList(size, node), versions: { producer: 1205 } });
const metaGraph = (size) => ({
  metaInfoDef: { tags: ["serve"], tensorflowVersion: "2.19.1" },
  graphDef: graph(size),
  signatureDef: { main: { inputs: { x: { name: "x:0", dtype: "DT_FLOAT", tensorShape: shape } } } },
});
const feature = (i) =>
  [
    { int64List: { value: [i, 300] } },
    { floatList: { value: createFloats(3) } },
    { bytesList: { value: [encodeUtf8("cat")] } },
  ][i % 3];
const modelSpec = { name: "resnet", signatureName: "serving_default" };
const request = (size) => ({ modelSpec, inputs: createMap(size, () => tensor(8)) });
const scalar = (i) => ({ tag: `loss/${i}`, simpleValue: 0.25 });

export const builders = {
  TensorProto: (size) => tensor(size * 16),
  GraphDef: graph,
  MetaGraphDef: metaGraph,
  SavedModel: (size) => ({ savedModelSchemaVersion: 1, metaGraphs: [metaGraph(size)] }),
  ConfigProto: (size) => ({
    deviceCount: createMap(size, (i) => i),
    gpuOptions: { allowGrowth: true, perProcessGpuMemoryFraction: 0.5 },
    allowSoftPlacement: true,
  }),
  Example: (size) => ({ features: { feature: createMap(size, feature) } }),
  SequenceExample: (size) => ({
    context: { feature: createMap(1, feature) },
    featureLists: { featureList: createMap(size, () => ({ feature: createList(3, feature) })) },
  }),
  Event: (size) => ({ wallTime: 1.7e9, step: 5, summary: { value: createList(size, scalar) } }),
  OpList: (size) => ({
    op: createList(size, (i) => ({
      name: `Op${i}`,
      inputArg: [{ name: "x", typeAttr: "T" }],
      attr: [{ name: "T", type: "type" }],
    })),
  }),
  RunMetadata: (size) => ({
    stepStats: {
      devStats: [
        {
          device: "/cpu:0",
          nodeStats: createList(size, (i) => ({ nodeName: `n${i}`, allStartMicros: 1e15 })),
        },
      ],
    },
  }),
  "serving.PredictRequest": request,
  "serving.PredictResponse": (size) => ({ modelSpec, outputs: createMap(size, () => tensor(8)) }),
  "serving.PredictionLog": (size) => ({ predictLog: { request: request(size) } }),
  "serving.ModelServerConfig": (size) => ({
    modelConfigList: {
      config: createList(size, (i) => ({
        name: `m${i}`,
        basePath: `/models/m${i}`,
        modelPlatform: "tensorflow",
      })),
    },
  }),
};

export const encodings = ["binary", "text", "json"];

export function encodeSample(name, size, encoding = "binary") {
  const type = messageType(`tensorflow.${name}`);
  const message = builders[name](size);
  if (encoding === "binary") return type.encode(message);
  return encodeUtf8(encoding === "text" ? type.toText(message) : type.toJson(message));
}

export const openText = (text, options) => open(encodeUtf8(text), options);

/** Returns the error that `open` throws. */
export async function captureOpenError(input, options) {
  const opening = open(typeof input === "string" ? encodeUtf8(input) : input, options);
  const outcome = await opening.then(
    (file) => ({ name: `a ${file.type}` }),
    (error) => error,
  );
  expect(outcome.name).toBe("TensorProtoError");
  return outcome;
}
