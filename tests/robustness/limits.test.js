import { execFileSync } from "node:child_process";
import { AttrValue, decodeTensor, diff, FullTypeDef, StringList } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { projectDirectory, runCapped } from "../support/subprocess.js";
import { concatBytes, encodeDelimited, encodeTensorHeader } from "../support/wire.js";

describe("nesting", () => {
  const nestValue = (depth, wrap, innermost) =>
    Array.from({ length: depth }).reduce(wrap, innermost);
  const calls = {
    decode: (depth) => nestValue(depth, (inner) => encodeDelimited(2, inner), concatBytes()),
    fromText: (depth) => nestValue(depth, (inner) => `args { ${inner} }`, ""),
    fromJson: (depth) => nestValue(depth, (inner) => `{"args":[${inner}]}`, "{}"),
    toText: (depth) => calls.encode(depth),
    toJson: (depth) => calls.encode(depth),
    clone: (depth) => calls.encode(depth),
    encode: (depth) => nestValue(depth, (inner) => ({ args: [inner] }), {}),
  };
  test.each(Object.entries(calls))("in %s stops at 100, unless raised", (name, createNested) => {
    const call = FullTypeDef[name];
    expect(call(createNested(100))).toBeDefined();
    expect(captureError(() => call(createNested(101))).code).toBe("LIMIT_EXCEEDED");
    expect(call(createNested(500), { maxDepth: Infinity })).toBeDefined();
    expect(captureError(() => call(createNested(501), { maxDepth: Infinity })).code).toBe(
      "LIMIT_EXCEEDED",
    );
  });

  test("in diff reaches the maximum of maxDepth", () => {
    const differences = diff(FullTypeDef, calls.encode(500), calls.encode(499), { maxDepth: 500 });
    expect(differences.map(({ kind }) => kind)).toEqual(["removed"]);
  });

  test("beyond the capacity of a small stack is an error, and the next call works", () => {
    const program = `
      const { FullTypeDef } = require("tensorproto");
      try {
        FullTypeDef.fromJson('{"args":['.repeat(500), { maxDepth: 500 });
      } catch (error) {
        console.log(error.code, error.reason, FullTypeDef.fromJson('{"s":"next"}').s);
      }`;
    const flags = ["--stack-size=150", "--input-type=commonjs", "--eval", program];
    const printed = execFileSync(process.execPath, flags, {
      cwd: projectDirectory,
      encoding: "utf8",
    });
    expect(printed).toMatch(/^LIMIT_EXCEEDED .*stack.* next\n$/);
  });
});

test("the limit on a message's size holds for reading and for writing", () => {
  const value = { s: new Uint8Array(98) };
  const bytes = AttrValue.encode(value, { maxMessageBytes: 100 });
  expect(AttrValue.decode(bytes, { maxMessageBytes: 100 }).s).toEqual(value.s);
  expect(captureError(() => AttrValue.decode(bytes, { maxMessageBytes: 99 })).code).toBe(
    "LIMIT_EXCEEDED",
  );
  expect(captureError(() => AttrValue.encode(value, { maxMessageBytes: 99 })).code).toBe(
    "LIMIT_EXCEEDED",
  );
});

test("the limit on a tensor's size counts the result's bytes", () => {
  const bytes = encodeTensorHeader(19, [10]);
  expect(decodeTensor(bytes, { maxTensorBytes: 40 }).data).toHaveLength(10);
  expect(captureError(() => decodeTensor(bytes, { maxTensorBytes: 39 })).code).toBe(
    "LIMIT_EXCEEDED",
  );
});

test.each([2 ** 29, 2 ** 31])("%d bytes are too many for a JavaScript string", (size) => {
  const list = new StringList(new Uint8Array(size), Uint32Array.of(0, size));
  expect(captureError(() => list.toStrings()).code).toBe("OUT_OF_MEMORY");
});

// Each would take a gigabyte or more if its declared size were allocated.
test.each([
  ["oversizedInputs", /^LIMIT_EXCEEDED/],
  ["oversizedTexts", /^OUT_OF_MEMORY: .*too long for a string/],
  ["corruptLengths", /^(TRUNCATED|CORRUPT_FILE)/],
])("%s are rejected under a cap on memory and time", (group, code) => {
  async function collectErrorCodes(module, group) {
    const codes = {};
    for (const [name, prepare] of Object.entries(module[group])) {
      const call = prepare();
      try {
        await call();
        codes[name] = "accepted";
      } catch (error) {
        codes[name] = `${error.code}: ${error.reason}`;
      }
      globalThis.gc();
    }
    return codes;
  }
  const module = new URL("support/oversized-inputs.js", import.meta.url);
  const codes = Object.entries(
    runCapped(collectErrorCodes, group, { module, megabytes: 450, seconds: 30 }),
  );
  expect(codes).not.toEqual([]);
  expect(codes.filter(([, outcome]) => !code.test(outcome))).toEqual([]);
});

test("printing stops once the text is too long for a string", () => {
  function getErrorReason({ TensorProto }) {
    // Each byte is printed as four characters.
    const zeros = new Uint8Array(2 ** 20);
    try {
      TensorProto.toText({ stringVal: Array(140).fill(zeros) });
    } catch (error) {
      return error.reason;
    }
  }
  expect(runCapped(getErrorReason, null, { megabytes: 1550 })).toMatch(/too long for a string/);
});

test("Anys inside one another take time and memory for their size, not for each level", () => {
  function parseNestedAnys({ Any, FloatList }) {
    const options = { maxDepth: 500 };
    const nestValue = (wrap, innermost) => Array.from({ length: 490 }).reduce(wrap, innermost);
    const [url, inner] = ["a/google.protobuf.Any", "a/tensorflow.FloatList"];
    const values = `[${"1,".repeat(2 ** 21 - 1)}1]`;
    const results = [
      Any.fromJson(
        nestValue(
          (json) => `{"value":${json},"@type":"${url}"}`,
          `{"value":${values},"@type":"${inner}"}`,
        ),
        options,
      ),
      Any.fromText(
        nestValue((text) => `[${url}] {${text}}`, `[${inner}] { value: ${values} }`),
        options,
      ),
    ];
    return results.map(
      (any) =>
        FloatList.decode(nestValue((bytes) => Any.decode(bytes).value, any.value)).value.length,
    );
  }
  expect(runCapped(parseNestedAnys, null, { megabytes: 350, seconds: 15 })).toEqual([
    2 ** 21,
    2 ** 21,
  ]);
});
