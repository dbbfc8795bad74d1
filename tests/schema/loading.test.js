import { loadSchema, TensorProtoError } from "tensorproto";
import { describe, expect, test } from "vitest";
import { viewBytes } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { kitchenSet, kitchenSource } from "../support/kitchen.js";
import { compileSources } from "../support/protoc.js";
import { corruptBytes } from "../support/random.js";
import { runCapped } from "../support/subprocess.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";

// Parts of a descriptor set, for what protoc would not write.
const file = (...parts) => encodeDelimited(1, ...parts);
const message = (name, ...parts) => encodeDelimited(4, encodeDelimited(1, name), ...parts);
const field = (name, number, type, ...parts) =>
  encodeDelimited(
    2,
    encodeDelimited(1, name),
    encodeInteger(3, number),
    encodeInteger(5, type),
    ...parts,
  );
const [INT32, MESSAGE] = [5, 11];
const mapEntry = encodeDelimited(7, encodeInteger(7, 1));

describe("a set that cannot be used", () => {
  test("without its imports", () => {
    const set = compileSources({ "kitchen.proto": kitchenSource }, []);
    expect(captureError(() => loadSchema(set)).reason).toMatch(
      /needs google\.protobuf.*--include_imports/,
    );
  });

  test.each([
    ["truncated or corrupt", Buffer.from(kitchenSource)],
    ["no message types", new Uint8Array(0)],
    ["defined twice", file(message("A"), message("A"))],
    ["not a valid name", file(encodeDelimited(2, [0xff]), message("A"))],
    ["not a valid name", file(encodeDelimited(2, "a".repeat(2000)), message("A"))],
    [
      "duplicate field name or number",
      file(message("A", field("a", 1, INT32), field("b", 1, INT32))),
    ],
    ["invalid name, number or type", file(message("A", field("a", 0, INT32)))],
    ["not a valid oneof member", file(message("A", field("a", 1, INT32, encodeInteger(9, 0))))],
    ["not UTF-8", file(message("A", field("a", 1, INT32, encodeDelimited(10, [0xff]))))],
    ["not a valid map entry", file(message("A", mapEntry))],
    [
      "is not a map",
      file(
        message("A", field("a", 1, MESSAGE, encodeDelimited(6, ".E"))),
        message("E", mapEntry, field("key", 1, INT32), field("value", 2, INT32)),
      ),
    ],
  ])("%s", (reason, set) => {
    const error = captureError(() => loadSchema(set));
    expect([error.code, error.reason]).toEqual(["INVALID_SCHEMA", expect.stringContaining(reason)]);
  });

  test("a truncated set is rejected, unless it falls between files", () => {
    const loaded = [];
    for (let size = 0; size <= kitchenSet.length; size++) {
      try {
        loaded.push(loadSchema(kitchenSet.subarray(0, size)));
      } catch (error) {
        expect(error.code).toBe("INVALID_SCHEMA");
      }
    }
    expect(loaded).toHaveLength(kitchenSource.match(/import/g).length + 1);
  });

  test("a corrupt set is rejected, or has usable types", () => {
    const json = `{"byName":{"a":1},"any":{"@type":"x/kitchen.Sink","first":1},"value":{"a":[1,null]},
      "time":"2020-01-01T00:00:00Z","duration":"1s","mask":"a","wrapped":1,"floats":[1],"text":"a"}`;
    const { encode, fromJson } = loadSchema(kitchenSet).messageType("Sink");
    const bytes = encode(fromJson(json));
    const runAllowingErrors = (call) => {
      try {
        return call();
      } catch (error) {
        if (!(error instanceof TensorProtoError)) throw error;
      }
    };
    let loadedCount = 0;
    for (let seed = 0; seed < 3000; seed++) {
      const type = runAllowingErrors(() =>
        loadSchema(corruptBytes(kitchenSet, seed)).messageType("Sink"),
      );
      if (!type) continue;
      const options = { ignoreUnknown: true, emitDefaults: true };
      runAllowingErrors(() => type.encode(type.fromJson(json, options)));
      runAllowingErrors(() =>
        type.toJson(type.fromText(type.toText(type.decode(bytes), options)), options),
      );
      loadedCount++;
    }
    expect(loadedCount).toBeGreaterThan(100);
  });
});

test("a type that has only the name of a well-known type is an ordinary message", () => {
  const set = file(
    encodeDelimited(2, "google.protobuf"),
    message("Timestamp", field("a", 1, INT32)),
  );
  expect(loadSchema(set).messageType("Timestamp").toJson({ a: 1 })).toBe('{"a":1}');
});

test("sets can be concatenated, and the bytes reused after loading", () => {
  const set = concatBytes(kitchenSet, kitchenSet);
  const { messageType } = loadSchema(set);
  set.fill(0);
  for (let i = 0; i < 20; i++) loadSchema(kitchenSet);
  expect(messageType("Sink").toJson({ small: 1 }, { maxDepth: 0 })).toBe('{"small":1}');
});

describe("many schemas at once", () => {
  const loadType = (i) =>
    loadSchema(file(message("A", field(`f${i}`, i + 1, INT32)))).messageType("A");

  test("each keeps its own types", () => {
    const types = Array.from({ length: 50 }, (_, i) => loadType(i));
    for (const round of [1, 2, 3]) {
      types.forEach((type, i) => {
        expect(type.encode(type.fromText(`f${i}: ${round}`))).toEqual(encodeInteger(i + 1, round));
      });
    }
  });

  test("even if a getter loads them in the middle of a call", () => {
    const value = {
      get f0() {
        return Array.from({ length: 40 }, (_, i) => loadType(i + 1)).length;
      },
    };
    expect(loadType(0).toJson(value)).toBe('{"f0":40}');
  });
});

test("a program that loads a schema for each request does not grow", () => {
  const growth = runCapped(({ loadSchema }, base64) => {
    const assert = process.getBuiltinModule("node:assert");
    const set = Uint8Array.fromBase64(base64);
    const measureAfterRequests = (requests) => {
      for (let i = 0; i < requests; i++) {
        loadSchema(set).messageType("Sink").fromJson('{"small":1}');
        // A rejected set must not leak either.
        assert.throws(() => loadSchema(set.subarray(0, -1)), { code: "INVALID_SCHEMA" });
      }
      globalThis.gc();
      globalThis.gc();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    };
    const before = measureAfterRequests(500);
    return measureAfterRequests(3000) - before;
  }, viewBytes(kitchenSet).toString("base64"));
  expect(growth).toBeLessThan(2 ** 21);
});

test("a required field is found at the end of a long chain of types", () => {
  const count = 5000;
  const links = Array.from({ length: count }, (_, i) =>
    message(`M${i + 1}`, field("next", 1, MESSAGE, encodeDelimited(6, `.M${i}`))),
  );
  const required = message("M0", field("id", 1, INT32, encodeInteger(4, 2)));
  const type = loadSchema(file(required, ...links)).messageType("M3");
  expect(captureError(() => type.fromText("next { next { next {} } }")).path).toBe(
    "next.next.next.id",
  );
});
