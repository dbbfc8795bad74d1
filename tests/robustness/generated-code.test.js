// The common types have generated writers and copiers. An object with no prototype bypasses them.
import { deepStrictEqual } from "node:assert/strict";
import * as fc from "fast-check";
import { ConfigProto, GraphDef } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createMessageArbitraries, toPartialMessage } from "./support/messages.js";
import { builtInTypes } from "./support/schema.js";

const NAMES = ["ConfigProto", "GraphDef", "SequenceExample", "Event", "serving.PredictRequest"];
const subjects = builtInTypes.filter(({ type }) =>
  NAMES.includes(type.typeName.replace("tensorflow.", "")),
);

function mapObjects(value, change) {
  if (Array.isArray(value)) return value.map((item) => mapObjects(item, change));
  if (typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, mapObjects(item, change)]);
  return change(Object.fromEntries(entries));
}

const removePrototypes = (message) =>
  mapObjects(message, (object) => Object.setPrototypeOf(object, null));

test.each(subjects)("$type.typeName is written the same without them", async ({ type, schema }) => {
  const predicate = (complete) => {
    for (const message of [complete, toPartialMessage(schema, type.typeName, complete)]) {
      const bare = removePrototypes(message);
      deepStrictEqual(type.encode(message), type.encode(bare));
      deepStrictEqual(type.create(message), type.create(bare));
    }
  };
  const messages = createMessageArbitraries(schema)(type.typeName);
  await fc.assert(fc.property(messages, predicate), { seed: 17, numRuns: 40 });
});

test("a valid message is read once", () => {
  let readCount = 0;
  const node = {
    get name() {
      return `node_${++readCount}`;
    },
    input: ["a", "é"],
    attr: { a: { list: { i: [1], f: Float32Array.of(NaN), type: ["DT_HALF"], b: [true] } } },
  };
  expect(GraphDef.decode(GraphDef.encode({ node: [node] })).node[0].name).toBe("node_1");
});

describe.each(["encode", "create"])("%s of a config", (operation) => {
  const complete = ConfigProto.create({ gpuOptions: { allowGrowth: true } });

  test("rejects a misspelled property in place of an absent field", () => {
    const { graphOptions, ...others } = complete;
    const input = { ...others, graphOption: graphOptions ?? {} };
    expect(captureError(() => ConfigProto[operation](input)).path).toBe("graphOption");
  });

  test("keeps unknown fields at any depth", () => {
    const $unknown = Uint8Array.of(0xf8, 0x7f, 1);
    const input = { ...complete, graphOptions: { rewriteOptions: { $unknown } } };
    const result = ConfigProto[operation](input);
    const config = operation === "encode" ? ConfigProto.decode(result) : result;
    expect(config.graphOptions.rewriteOptions.$unknown).toEqual($unknown);
  });

  test("applies maxDepth", () => {
    const input = { graphOptions: { rewriteOptions: {} } };
    expect(() => ConfigProto[operation](input, { maxDepth: 2 })).not.toThrow();
    expect(captureError(() => ConfigProto[operation](input, { maxDepth: 1 }))).toMatchObject({
      code: "LIMIT_EXCEEDED",
      path: "graphOptions.rewriteOptions",
    });
  });
});
