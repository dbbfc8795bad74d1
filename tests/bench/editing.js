// npm run bench -- editing [CONFIG...]. Times documents against `fromText`, and `tensorproto set`
// against Node's start-up. Each CONFIG is an Object Detection pipeline.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { formatText, GraphDef, parseTextDocument, TrainEvalPipelineConfig } from "tensorproto";
import { formatTime, machineDescription, startTable } from "./markdown.js";

const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the operations round-robin, and returns the median milliseconds of one call of each. */
function timeOperations(operations, roundCount, callCount = 1) {
  const rounds = Array.from({ length: roundCount }, () =>
    operations.map((operation) => {
      const start = performance.now();
      for (let call = 0; call < callCount; call++) operation();
      return (performance.now() - start) / callCount;
    }),
  );
  return operations.map(
    (_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[roundCount >> 1],
  );
}

const formatRatio = (ratio, goal) => `${ratio.toFixed(2)}x${ratio > goal ? ", missed" : ""}`;

function createPipeline() {
  const convHyperparams = {
    activation: "RELU_6",
    regularizer: { l2Regularizer: { weight: 0.0004 } },
    initializer: { truncatedNormalInitializer: { mean: 0, stddev: 0.03 } },
    batchNorm: { decay: 0.997, center: true, scale: true, epsilon: 0.001, train: true },
  };
  const createReader = (name) => ({
    labelMapPath: "data/labels.pbtxt",
    shuffle: name === "train",
    tfRecordInputReader: { inputPath: [`data/${name}.record-?????-of-00010`] },
  });
  const schedule = Array.from({ length: 10 }, (_, index) => ({
    step: 9000 * (index + 1),
    learningRate: 2 ** -(index + 4),
  }));
  const text = TrainEvalPipelineConfig.toText({
    model: {
      ssd: {
        numClasses: 37,
        imageResizer: { fixedShapeResizer: { height: 300, width: 300 } },
        featureExtractor: { type: "ssd_mobilenet_v2", minDepth: 16, convHyperparams },
        boxCoder: { fasterRcnnBoxCoder: { yScale: 10, xScale: 10, heightScale: 5, widthScale: 5 } },
        matcher: { argmaxMatcher: { matchedThreshold: 0.5, unmatchedThreshold: 0.5 } },
        boxPredictor: { convolutionalBoxPredictor: { convHyperparams, kernelSize: 1 } },
        anchorGenerator: {
          ssdAnchorGenerator: { numLayers: 6, aspectRatios: [1, 2, 0.5, 3, 0.25] },
        },
        postProcessing: {
          batchNonMaxSuppression: { iouThreshold: 0.6 },
          scoreConverter: "SIGMOID",
        },
        loss: {
          localizationLoss: { weightedSmoothL1: {} },
          classificationLoss: { weightedSigmoid: {} },
        },
      },
    },
    trainConfig: {
      batchSize: 24,
      dataAugmentationOptions: [{ randomHorizontalFlip: {} }, { ssdRandomCrop: {} }],
      optimizer: { momentumOptimizer: { learningRate: { manualStepLearningRate: { schedule } } } },
      fineTuneCheckpoint: "pretrained/model.ckpt",
    },
    trainInputReader: createReader("train"),
    evalConfig: { numExamples: 1100 },
    evalInputReader: [createReader("validation")],
  });
  return text.replace(/^( {0,4})(\w+) \{$/gm, "$1# The settings of $2.\n$&");
}

function benchmarkConfigs(configs) {
  const type = TrainEvalPipelineConfig;
  const printRow = startTable([
    ["Config", 34],
    ["Parse, edit and print", 26],
    ["Time", 8],
    ["fromText", 8],
    ["Ratio (goal 2x)", 0],
  ]);
  const setBatchSize = (document) => document.set("train_config.batch_size", 8);
  const applyFourEdits = (document) => {
    setBatchSize(document);
    document.set("eval_input_reader[0].label_map_path", "labels.pbtxt");
    document.append("train_config.data_augmentation_options", { randomVerticalFlip: {} });
    document.delete("train_config.fine_tune_checkpoint");
  };
  const cases = [
    ["One edit", { type }, setBatchSize],
    ["Four edits", { type }, applyFourEdits],
    ["One edit, type detected", undefined, setBatchSize],
  ];
  for (const [name, text] of configs) {
    const operations = cases.map(([, options, edit]) => () => {
      const document = parseTextDocument(text, options);
      edit(document);
      return document.toString();
    });
    const [baseline, ...times] = timeOperations(
      [() => type.fromText(text), ...operations],
      101,
      100,
    );
    for (const [index, time] of times.entries()) {
      const title = `${name}, ${(text.length / 1000).toFixed(1)} kB`;
      printRow([
        title,
        cases[index][0],
        formatTime(time),
        formatTime(baseline),
        formatRatio(time / baseline, 2),
      ]);
    }
  }
}

function createGraph(byteCount) {
  const shape = { dim: [{ size: -1 }, { size: 128 }] };
  const attr = { T: { type: "DT_FLOAT" }, _output_shapes: { list: { shape: [shape] } } };
  const node = GraphDef.toText({
    node: [{ name: "layer_@", op: "Relu", input: ["input_@"], attr }],
  });
  const nodeCount = Math.round(byteCount / node.length);
  return [
    Array.from({ length: nodeCount }, (_, index) => node.replaceAll("@", index)).join(""),
    nodeCount,
  ];
}

function benchmarkGraphs() {
  const printRow = startTable([
    ["Graph", 6],
    ["fromText", 8],
    ["formatText", 0],
    ["Parse, edit and print", 0],
    ["Per MB", 8],
    ["Next edit by index", 0],
    ["By name", 8],
  ]);
  for (const megabytes of [5, 15, 50]) {
    const [text, nodeCount] = createGraph(megabytes * 1e6);
    let document;
    const editOnce = () => {
      document = parseTextDocument(text, { type: GraphDef });
      document.set(`node[${nodeCount >> 1}].device`, "/cpu:0");
      return document.toString();
    };
    const [baseline, formatted, edited] = timeOperations(
      [() => GraphDef.fromText(text), () => formatText(text), editOnce],
      3,
    );
    let index = 0;
    const pickIndex = () => (index = (index + 7919) % nodeCount);
    const laterTimes = timeOperations(
      [
        () => document.set(`node[${pickIndex()}].device`, "/gpu:0"),
        () => document.set(`node["layer_${pickIndex()}"].device`, "/gpu:1"),
      ],
      5,
      100,
    );
    printRow([
      `${megabytes} MB`,
      ...[baseline, formatted, edited, edited / megabytes, ...laterTimes].map(formatTime),
    ]);
  }
}

function benchmarkCommand(text) {
  const directory = mkdtempSync(join(tmpdir(), "tensorproto-editing-"));
  try {
    writeFileSync(join(directory, "empty.cjs"), "");
    writeFileSync(join(directory, "pipeline.config"), text);
    const runNode = (...args) => execFileSync(process.execPath, args, { cwd: directory });
    let batchSize = 0;
    const runSet = (...flags) =>
      runNode(cli, "set", "pipeline.config", `train_config.batch_size=${++batchSize}`, ...flags);
    const cases = [[], ["-i"], ["-i", "--type", "TrainEvalPipelineConfig"]];
    const [baseline, ...times] = timeOperations(
      [() => runNode("empty.cjs"), ...cases.map((flags) => () => runSet(...flags))],
      21,
    );
    const printRow = startTable([
      ["Command", 52],
      ["Time", 8],
      ["Node alone", 0],
      ["Ratio (goal 2x)", 0],
    ]);
    for (const [index, time] of times.entries()) {
      const title = `\`${["tensorproto set", ...cases[index]].join(" ")}\``;
      printRow([title, formatTime(time), formatTime(baseline), formatRatio(time / baseline, 2)]);
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
}

const pipeline = createPipeline();
const userConfigs = process.argv
  .slice(2)
  .map((path) => [basename(path), readFileSync(path, "utf8")]);
console.log(`Node ${process.version}, ${machineDescription}\n`);
benchmarkConfigs([["Generated", pipeline], ...userConfigs]);
console.log();
benchmarkGraphs();
console.log();
benchmarkCommand(pipeline);
