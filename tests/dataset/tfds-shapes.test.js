import { openDataset } from "tensorproto";
import { expect, test } from "vitest";
import { encodeRecordFile } from "../support/formats.js";
import { encodeRow, readAllBatches } from "./support.js";

const createFloats = (count) => new Float32Array(count);
const declareTensor = (dtype, dimensions, encoding = "none") => ({
  tensor: { dtype, shape: { dimensions: dimensions.map(String) }, encoding },
});
const declareSequence = (feature, length = -1) => ({ sequence: { feature, length: `${length}` } });
const declareDictionary = (features) => ({ featuresDict: { features } });

function openTfdsFiles(features, rows) {
  const info = { name: "data", splits: [{ name: "train", shardLengths: [`${rows.length}`] }] };
  return openDataset([
    new File([JSON.stringify(info)], "dataset_info.json"),
    new File([JSON.stringify(declareDictionary(features))], "features.json"),
    new File([encodeRecordFile(rows.map(encodeRow))], "data-train.tfrecord-00000-of-00001"),
  ]);
}

const matrix = declareTensor("float32", [2, 3]);

test.each([
  ["a matrix", matrix, [6, 6], [2, 3]],
  ["a vector of one element", declareTensor("float64", [1]), [1, 1], [1]],
  ["a variable first dimension", declareTensor("float32", [-1, 2]), [2, 4], [-1, 2]],
  ["a sequence of equal lengths", declareSequence(matrix), [6, 6], [-1, 2, 3]],
  ["a sequence of fixed length", declareSequence(matrix, 2), [12, 12], [2, 2, 3]],
  ["a sequence of boxes", declareSequence({ boundingBox: {} }), [0, 8], [-1, 4]],
  ["a variable later dimension", declareTensor("float32", [2, -1]), [2, 4], [-1]],
  ["two variable dimensions", declareTensor("float32", [-1, -1]), [2, 4], [-1]],
  ["a shape that the records contradict", matrix, [5, 5], [5]],
  ["a row size that the records contradict", declareSequence(matrix), [6, 8], [-1]],
  ["a dtype that the records contradict", declareTensor("int32", [2, 3]), [6, 6], [6]],
])("the spec of %s", async (_, feature, valueCounts, shape) => {
  const rows = valueCounts.map((count) => ({ x: createFloats(count) }));
  const dataset = await openTfdsFiles({ x: feature }, rows);
  expect(await dataset.inferSpec()).toEqual({ x: { dtype: "float32", shape } });
  const [{ columns }] = await readAllBatches(dataset);
  expect(columns.x.data).toHaveLength(valueCounts[0] + valueCounts[1]);
});

test("nested names have slashes, and an encoded tensor is one string", async () => {
  const step = declareDictionary({
    label: { classLabel: {} },
    mask: declareTensor("uint8", [2, 2], "zlib"),
  });
  const dataset = await openTfdsFiles({ steps: declareSequence(step) }, [
    { "steps/label": 1n, "steps/mask": "bytes" },
  ]);
  expect(await dataset.inferSpec()).toEqual({
    "steps/label": { dtype: "int64", shape: [-1] },
    "steps/mask": { dtype: "string", shape: [-1] },
  });
});
