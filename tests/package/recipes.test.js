// Imports the exact code that docs/recipes.md shows.
import { promisify } from "node:util";
import { Server, ServerCredentials, status } from "@grpc/grpc-js";
import * as tf from "@tensorflow/tfjs-core";
import { decodeTensor, PredictRequest, PredictResponse, toTensorProto } from "tensorproto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createTensor, samples } from "../support/exports.js";
import { importRecipe } from "../support/recipes.js";

describe("the gRPC client", () => {
  const server = new Server();
  let serving;

  function echo({ request: { modelSpec, inputs } }, callback) {
    if (modelSpec.name !== "echo")
      return callback({ code: status.NOT_FOUND, details: "no such model" });
    const entries = Object.entries(inputs).map(([name, proto]) => [
      name,
      // Serving answers in the typed fields.
      toTensorProto(decodeTensor(proto), { typedFields: true }),
    ]);
    callback(null, { outputs: Object.fromEntries(entries) });
  }

  function zeros(_, callback) {
    callback(null, { outputs: { y: toTensorProto({ data: new Float32Array(2e6) }) } });
  }

  beforeAll(async () => {
    const predict = {
      path: "/tensorflow.serving.PredictionService/Predict",
      requestDeserialize: PredictRequest.decode,
      responseSerialize: (response) => Buffer.from(PredictResponse.encode(response)),
    };
    server.addService(
      { predict },
      {
        predict: (call, callback) =>
          (call.request.modelSpec.name === "zeros" ? zeros : echo)(call, callback),
      },
    );
    const port = await promisify(server.bindAsync).call(
      server,
      "127.0.0.1:0",
      ServerCredentials.createInsecure(),
    );
    // A proxy in the environment must not come between the two.
    process.env.no_grpc_proxy = "127.0.0.1";
    serving = (await importRecipe("recipes.md", "connect")).connect(`127.0.0.1:${port}`);
  });

  afterAll(() => {
    serving?.close();
    server.forceShutdown();
  });

  test("sends and receives every dtype", async () => {
    const inputs = Object.fromEntries(samples.map((tensor) => [tensor.dtype, tensor]));
    expect(await serving.predict("echo", inputs)).toEqual(inputs);
  });

  test("sends small requests one after another", async () => {
    for (const value of [1, 2, 3]) {
      const x = createTensor({ data: Int8Array.of(value) });
      expect(await serving.predict("echo", { x })).toEqual({ x });
    }
  });

  test("receives a response above gRPC's default limit", async () => {
    expect((await serving.predict("zeros", {})).y.shape).toEqual([2e6]);
  });

  test("propagates the server's error", async () => {
    await expect(serving.predict("other", {})).rejects.toMatchObject({ code: status.NOT_FOUND });
  });
});

describe("TensorFlow.js", async () => {
  const { toTfjs, fromTfjs } = await importRecipe("recipes.md", "toTfjs");
  const isRepresentable = ({ dtype }) => !["int64", "uint64", "uint32"].includes(dtype);

  test.each(samples.filter(isRepresentable))("round-trips $dtype", async (tensor) => {
    const back = createTensor(await fromTfjs(toTfjs(tensor)));
    expect(back.dtype).toBe(
      tensor.dtype
        .replace(/.*int.*/, "int32")
        .replace(/.*float.*/, "float32")
        .replace("128", "64"),
    );
    expect(back).toEqual(createTensor({ ...tensor, dtype: back.dtype }));
  });

  test.each([
    { dtype: "string", shape: [], data: ["a"] },
    { dtype: "float32", shape: [], data: [1] },
    { dtype: "int32", shape: [2, 0], data: [] },
  ])("keeps the shape $shape of $dtype", async (init) => {
    expect(createTensor(await fromTfjs(toTfjs(createTensor(init))))).toEqual(createTensor(init));
  });

  test("computes on a decoded tensor", async () => {
    const matrix = toTfjs(createTensor({ dtype: "int64", shape: [2, 2], data: [1, 2, 3, 4] }));
    expect(createTensor(await fromTfjs(tf.sum(matrix, 1))).data).toEqual(Int32Array.of(3, 7));
  });

  test.each(samples.filter((tensor) => !isRepresentable(tensor)))(
    "rejects $dtype values that would wrap",
    (tensor) => {
      expect(captureError(() => toTfjs(tensor)).message).toMatch("int32");
    },
  );
});
