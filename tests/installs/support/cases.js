// The inputs of project/check.js, and its expected results.
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import snappy from "snappyjs";
import { dataDirectory } from "../../support/data.js";
import { encodeCheckpoint, encodeExample, encodeRecordFile } from "../../support/formats.js";
import { concatBytes, encodeDelimited, encodeTensorHeader } from "../../support/wire.js";

const readFixture = (name) => readFileSync(path.join(dataDirectory, "written", name));

const values = Float32Array.of(1.5, -2, 0.25, 1e6);
const ids = [3, 1, 4, 1, 5];
const [index, shard] = encodeCheckpoint([["weights", { shape: [2, 2], data: values }]], {
  compress: snappy.compress,
});

export const inputs = {
  tensor: concatBytes(encodeTensorHeader(1, [2, 2]), encodeDelimited(4, values)),
  config: readFixture("session-config.pb"),
  gzippedRecords: gzipSync(encodeRecordFile(ids.map(encodeExample))),
  snappyIndex: index.file,
  shard: shard.file,
};

export const messages = {
  tensor: { dtype: "float32", shape: [2, 2], data: [...values] },
  config: readFixture("session-config.txt").toString(),
};

export const expectedFullResult = { ...messages, ids, npzMember: "weights.npy" };
