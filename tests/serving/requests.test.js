import * as fc from "fast-check";
import {
  createPredictRequest,
  createSampleRequest,
  decodeTensor,
  fromRestRequest,
  fromRestResponse,
  PredictRequest,
  toRestRequest,
  toRestResponse,
  toTensorProto,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";

const declareTensor = (dtype, ...sizes) => ({
  dtype,
  tensorShape: { dim: sizes.map((size) => ({ size })) },
});
const signature = {
  inputs: {
    ids: declareTensor("DT_INT64", -1, 2),
    image: declareTensor("DT_STRING", -1),
    weight: declareTensor("DT_FLOAT", -1),
  },
};
const inputs = { ids: [[1, 2n ** 63n - 1n]], image: [Uint8Array.of(0xff)], weight: [0.1] };
const request = createPredictRequest(signature, inputs);

describe("createPredictRequest", () => {
  test("takes nested arrays, typed arrays, tensors and TensorProtos", () => {
    const ids = { dtype: "int64", shape: [1, 2], data: BigInt64Array.from(inputs.ids[0], BigInt) };
    expect(decodeTensor(request.inputs.ids)).toEqual(ids);
    for (const value of [ids, ids.data, { data: inputs.ids }, toTensorProto(ids)]) {
      expect(createPredictRequest(signature, { ...inputs, ids: value })).toEqual(request);
    }
  });

  test("takes scalars, and the names of the model and of a summarized signature", () => {
    const summary = {
      name: "score",
      inputs: [{ name: "text", dtype: "string", shape: [] }],
      outputs: [],
    };
    const { modelSpec, inputs: tensors } = createPredictRequest(
      summary,
      { text: "a" },
      { modelSpec: { name: "m" } },
    );
    expect(modelSpec).toMatchObject({ name: "m", signatureName: "score" });
    expect(tensors.text).toEqual(toTensorProto({ shape: [], data: ["a"] }));
  });

  test("does not require an input that has a default", () => {
    const withDefault = {
      ...signature,
      defaults: { weight: toTensorProto({ data: new Float32Array(1) }) },
    };
    const partial = createPredictRequest(withDefault, { ...inputs, weight: undefined });
    expect(Object.keys(partial.inputs)).toEqual(["ids", "image"]);
  });

  test.each([
    [{ imag: ["a"] }, /inputs\["imag"\]: .*did you mean "image"/],
    [{ ids: undefined }, /lacks the signature's input "ids"/],
    [{ ids: [1, 2] }, /inputs\["ids"\]: expected shape \[-1, 2\].*got \[2\]/],
    [{ ids: [[1, 2, 3]] }, /got \[1, 3\]/],
    [{ ids: new BigInt64Array(3) }, /got \[3\]/],
    [{ ids: new Int32Array(2) }, /expected dtype int64.*got int32/],
    [{ weight: { dtype: "float64", data: [1] } }, /expected dtype float32.*got float64/],
    [{ ids: [[1.5, 2]] }, /inputs\["ids"\]\.data\[0\]/],
    [{ weight: { ...declareTensor("DT_FLOAT", 1), floatVal: [1, 2] } }, /2 values/],
  ])("rejects %o", (change, pattern) => {
    expect(
      captureError(() => createPredictRequest(signature, { ...inputs, ...change })).message,
    ).toMatch(pattern);
  });
});

test("a sample has zeros and empty strings", () => {
  expect(toRestRequest(createSampleRequest(signature, { batchSize: 2 }))).toBe(
    '{"inputs":{"ids":[[0,0],[0,0]],"image":["",""],"weight":[0.0,0.0]}}',
  );
});

describe("REST", () => {
  test.each([
    ["row", '{"instances":[{"ids":[1,9223372036854775807],"image":{"b64":"/w=="},"weight":0.1}]}'],
    [
      "column",
      '{"inputs":{"ids":[[1,9223372036854775807]],"image":[{"b64":"/w=="}],"weight":[0.1]}}',
    ],
  ])("a request in %s form", (form, json) => {
    expect(toRestRequest(request, { form })).toBe(json);
    expect(PredictRequest.equals(fromRestRequest(json, signature), request)).toBe(true);
  });

  test.each([
    [
      "row",
      "y",
      {
        dtype: "float32",
        data: [
          [NaN, -Infinity],
          [-0, 2],
        ],
      },
      '{"predictions":[[NaN,-Infinity],[-0.0,2.0]]}',
    ],
    ["column", "y", { dtype: "bool", shape: [], data: [true] }, '{"outputs":true}'],
    [
      "column",
      "y",
      { dtype: "uint64", data: [2n ** 64n - 1n] },
      '{"outputs":[18446744073709551615]}',
    ],
    ["row", "y_bytes", { dtype: "string", data: ["hi"] }, '{"predictions":[{"b64":"aGk="}]}'],
    ["row", "y", { dtype: "int32", shape: [0, 3], data: [] }, '{"predictions":[]}'],
  ])("a response in %s form omits the name of its only output: %#", (form, name, tensor, json) => {
    const proto = toTensorProto(tensor);
    expect(toRestResponse({ outputs: { [name]: proto } }, { form })).toBe(json);
    const outputs = { [name]: { dtype: proto.dtype, tensorShape: proto.tensorShape } };
    expect(fromRestResponse(json, { outputs }).outputs).toEqual({ [name]: proto });
  });

  test("every float32 survives a round trip", async () => {
    const floats = { inputs: { x: declareTensor("DT_FLOAT", -1) } };
    const property = fc.property(fc.float32Array({ noNaN: true }), (values) => {
      const original = createPredictRequest(floats, {
        x: [...values, 7.038531e-26, 3.4028234663852886e38],
      });
      expect(fromRestRequest(toRestRequest(original), floats)).toEqual(original);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("a request keeps its signature name", () => {
    const json = toRestRequest({ ...request, modelSpec: { signatureName: "score" } });
    expect(fromRestRequest(json, signature).modelSpec.signatureName).toBe("score");
    const other = { name: "other", inputs: [], outputs: [] };
    expect(() => fromRestRequest('{"signature_name": "score", "inputs": {}}', other)).toThrow(
      /expected signature "other"/,
    );
  });

  test.each([
    ['{"instances": [[1, 2]]}', /signature has 3 inputs/],
    ['{"inputs": {"ids": [[1, 2], [3]]}}', /column 29: the tensor is ragged/],
    ['{"inputs": {"ids": [[1, 2], 3]}}', /expected a list at depth 1/],
    ['{"instances": [{"ids": [1, 2]}, {"ids": [1]}]}', /ragged/],
    ['{"instances": [{"ids": [1, 2]}, {}]}', /row 1 lacks "ids"/],
    ['{"inputs": {"ids": [[9223372036854775808, 0]]}}', /out of range for int64/],
    ['{"inputs": {"ids": [[0.5, 0]]}}', /expected an integer/],
    ['{"inputs": {"image": [{"b64": "*"}]}}', /invalid base64/],
    ['{"inputs": {"other": 1}}', /"other" is not among/],
    ['{"inputs": {}, "instances": []}', /exactly one of the keys/],
    ['{"inputs": {"weight": [1]}}', /lacks the signature's inputs "ids", "image"/],
    [`{"inputs": {"ids": ${"[".repeat(9999)}`, /rank 254/],
  ])("rejects the request %#", (json, pattern) => {
    expect(captureError(() => fromRestRequest(json, signature)).message).toMatch(pattern);
  });

  test("rejects what JSON or row form cannot represent, and an error response", () => {
    const formatRows = (tensors) => () =>
      toRestResponse(
        { outputs: Object.fromEntries(tensors.map(toTensorProto).entries()) },
        { form: "row" },
      );
    expect(formatRows([{ shape: [], data: ["a"] }])).toThrow(/at least 1 row/);
    expect(formatRows([{ data: ["a"] }, { data: ["a", "b"] }])).toThrow(/one batch size/);
    expect(formatRows([{ dtype: "complex64", data: [1, 2] }])).toThrow(/complex64/);
    expect(() => fromRestResponse('{"error": "no such model"}', signature)).toThrow(
      /no such model/,
    );
  });
});
