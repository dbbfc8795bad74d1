// The small module is linked with other options than the full one, so these tests compare the two.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as full from "tensorproto";
import { afterAll, expect, test } from "vitest";
import * as small from "../../dist/index.browser.js";
import { dataDirectory } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { samples } from "../support/exports.js";
import { projectDirectory } from "../support/subprocess.js";

const readFixture = (name) => readFileSync(join(dataDirectory, "written", name));
const compiledSizes = [];
WebAssembly.Module = class extends WebAssembly.Module {
  constructor(bytes) {
    super(bytes);
    // The Node.js entry point passes a Buffer, and the browser entry point does not.
    if (!Buffer.isBuffer(bytes)) compiledSizes.push(bytes.length);
  }
};

// After a call that needs the full module, an entry point uses it for every call.
full.fieldSpans(full.ConfigProto, new Uint8Array());

afterAll(() => {
  expect(compiledSizes).toEqual([readFileSync(join(projectDirectory, "dist/small.wasm")).length]);
});

test.each(samples)("encodes and decodes a $dtype tensor", (tensor) => {
  for (const typedFields of [false, true]) {
    const bytes = small.encodeTensor(tensor, { typedFields });
    expect([...bytes]).toEqual([...full.encodeTensor(tensor, { typedFields })]);
    const [actual, expected] = [small, full].map((library) => library.decodeTensor(bytes));
    expect({ ...actual, data: [...actual.data] }).toEqual({
      ...expected,
      data: [...expected.data],
    });
  }
});

test("converts a message between binary, text and JSON", () => {
  const { ConfigProto } = small;
  const message = ConfigProto.decode(readFixture("session-config.pb"));
  const text = readFixture("session-config.txt").toString();
  expect(ConfigProto.toText(message)).toBe(text);
  expect(ConfigProto.toJson(message)).toBe(full.ConfigProto.toJson(message));
  expect(ConfigProto.fromJson(ConfigProto.toJson(message))).toEqual(message);
  expect(ConfigProto.decode(ConfigProto.encode(ConfigProto.fromText(text)))).toEqual(message);
});

test.each([
  ["decode", Uint8Array.of(0x32, 5, 1)],
  ["fromText", "gpu_options { allow_grwoth: true }"],
  ["fromJson", '{"gpuOptions": 1}'],
  ["encode", { gpuOption: {} }],
])("%s reports the same error", (method, input) => {
  const { code, message } = captureError(() => full.ConfigProto[method](input));
  expect(() => small.ConfigProto[method](input)).toThrow(
    expect.objectContaining({ code, message }),
  );
});
