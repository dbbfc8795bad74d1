// Built-in types are loaded on first use, so each of these is the first call of a process.
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectDirectory, runCapped } from "../support/subprocess.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";

const url = "type.googleapis.com/tensorflow.GPUOptions";
const packed = (options) => [
  ...concatBytes(encodeDelimited(1, encodeDelimited(1, url), encodeDelimited(2, options))),
];

test.each([
  ["toText", ({ PlatformConfig: { toText, decode } }, [a]) => toText(decode(Uint8Array.from(a)))],
  ["toJson", ({ PlatformConfig: { toJson, decode } }, [a]) => toJson(decode(Uint8Array.from(a)))],
  [
    "diff",
    ({ diff, PlatformConfig }, both) =>
      diff(PlatformConfig, ...both.map((one) => Uint8Array.from(one))),
  ],
])("%s expands an Any whose type is not yet loaded", (_, main) => {
  const result = runCapped(main, [packed(encodeInteger(4, 1)), packed([])]);
  expect(JSON.stringify(result)).toMatch(/allow_?growth/i);
});

test("fromText parses an Any whose type is not yet loaded", () => {
  const main = ({ PlatformConfig: { encode, fromText } }, text) => [...encode(fromText(text))];
  const text = `source_adapter_config { [${url}] { allow_growth: true } }`;
  expect(runCapped(main, text)).toEqual(packed(encodeInteger(4, 1)));
});

test("a getter can make the first call that needs the full module", () => {
  const main = ({ GraphDef, formatBytes }) => {
    const createNode = (byte) => ({
      op: "Const",
      get name() {
        return formatBytes(Uint8Array.of(byte), "hex");
      },
    });
    const graph = { node: [createNode(1), createNode(2)] };
    return [graph, graph].map((input) =>
      GraphDef.decode(GraphDef.encode(input)).node.map(({ name, op }) => `${name.trim()} ${op}`),
    );
  };
  const expected = ["01 Const", "02 Const"];
  expect(runCapped(main)).toEqual([expected, expected]);
});

test.each([
  ["decodeTensor", "small", ({ decodeTensor }) => decodeTensor(Uint8Array.of(8, 1))],
  ["open", "full", ({ open }) => open(Uint8Array.of(8, 1), { type: "TensorProto" })],
])("%s compiles only the %s module", (_, name, call) => {
  const main = `async (library) => {
    const sizes = [];
    WebAssembly.Module = class extends WebAssembly.Module {
      constructor(bytes) { super(bytes); sizes.push(bytes.length); }
    };
    await (${call})(library);
    return sizes;
  }`;
  expect(runCapped(main)).toEqual([statSync(join(projectDirectory, `dist/${name}.wasm`)).size]);
});
