import {
  type MessageInit,
  type NodeDef,
  PredictRequest,
  SavedModel,
  type TensorInfo,
  toTensorProto,
} from "tensorproto";
import { createSunset } from "./tensors.ts";

/** Generates deterministic, approximately normal values. */
export function createWeights(shape: number[]) {
  let state = shape.length + shape[0];
  const nextRandom = () => (state = (state * 48_271) % 0x7fff_ffff) / 0x7fff_ffff - 0.5;
  const length = shape.reduce((product, size) => product * size);
  return {
    shape,
    data: Float32Array.from({ length }, () => (nextRandom() + nextRandom() + nextRandom()) / 4),
  };
}

function createConstant(name: string, shape: number[]): MessageInit<NodeDef> {
  const value = { tensor: toTensorProto(createWeights(shape)) };
  return { name, op: "Const", attr: { dtype: { type: "DT_FLOAT" }, value } };
}

function createLayer(name: string, input: string, shape: number[], activation: string) {
  const attr = { T: { type: "DT_FLOAT" } } as const;
  return [
    createConstant(`${name}/kernel`, shape),
    createConstant(`${name}/bias`, shape.slice(1)),
    { name: `${name}/MatMul`, op: "MatMul", input: [input, `${name}/kernel`], attr },
    { name: `${name}/BiasAdd`, op: "BiasAdd", input: [`${name}/MatMul`, `${name}/bias`], attr },
    { name, op: activation, input: [`${name}/BiasAdd`], attr },
  ];
}

function createTensorInfo(name: string, size: number): MessageInit<TensorInfo> {
  return { name, dtype: "DT_FLOAT", tensorShape: { dim: [{ size: -1 }, { size }] } };
}

/** A classifier of three dense layers. */
export function createClassifier(): Uint8Array<ArrayBuffer> {
  const node: MessageInit<NodeDef>[] = [
    { name: "pixels", op: "Placeholder", attr: { dtype: { type: "DT_FLOAT" } } },
    ...createLayer("hidden", "pixels", [64, 96], "Relu"),
    ...createLayer("embedding", "hidden", [96, 32], "Relu"),
    ...createLayer("scores", "embedding", [32, 10], "Softmax"),
  ];
  const createSignature = (name: string, size: number) => ({
    methodName: "tensorflow/serving/predict",
    inputs: { pixels: createTensorInfo("pixels:0", 64) },
    outputs: { [name]: createTensorInfo(`${name}:0`, size) },
  });
  const metaGraph = {
    metaInfoDef: { tags: ["serve"] },
    graphDef: { node },
    signatureDef: {
      serving_default: createSignature("scores", 10),
      embed: createSignature("embedding", 32),
    },
  };
  return SavedModel.encode({ savedModelSchemaVersion: 1, metaGraphs: [metaGraph] });
}

export function createRequest(): Uint8Array<ArrayBuffer> {
  return PredictRequest.encode({
    modelSpec: { name: "captioner", signatureName: "serving_default" },
    inputs: {
      image: toTensorProto(createSunset(48, 64)),
      prompt: toTensorProto({ data: ["Describe the picture.", "What time of day is it?"] }),
      request_ids: toTensorProto({ dtype: "int64", data: [2n ** 53n + 1n, 2n ** 63n - 1n] }),
      temperature: toTensorProto({ dtype: "bfloat16", shape: [], data: [0.75] }),
    },
  });
}
