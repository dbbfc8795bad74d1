import { join } from "node:path";
import { Event, open } from "tensorproto";
import { expect, test } from "vitest";
import { collectInto } from "../support/chunks.js";
import { dataDirectory } from "../support/data.js";
import { captureRejection } from "../support/errors.js";
import { encodeExample, encodeRecordFile, frameRecord } from "../support/formats.js";
import { compileSources } from "../support/protoc.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";
import { createExampleFile, FRAME_BYTES, range, readIds } from "./support.js";

const latePath = join(dataDirectory, "faults/late-feature-list.tfrecord");

test.each([{}, { ignoreUnknown: true }, { skipDamaged: true }])(
  "a feature list after the sample is an error with %o",
  async (options) => {
    const records = [];
    const error = await captureRejection(
      collectInto((await open(latePath)).records(options), records),
    );
    expect(error).toMatchObject({
      code: "WRONG_TYPE",
      record: records.length,
      expected: "tensorflow.Example",
      actual: "tensorflow.SequenceExample",
      hint: "useSequenceExample",
    });
    expect(error.message).not.toMatch(/ignoreUnknown/);

    const sequences = await Array.fromAsync(
      (await open(latePath, { type: "SequenceExample" })).records(),
    );
    expect(Object.keys(sequences[error.record].featureLists.featureList)).toEqual(["frames"]);
  },
);

test("a record of another type that also matches the sample names that type", async () => {
  const schema = compileSources({
    "rows.proto": `syntax = "proto3";
      message A { string name = 20; int32 a = 21; }
      message B { string name = 20; int32 b = 22; }`,
  });
  const name = encodeDelimited(20, "row");
  const sample = range(20).map(() => name);
  const { type } = await open(encodeRecordFile(sample), { schema });
  const [otherType, otherField] = type === "A" ? ["B", 22] : ["A", 21];
  const file = await open(
    encodeRecordFile([...sample, concatBytes(name, encodeInteger(otherField, 1))]),
    { schema },
  );
  const error = await captureRejection(Array.fromAsync(file.records({ ignoreUnknown: true })));
  expect(error).toMatchObject({
    code: "WRONG_TYPE",
    record: 20,
    expected: type,
    actual: otherType,
  });
});

test.each([
  ["a field of another wire type", Event.encode({ wallTime: 1.5, step: 3 })],
  ["no known field", encodeInteger(9, 1)],
])("a record with %s is an error, unless the type is explicit", async (_, record) => {
  const bytes = concatBytes(
    createExampleFile(20),
    frameRecord(record),
    frameRecord(encodeExample(21)),
  );
  const { error } = await readIds(bytes, { ignoreUnknown: true });
  expect(error).toMatchObject({ code: "WRONG_TYPE", record: 20, offset: 20 * FRAME_BYTES });
  expect((await readIds(bytes, { skipDamaged: true })).ids).toEqual([...range(20), 21]);
  const records = await Array.fromAsync((await open(bytes, { type: "Example" })).records());
  expect(records[20].$unknown).toEqual(concatBytes(record));
});

test("a field from a newer schema is kept", async () => {
  const bytes = concatBytes(
    createExampleFile(20),
    frameRecord(concatBytes(encodeExample(20), encodeInteger(9, 1))),
  );
  const records = await Array.fromAsync((await open(bytes)).records());
  expect(records[20].$unknown).toEqual(concatBytes(encodeInteger(9, 1)));
});
