// Tests the package as bundlers and other loaders resolve it.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { byteLanguages, messageTypeNames } from "tensorproto";
import { describe, expect, test } from "vitest";
import { buildBrowserBundle, measureBundleSize } from "../bench/bundle-size.js";
import { runInTemporaryDirectory } from "../support/protoc.js";
import { projectDirectory } from "../support/subprocess.js";

async function bundle(contents, options) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: projectDirectory },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    tsconfigRaw: "{}",
    ...options,
  });
  return outputFiles[0].text;
}

const bundleExports = (names) => bundle(`export { ${names} } from "tensorproto";`);
const listBundledTypes = (code) => messageTypeNames().filter((name) => code.includes(`"${name}"`));
const ECOSYSTEM_PACKAGES = [
  "object_detection.protos",
  "tensorflow.metadata.v0",
  "tensorboard.hparams",
  "tensorflow.profiler",
];
const listBundledPackages = (code) =>
  ECOSYSTEM_PACKAGES.filter((name) => code.includes(`"${name}"`));

test("the full module is at most 330 kB gzipped", () => {
  const module = readFileSync(join(projectDirectory, "dist/full.wasm"));
  expect(gzipSync(module).length).toBeLessThanOrEqual(330_000);
});

describe("a bundle contains", () => {
  test.each([
    ["VersionDef", ["VersionDef"]],
    ["TensorShapeProto", ["TensorShapeProto", "TensorShapeProto.Dim"]],
    [
      "decodeTensor",
      [
        "ResourceHandleProto",
        "ResourceHandleProto.DtypeAndShape",
        "TensorProto",
        "TensorShapeProto",
        "TensorShapeProto.Dim",
        "VariantTensorDataProto",
      ],
    ],
  ])("for %s, only the types that it refers to", async (name, types) => {
    expect(listBundledTypes(await bundleExports(name)).sort()).toEqual(
      types.map((one) => `tensorflow.${one}`),
    );
  });

  test("for messageType, every type", async () => {
    const code = await bundleExports("messageType");
    const coreNames = messageTypeNames().filter((name) =>
      /^tensorflow\.(serving\.)?[A-Z]/.test(name),
    );
    expect(listBundledTypes(code)).toEqual(expect.arrayContaining(coreNames));
    expect(listBundledPackages(code)).toEqual(ECOSYSTEM_PACKAGES);
  });

  test.each([
    ["ModelServerConfig", []],
    ["StringIntLabelMap", ["object_detection.protos"]],
    ["XSpace", ["tensorflow.profiler"]],
  ])("for %s, only the ecosystem schemas that it needs", async (name, packages) => {
    expect(listBundledPackages(await bundleExports(name))).toEqual(packages);
  });

  test("for tensors and configs, no tools or files", async () => {
    const [small, full] = await Promise.all([
      bundleExports("decodeTensor, ConfigProto"),
      bundle('export * from "tensorproto";'),
    ]);
    for (const marker of [
      ".decodeResident(",
      "golang",
      "tfrecord",
      "__metadata__",
      "Z_BUF_ERROR",
    ]) {
      expect([marker, full.includes(marker), small.includes(marker)]).toEqual([
        marker,
        true,
        false,
      ]);
    }
  });

  test("for tensors and configs, at most 120 kB gzipped", () => {
    const program = 'export { decodeTensor, ConfigProto } from "tensorproto";';
    expect(measureBundleSize(program, projectDirectory)).toBeLessThanOrEqual(120_000);
  });

  test("for all exports, at most 950 kB gzipped", () => {
    const program = 'export * from "tensorproto";';
    expect(measureBundleSize(program, projectDirectory)).toBeLessThanOrEqual(950_000);
  });

  // A bundler cannot drop a top-level call or spread, so every bundle would carry it.
  test("for a constant, at most 300 bytes of other top-level code", () => {
    const getSize = (code) => buildBrowserBundle(code, projectDirectory).length;
    const expected = getSize(`export const byteLanguages = ${JSON.stringify(byteLanguages)};`);
    expect(getSize('export { byteLanguages } from "tensorproto";')).toBeLessThan(expected + 300);
  });

  test("for an import that is not used, nothing", async () => {
    expect(await bundle('import { ConfigProto } from "tensorproto";')).toBe("");
  });
});

describe("without code generation from strings, the package runs", () => {
  // Tools come between the uses of a type, since they replace the small module with the full one.
  function useLibrary({ ConfigProto, decodeTensor, encodeTensor, formatBytes }) {
    const bytes = ConfigProto.encode(ConfigProto.fromText("gpu_options { allow_growth: true }"));
    const hex = formatBytes(bytes, "hex");
    const { data } = decodeTensor(encodeTensor({ dtype: "float16", data: [1.5] }));
    console.log(hex, ConfigProto.toJson(ConfigProto.decode(bytes)), data[0]);
  }
  const expectedOutput = '32022001 {"gpuOptions":{"allowGrowth":true}} 1.5\n';
  const program = `import * as library from "tensorproto"; (${useLibrary})(library);`;

  const runNode = (...args) =>
    execFileSync(process.execPath, ["--disallow-code-generation-from-strings", ...args], {
      cwd: projectDirectory,
      encoding: "utf8",
    });

  const runBundle = (code) =>
    runInTemporaryDirectory((directory) => {
      writeFileSync(join(directory, "bundle.mjs"), code);
      return runNode(join(directory, "bundle.mjs"));
    });

  test("through require()", () => {
    expect(runNode("--input-type=commonjs", "-e", `(${useLibrary})(require("tensorproto"))`)).toBe(
      expectedOutput,
    );
  });

  test("as a browser's bundle, with no file beside it", async () => {
    expect(runBundle(await bundle(program))).toBe(expectedOutput);
  });

  test("on inline modules that are the .wasm files, byte for byte", async () => {
    const js = `
      import { readFileSync } from "node:fs";
      const files = ["dist/small.wasm", "dist/full.wasm"];
      WebAssembly.Module = class extends WebAssembly.Module {
        constructor(bytes) {
          console.log(readFileSync(files.shift()).equals(bytes));
          super(bytes);
        }
      };`;
    expect(runBundle(await bundle(program, { banner: { js } }))).toBe(
      `true\ntrue\n${expectedOutput}`,
    );
  });

  test("from ready modules, where bytes cannot be compiled", async () => {
    const readyModules = {
      name: "ready-modules",
      setup({ onLoad }) {
        onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
          contents: `export default compile(${JSON.stringify(path)});`,
        }));
      },
    };
    // As in workerd, only the host can make a module.
    const js = `
      import { readFileSync } from "node:fs";
      const { Module } = WebAssembly;
      const compile = (path) => new Module(readFileSync(path));
      WebAssembly.Module = WebAssembly.compile = WebAssembly.instantiate = undefined;`;
    const options = { conditions: ["workerd"], plugins: [readyModules], banner: { js } };
    expect(runBundle(await bundle(program, options))).toBe(expectedOutput);
  });
});
