// Seeded inputs with the structure of TensorFlow's output.
import { encodeTensor, Event, Example, GraphDef, PredictRequest, toTensorProto } from "tensorproto";

let state = 1;

/** Resets the generator, so that an input does not depend on the inputs created before it. */
export function resetSeed() {
  state = 1;
}

/** Returns a pseudorandom number in [0, 1). */
function getRandomFraction() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

const getRandomInteger = (limit) => Math.floor(getRandomFraction() * limit);
const pickRandom = (items) => items[getRandomInteger(items.length)];
const encodeUtf8 = (text) => new TextEncoder().encode(text);
const createWeights = (length) =>
  Float32Array.from({ length }, () => (getRandomFraction() + getRandomFraction() - 1) / 4);
const WORDS = "the of model tensor graph layer training session value naïve output input".split(
  " ",
);
const createSentence = () =>
  Array.from({ length: 2 + getRandomInteger(8) }, () => pickRandom(WORDS)).join(" ");

/** Returns an integer whose bit count is uniform up to `maxBits`. One in eight is negative. */
const createMixedInteger = (maxBits) =>
  Math.floor(2 ** (maxBits * getRandomFraction())) * (getRandomInteger(8) === 0 ? -1 : 1);

const valueGenerators = {
  float32: createWeights,
  float16: createWeights,
  // Token IDs: frequent words have low IDs.
  int64: (length) =>
    BigInt64Array.from({ length }, () => BigInt(Math.floor(50_000 * getRandomFraction() ** 2))),
  uint8: (length) => Uint8Array.from({ length }, () => getRandomInteger(256)),
  int8: (length) => Int8Array.from({ length }, () => getRandomInteger(256) - 128),
  string: (length) => Array.from({ length }, createSentence),
  // Microseconds since the epoch.
  timestamps: (length) =>
    BigInt64Array.from({ length }, () => BigInt(1.7e15 + getRandomInteger(1e13))),
  // pbf reads an int64 as a number, so 52 bits is the maximum.
  mixedInt64: (length) => BigInt64Array.from({ length }, () => BigInt(createMixedInteger(52))),
  mixedInt32: (length) => Int32Array.from({ length }, () => createMixedInteger(31)),
};

export function createTensor(dtype, length, typedFields, distribution) {
  return encodeTensor(
    { dtype, shape: [1, length], data: valueGenerators[distribution](length) },
    { typedFields },
  );
}

function createConstantNode(name, data) {
  const value = { tensor: toTensorProto({ data }, { typedFields: data.length === 1 }) };
  return { name, op: "Const", attr: { dtype: { type: value.tensor.dtype }, value } };
}

const createBoolAttribute = () => ({ b: getRandomFraction() < 0.5 });
const createStringGenerator = (text) => () => ({ s: encodeUtf8(text) });
const createIntListGenerator =
  (...i) =>
  () => ({ list: { i } });
const createIndexTypeAttribute = () => ({ type: "DT_INT32" });
const createSmallIntAttribute = () => ({ i: getRandomInteger(4) });

const ATTRIBUTES = {
  Add: {},
  Identity: {},
  Mul: {},
  Relu: {},
  Assign: { use_locking: createBoolAttribute, validate_shape: createBoolAttribute },
  BiasAdd: { data_format: createStringGenerator("NHWC") },
  Cast: {
    DstT: createIndexTypeAttribute,
    SrcT: createIndexTypeAttribute,
    Truncate: createBoolAttribute,
  },
  ConcatV2: { N: createSmallIntAttribute, Tidx: createIndexTypeAttribute },
  Conv2D: { padding: createStringGenerator("SAME"), strides: createIntListGenerator(1, 2, 2, 1) },
  ExpandDims: { Tdim: createIndexTypeAttribute },
  Fill: { index_type: createIndexTypeAttribute },
  FusedBatchNorm: { epsilon: () => ({ f: 0.001 }), is_training: createBoolAttribute },
  MatMul: { transpose_a: createBoolAttribute, transpose_b: createBoolAttribute },
  Pack: { N: createSmallIntAttribute, axis: createSmallIntAttribute },
  RandomUniform: { seed: createSmallIntAttribute, seed2: createSmallIntAttribute },
  Reshape: { Tshape: createIndexTypeAttribute },
  Shape: { out_type: createIndexTypeAttribute },
  Sum: { Tidx: createIndexTypeAttribute, keep_dims: createBoolAttribute },
};
const OPS = Object.keys(ATTRIBUTES);

function createOperationNode(name, op, previousNodes) {
  const attr = { T: { type: "DT_FLOAT" } };
  for (const [key, value] of Object.entries(ATTRIBUTES[op])) attr[key] = value();
  if (getRandomFraction() < 0.8) {
    const dim = Array.from({ length: getRandomInteger(4) }, () => ({
      size: pickRandom([-1, 3, 64, 256]),
    }));
    attr._output_shapes = { list: { shape: [{ dim }] } };
  }
  const input = Array.from(
    { length: 1 + getRandomInteger(2) },
    () => pickRandom(previousNodes.slice(-30)).name,
  );
  return { name, op, input, attr };
}

