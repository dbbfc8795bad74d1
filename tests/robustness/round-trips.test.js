import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { createFileRegistry, fromBinary, toJsonString } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import * as fc from "fast-check";
import { fieldSpans } from "tensorproto";
import { describe, test } from "vitest";
import { captureError } from "../support/errors.js";
import { toPartialMessage, createMessageArbitraries } from "./support/messages.js";
import { builtInTypes, descriptorSet, loadedTypes } from "./support/schema.js";

const seed = Number(process.env.TENSORPROTO_SEED ?? 7);
const checkProperty = (arbitrary, numRuns, predicate) =>
  fc.assert(fc.property(arbitrary, predicate), { seed, numRuns });

/** JSON cannot hold every google.protobuf.Value, such as an empty one. */
const TYPES_WITH_VALUE = /^(google\.protobuf\.(Struct|Value|ListValue)$|tensorboard\.hparams\.)/;

function expectRoundTrip({ type, schema }, message) {
  const bytes = type.encode(message);
  deepStrictEqual(type.decode(bytes), message);
  deepStrictEqual(type.fromText(type.toText(message)), message);
  if (!TYPES_WITH_VALUE.test(type.typeName))
    deepStrictEqual(type.fromJson(type.toJson(message)), message);
  equal(type.byteLength(message), bytes.length);

  const loose = toPartialMessage(schema, type.typeName, message);
  deepStrictEqual(type.encode(loose), bytes);
  deepStrictEqual(type.encode(type.decode(bytes)), bytes);
  deepStrictEqual(type.create(loose), message);
  ok(type.equals(loose, message));
}

describe("a random message round-trips through all three encodings", () => {
  const builtIn = createMessageArbitraries(builtInTypes[0].schema);
  // An Any in a Metadata type finds only the types of that package.
  const metadata = createMessageArbitraries({
    ...builtInTypes[0].schema,
    messageTypeNames: () => ["tensorflow.metadata.v0.Path"],
  });
  test.each(builtInTypes)("$type.typeName", (subject) => {
    const { typeName } = subject.type;
    const messages = (typeName.startsWith("tensorflow.metadata.") ? metadata : builtIn)(typeName);
    return checkProperty(messages, 8, (message) => expectRoundTrip(subject, message));
  });

  test.each(loadedTypes)("$type.typeName, which is loaded", (subject) => {
    const messages = createMessageArbitraries(subject.schema)(subject.type.typeName);
    return checkProperty(messages, 150, (message) => expectRoundTrip(subject, message));
  });
});

// A bug that our reader and our writer share would survive a round trip.
test("protobuf-es reads the same values from our bytes", () => {
  const [{ type, schema }] = loadedTypes;
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptorSet));
  const referenceType = registry.getMessage(type.typeName);
  // It loses a byte order mark, the sign of a zero, and the key __proto__.
  const isKept = (message) => !/\ufeff|-0\b(?!\.)|"__proto__":/.test(type.toJson(message));
  return checkProperty(
    createMessageArbitraries(schema)(type.typeName).filter(isKept),
    100,
    (message) => {
      const json = toJsonString(referenceType, fromBinary(referenceType, type.encode(message)), {
        registry,
      });
      deepStrictEqual(type.fromJson(json), message);
    },
  );
});

describe("every truncation of a valid input", () => {
  const graphs = builtInTypes.find(({ type }) => type.typeName === "tensorflow.MetaGraphDef");
  const forEachMessage = (numRuns, predicate) => async () => {
    for (const { type, schema } of [...loadedTypes, graphs]) {
      const messages = createMessageArbitraries(schema, { isSmall: true })(type.typeName);
      await checkProperty(messages, numRuns, (message) => predicate(type, message));
    }
  };

  test(
    "in binary is rejected, unless it falls between fields",
    forEachMessage(12, (type, message) => {
      const bytes = type.encode(message);
      const starts = new Set(Array.from(fieldSpans(bytes), ({ start }) => start));
      for (let size = 0; size < bytes.length; size++) {
        const prefix = bytes.subarray(0, size);
        if (starts.has(size)) deepStrictEqual(type.encode(type.decode(prefix)), prefix);
        else match(captureError(() => type.decode(prefix)).code, /TRUNCATED/);
      }
    }),
  );

  test(
    "in JSON is rejected, with a location",
    forEachMessage(5, (type, message) => {
      const bytes = Buffer.from(type.toJson(message));
      for (let size = 0; size < bytes.length; size++) {
        equal(captureError(() => type.fromJson(bytes.subarray(0, size))).line, 1);
      }
    }),
  );

  test(
    "in text format is rejected inside a message, with a location",
    forEachMessage(5, (type, message) => {
      const bytes = Buffer.from(type.toText(message));
      let isInside = false;
      for (let size = 1; size < bytes.length; size++) {
        const prefix = bytes.subarray(0, size);
        const end = prefix.subarray(-2).toString();
        if (end === "\n}") isInside = false;
        if (end === "{\n") isInside = true;
        if (isInside) ok(captureError(() => type.fromText(prefix)).line >= 1);
        else if (end.endsWith("\n")) equal(type.toText(type.fromText(prefix)), prefix.toString());
      }
    }),
  );
});
