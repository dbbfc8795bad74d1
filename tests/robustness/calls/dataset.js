import { encodeTensor, Example, openDataset, toExample } from "tensorproto";
import { encodeRecordFile } from "../../support/formats.js";

const { signal } = new AbortController();
const tensor = encodeTensor({ data: Int8Array.of(1) });
const bytes = encodeRecordFile([Example.encode(toExample({ id: 1n, tensor }))]);
const dataset = await openDataset(bytes);
const passOptions = { signal, threads: 1, skipDamaged: true, onDamage() {}, onProgress() {} };
const spec = {
  id: { dtype: "int64", shape: [1], key: "id", featureList: false, defaultValue: [0] },
  tensor: { encoding: "tensor", dtype: "int8", shape: [-1] },
};

export const calls = { openDataset: [[bytes, passOptions]] };

export const wrappedCalls = {
  "dataset.inferSpec": [dataset.inferSpec, [{ sampleSize: 1, tensorFeatures: ["tensor"] }]],
  "dataset.readBatches": [
    (options) => Array.fromAsync(dataset.readBatches(options)),
    [{ spec, batchSize: 1, maxBatchBytes: 100, markMissing: true }],
  ],
  "dataset.readRecords": [
    (options) => Array.fromAsync(dataset.readRecords(options)),
    [passOptions],
  ],
};