/**
 * A quarter of its nodes are constants, with `weightCount` floats or else a few integers. As in
 * public models, a node has a name of 50 characters and 2 or 3 attributes, in some 30 combinations.
 */
export function createGraph(nodeCount, weightCount) {
  const node = [];
  for (let i = 0; i < nodeCount; i++) {
    const op = i % 4 === 0 ? "Const" : OPS[Math.floor(OPS.length * getRandomFraction() ** 2)];
    const layer = pickRandom(["convolution", "batch_normalization", "fully_connected"]);
    const name = `model/encoder/block_${i >> 5}/${layer}/${op}_${i}`;
    const createData = () =>
      weightCount
        ? createWeights(weightCount)
        : Int32Array.from({ length: 1 + getRandomInteger(3) }, () => getRandomInteger(99));
    node.push(
      op === "Const" ? createConstantNode(name, createData()) : createOperationNode(name, op, node),
    );
  }
  return GraphDef.encode({ node, versions: { producer: 1987 } });
}

/** Enum values are numbers, which the `create` of every implementation accepts. */
export const config = {
  deviceCount: { CPU: 4, GPU: 1 },
  intraOpParallelismThreads: 8,
  interOpParallelismThreads: 2,
  gpuOptions: {
    perProcessGpuMemoryFraction: 0.8,
    allocatorType: "BFC",
    allowGrowth: true,
    visibleDeviceList: "0,1",
  },
  allowSoftPlacement: true,
  logDevicePlacement: true,
  isolateSessionState: true,
  graphOptions: {
    optimizerOptions: { globalJitLevel: 1 },
    rewriteOptions: { layoutOptimizer: 2, remapping: 1, optimizers: ["pruning", "constfold"] },
  },
  operationTimeoutInMs: 60_000,
};

const FEATURES = [
  "age",
  "fare",
  "company",
  "hour",
  "miles",
  "payment_type",
  "day",
  "tips",
  "area",
  "month",
  "pickup_latitude",
  "label",
];

export function createExample(names = FEATURES) {
  const lists = [
    () => ({ int64List: { value: [getRandomInteger(1000)] } }),
    () => ({ floatList: { value: createWeights(1) } }),
    () => ({ bytesList: { value: [encodeUtf8(pickRandom(WORDS))] } }),
  ];
  const features = names.map((name, i) => [name, lists[i % 3]()]);
  return Example.encode({ features: { feature: Object.fromEntries(features) } });
}

export const createExamples = (length) => Array.from({ length }, () => createExample());

export const createWideExample = (length) =>
  createExample(Array.from({ length }, (_, i) => `${pickRandom(FEATURES)}_${i}`));

export const createEvents = (length) =>
  Array.from({ length }, (_, step) => {
    const value = [{ tag: pickRandom(["loss", "accuracy"]), simpleValue: getRandomFraction() }];
    return Event.encode({ wallTime: 1.7e9 + step * getRandomFraction(), step, summary: { value } });
  });

export const createRandomBytes = valueGenerators.uint8;

export const createRequest = (length) =>
  PredictRequest.encode({
    modelSpec: { name: "ranker", signatureName: "serving_default" },
    inputs: {
      embedding: toTensorProto(
        { shape: [1, length], data: createWeights(length) },
        { typedFields: true },
      ),
      ids: toTensorProto(
        { shape: [1, length], data: valueGenerators.int64(length) },
        { typedFields: true },
      ),
    },
  });

/** Each function mutates a message and returns the expected number of differences. */
export const mutations = {
  incrementThreadCount(config) {
    config.intraOpParallelismThreads++;
    return 1;
  },
  /** One node in 40 is moved to the end, one is given a device, and one is removed. */
  editNodes(graph) {
    const selectNodes = (remainder) => graph.node.filter((_, i) => i % 40 === remainder);
    const [moved, assigned, removed] = [1, 2, 3].map(selectNodes);
    for (const node of assigned) node.device = "/GPU:0";
    graph.node = [...graph.node.filter((_, i) => i % 40 !== 1 && i % 40 !== 3), ...moved];
    // A reordering counts as one difference.
    return assigned.length + removed.length + 1;
  },
  renameNodes({ node }) {
    for (const item of node) item.name += "_new";
    return 2 * node.length;
  },
  perturbWeights({ node }) {
    const constants = node.filter(({ op }) => op === "Const");
    for (const { tensorContent } of constants.map(({ attr }) => attr.value.tensor)) {
      for (let i = 0; i < tensorContent.length; i += 4) tensorContent[i] ^= 1;
    }
    return constants.length;
  },
  incrementFeatures({ features: { feature } }) {
    const lists = Object.values(feature).flatMap(({ int64List }) => int64List ?? []);
    for (const { value } of lists) value[0]++;
    return lists.length;
  },
};
