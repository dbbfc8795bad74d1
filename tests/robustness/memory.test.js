import { deepStrictEqual } from "node:assert/strict";
import * as library from "tensorproto";
import { expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { getWrittenPath } from "../support/data.js";
import { encodeExample } from "../support/formats.js";
import { createRandomBytes } from "../support/random.js";
import { runCapped } from "../support/subprocess.js";
import { encodeTag, encodeTensorHeader, encodeVarint } from "../support/wire.js";
import { descriptorSet, loadedTypes } from "./support/schema.js";

const { ConfigProto, decodeTensor, encodeTensor, open, TensorProto, writeRecords } = library;
const MIB = 2 ** 20;

test("100,000 mixed calls, valid and invalid, leave memory flat", () => {
  async function measureMemory(library, descriptorSet) {
    const { decodeTensor, encodeTensor, NodeDef, open, TensorProtoError } = library;
    const All = library.loadSchema(Uint8Array.from(descriptorSet)).messageType("three.All");
    const tensor = (i) => ({ dtype: "float16", data: [i % 9, 1] });
    const node = (i) => ({ name: `é${i}`, attr: { [i]: { tensor: { floatVal: [i] } }, T: {} } });
    const any = (i) => `{"any":{"oneString":"\\n${i}","@type":"a/three.All"}}`;
    // Each takes a number that makes its strings unique, and a function that may truncate its input.
    const calls = [
      (i, truncate) => NodeDef.decode(truncate(NodeDef.encode(node(i)))),
      (i, truncate) => NodeDef.fromText(truncate(NodeDef.toText(node(i)))),
      (i, truncate) => NodeDef.fromJson(truncate(NodeDef.toJson(node(i)))),
      (i, truncate) => NodeDef.merge(NodeDef.create(node(i)), { [truncate("device")]: `${i}` }),
      (i, truncate) => All.toText(All.fromJson(truncate(any(i)))),
      (i, truncate) => decodeTensor(truncate(encodeTensor(tensor(i)))),
      (i, truncate) =>
        library.parseBytes(truncate(library.formatBytes(encodeTensor(tensor(i)), "go"))),
      (i, truncate) => library.diff(NodeDef, node(i), truncate(NodeDef.encode(node(i + 1)))),
      (i, truncate) => library.fromNpy(truncate(library.toNpy(tensor(i)))),
      (i, truncate) => open(truncate(NodeDef.encode(node(i))), { type: NodeDef }),
    ];
    let rejectedCount = 0;
    async function measureAfterCalls(first, count) {
      for (let i = first; i < first + count; i++) {
        const isInvalid = Math.floor(i / calls.length) % 2 === 1;
        try {
          await calls[i % calls.length](i, (input) => (isInvalid ? input.slice(0, -3) : input));
        } catch (error) {
          if (!isInvalid || !(error instanceof TensorProtoError)) throw error;
          rejectedCount++;
        }
      }
      for (let round = 0; round < 3; round++)
        await globalThis.gc({ execution: "async", type: "major" });
      // WebAssembly's memory counts as external.
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const before = await measureAfterCalls(0, 10_000);
    return { growth: (await measureAfterCalls(10_000, 100_000)) - before, rejectedCount };
  }
  const { growth, rejectedCount } = runCapped(measureMemory, [...descriptorSet]);
  expect(rejectedCount).toBe(55_000);
  expect(growth).toBeLessThan(MIB);
});

test("running out of memory is an error, and the next call works", () => {
  async function collectOutcomes(library, { descriptorSet, floats, variants }) {
    const { decodeTensor, TensorProto } = library;
    const All = library.loadSchema(Uint8Array.from(descriptorSet)).messageType("three.All");
    const large = new Uint8Array(220 * 2 ** 20);
    const unlimited = { maxTensorBytes: 2 ** 50 };
    const operations = {
      tensor: () => decodeTensor(Uint8Array.from(floats), unlimited),
      variants: () => decodeTensor(Uint8Array.from(variants), unlimited),
      encode: () => TensorProto.encode({ tensorContent: large }),
      clone: () => TensorProto.clone({ tensorContent: large }),
      toJson: () => TensorProto.toJson({ tensorContent: large }),
      fromText: () => TensorProto.fromText(large),
      diff: () => library.diff(TensorProto, large, large),
      stream: () =>
        library.open(
          (async function* () {
            yield large;
          })(),
        ),
    };
    const results = {};
    for (const [name, operation] of Object.entries(operations)) {
      try {
        await operation();
      } catch (error) {
        results[name] = `${error.name} ${error.code}, then ${All.toJson({ oneInt32: 1 })}`;
      }
      results[name] ??= "no error";
      globalThis.gc();
    }
    return results;
  }
  const inputs = {
    descriptorSet: [...descriptorSet],
    floats: [...encodeTensorHeader(1, [2 ** 29])],
    variants: [...encodeTensorHeader(21, [2 ** 28])],
  };
  const expected = 'TensorProtoError OUT_OF_MEMORY, then {"oneInt32":1}';
  const results = Object.entries(runCapped(collectOutcomes, inputs, { megabytes: 400 }));
  expect(results).toEqual(results.map(([name]) => [name, expected]));
});

test("an OUT_OF_MEMORY error does not retain the instance's memory", () => {
  async function measureRetainedMemory({ TensorProto }) {
    const stringVal = Array(100).fill(new Uint8Array(2 ** 20));
    const error = await (async () => TensorProto.toText({ stringVal }))().catch((thrown) => thrown);
    for (let round = 0; round < 3; round++)
      await globalThis.gc({ execution: "async", type: "major" });
    return [process.memoryUsage().external, error.code];
  }
  const [external, code] = runCapped(measureRetainedMemory, null, { megabytes: 350 });
  expect([code, external < 32 * MIB]).toEqual(["OUT_OF_MEMORY", true]);
});

test.each([
  ["float32", 1, 4, 4],
  ["float16", 19, 2, 4],
  ["bool", 10, 1, 1],
])("a large tensor_content of %s takes only its result", (_, dtype, width, resultWidth) => {
  const count = 2 ** 27 / resultWidth;
  const head = [
    ...encodeTensorHeader(dtype, [count]),
    ...encodeTag(4, 2),
    ...encodeVarint(count * width),
  ];
  function growth({ decodeTensor }, { head, size }) {
    const bytes = new Uint8Array(head.length + size).fill(1);
    bytes.set(head);
    const before = process.memoryUsage.rss();
    const { data } = decodeTensor(bytes);
    return Math.abs(process.memoryUsage.rss() - before - data.byteLength);
  }
  expect(runCapped(growth, { head, size: count * width })).toBeLessThan(24 * 2 ** 20);
});

/** Overwrites the memory that earlier calls used, and then has the instance replaced. */
function overwriteInstance() {
  TensorProto.toText({ stringVal: Array(300).fill(createRandomBytes(1, 999)) });
  const failing = {
    get gpuOptions() {
      throw new Error("not ours");
    },
  };
  expect(() => ConfigProto.encode(failing)).toThrow("not ours");
}

test("results stay as they were after later calls", async () => {
  const [{ type: All }] = loadedTypes;
  const message = {
    oneBytes: createRandomBytes(2, 99),
    listFloat: [1, 2],
    listInt64: Array(999).fill(3),
    toString: { a: "é" },
  };
  const tensor = (dtype, data) => encodeTensor({ dtype, data }, { typedFields: true });
  const readAll = async (path) =>
    Promise.all(
      (await Array.fromAsync((await open(getWrittenPath(path))).tensors())).map((entry) =>
        entry.read(),
      ),
    );
  const producers = [
    () => All.encode(message),
    () => All.decode(All.encode(message)),
    () => All.fromText(All.toText(message)),
    () => All.fromJson(All.toJson(message)),
    () => All.clone(message),
    () => decodeTensor(tensor("float16", [1, 2]), { copy: false }),
    () => decodeTensor(tensor("string", ["a", "b"]), { copy: false }),
    () => decodeTensor(tensor("variant", [{ metadata: createRandomBytes(3, 9) }]), { copy: false }),
    () => library.toTensorProto({ dtype: "int8", data: [1, 2] }),
    () => library.parseBytes("0a0b"),
    () => library.fromNpy(library.toNpy({ dtype: "float16", data: [1] })),
    () => readAll("dtypes/ckpt"),
    async () => Array.fromAsync((await open(getWrittenPath("examples-zlib.tfrecord"))).records()),
    () => Array.fromAsync(writeRecords([encodeExample(1)])),
  ];
  for (const produce of producers) {
    const result = await produce();
    const copy = structuredClone(result);
    overwriteInstance();
    deepStrictEqual(structuredClone(result), copy);
  }
});

test("two streams are written and read at once, across a new instance", async () => {
  const count = 3000;
  const [{ type: All, schema }] = loadedTypes;
  const createRecord = (name, i) => ({
    oneString: `${name} ${i}`,
    oneBytes: createRandomBytes(i, 200),
  });
  async function openRecordIterator(name, compression) {
    const records = Array.from({ length: count }, (_, i) => createRecord(name, i));
    async function* generateChunks() {
      for await (const chunk of writeRecords(records, { type: All, compression }))
        yield* splitIntoChunks(chunk, 5000);
    }
    return (await open(generateChunks(), { type: All, schema })).records()[Symbol.asyncIterator]();
  }
  const streams = await Promise.all([
    openRecordIterator("a", "gzip"),
    openRecordIterator("b", "none"),
  ]);
  for (let i = 0; i < count; i++) {
    if (i % 500 === 0) overwriteInstance();
    const [a, b] = await Promise.all(streams.map((stream) => stream.next()));
    deepStrictEqual(
      [a.value, b.value],
      ["a", "b"].map((name) => All.create(createRecord(name, i))),
    );
  }
  expect(await Promise.all(streams.map(async (it) => (await it.next()).done))).toEqual([
    true,
    true,
  ]);
});
