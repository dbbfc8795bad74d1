import { toTensorProto } from "tensorproto";

const declared = { x: { dtype: "DT_FLOAT", tensorShape: { dim: [{ size: -1 }] } } };
const signature = { inputs: declared, outputs: declared };
const summarized = [{ name: "x", dtype: "float32", shape: [-1] }];
const summary = { name: "score", inputs: summarized, outputs: summarized };
const tensors = { x: toTensorProto({ dtype: "float32", data: [1] }) };
const modelSpec = { name: "model", signatureName: "score" };
const profile = { stepStats: { devStats: [{ device: "cpu", nodeStats: [{ nodeName: "a" }] }] } };

export const calls = {
  createPredictRequest: [
    [signature, { x: [1] }, { modelSpec }],
    [summary, { x: { shape: [1], data: Float32Array.of(1) } }],
  ],
  createSampleRequest: [[summary, { batchSize: 2 }]],
  fromRestRequest: [['{"inputs": [1]}', summary, { modelSpec }]],
  fromRestResponse: [['{"outputs": [1]}', signature, { maxTensorBytes: 100 }]],
  toRestRequest: [[{ modelSpec, inputs: tensors }, { form: "row" }]],
  toRestResponse: [[{ outputs: tensors }, { form: "column" }]],
  summarizeOps: [[profile, { maxDepth: 10 }]],
  toChromeTrace: [[profile, { maxDepth: 10 }]],
};
