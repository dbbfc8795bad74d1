import { ConfigProto, GraphDef, MetaGraphDef, SavedModel, summarizeModel } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";

const graph = `
  node { op: "Placeholder" } node { op: "Const" } node { op: "__proto__" }
  library { function { node_def { op: "Const" } node_def { op: "Add" } } function {} }
  versions { producer: 2129 }`;

const metaGraph = `
  meta_info_def { tags: ["serve", "gpu"] tensorflow_version: "2.19.1" }
  graph_def { ${graph} }
  signature_def { key: "serving_default" value {
    method_name: "tensorflow/serving/predict"
    inputs { key: "x" value { name: "x:0" dtype: DT_HALF tensor_shape { dim { size: -1 } dim { size: 3 } } } }
    inputs { key: "sparse" value { coo_sparse {} dtype: DT_INT64 tensor_shape { unknown_rank: true } } }
    outputs { key: "step" value { name: "step:0" dtype: DT_INT32_REF tensor_shape {} } }
  } }
  signature_def { key: "init" value { outputs { key: "op" value { name: "NoOp" } } } }`;

const counts = {
  producer: 2129,
  nodeCount: 3,
  functionCount: 2,
  functionNodeCount: 2,
  ops: [
    { op: "Const", count: 2 },
    { op: "Add", count: 1 },
    { op: "Placeholder", count: 1 },
    { op: "__proto__", count: 1 },
  ],
};

test("a GraphDef has counts, including those of its functions", () => {
  expect(summarizeModel(GraphDef.fromText(graph))).toEqual({
    graphs: [{ ...counts, tags: [], signatures: [] }],
  });
});

test("a MetaGraphDef has tags and signatures too", () => {
  expect(summarizeModel(MetaGraphDef.fromText(metaGraph)).graphs).toEqual([
    {
      ...counts,
      tags: ["serve", "gpu"],
      tensorflowVersion: "2.19.1",
      signatures: [
        { name: "init", method: "", inputs: [], outputs: [{ name: "op", tensorName: "NoOp" }] },
        {
          name: "serving_default",
          method: "tensorflow/serving/predict",
          inputs: [
            { name: "sparse", dtype: "int64" },
            { name: "x", tensorName: "x:0", dtype: "float16", shape: [-1, 3] },
          ],
          outputs: [{ name: "step", tensorName: "step:0", dtype: "int32", shape: [] }],
        },
      ],
    },
  ]);
});

test("a SavedModel has a summary for each of its graphs", () => {
  const model = SavedModel.fromText(`meta_graphs { ${metaGraph} } meta_graphs {}`);
  expect(summarizeModel(model).graphs.map(({ nodeCount }) => nodeCount)).toEqual([3, 0]);
});

test.each([ConfigProto.create(), new Uint8Array(1), undefined])(
  "rejects a value that is not a model",
  (value) => {
    expect(captureError(() => summarizeModel(value)).code).toBe("INVALID_ARGUMENT");
  },
);
