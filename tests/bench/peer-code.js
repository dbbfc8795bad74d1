// Runs each peer's code generator on the built-in schemas, and writes the output to build/bench.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { runIfChanged } from "../../scripts/lib/incremental.js";

const OUTPUT_DIRECTORY = "build/bench";
const ROOTS = [
  "tensorflow/core/protobuf/config.proto",
  "tensorflow/core/protobuf/saved_model.proto",
  "tensorflow/core/example/example.proto",
  "tensorflow_serving/apis/predict.proto",
];

function runTool(name, ...args) {
  return execFileSync(`node_modules/.bin/${name}`, args, { maxBuffer: 1 << 28 });
}

export function writePeerCode() {
  const inputs = ["proto", "package-lock.json", import.meta.filename];
  runIfChanged({ name: "peer-code", inputs, output: `${OUTPUT_DIRECTORY}/pbf.js` }, () => {
    const entryFile = `${OUTPUT_DIRECTORY}/all.proto`;
    mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
    writeFileSync(
      entryFile,
      ['syntax = "proto3";', ...ROOTS.map((file) => `import "${file}";`)].join("\n"),
    );

    const pbjs = ["-w", "esm", "-p", "proto", "--no-comments", entryFile];
    runTool("pbjs", "-t", "static-module", "-o", `${OUTPUT_DIRECTORY}/protobufjs.js`, ...pbjs);
    runTool(
      "pbjs",
      "-t",
      "json-module",
      "-r",
      "reflected",
      "-o",
      `${OUTPUT_DIRECTORY}/protobufjs-reflected.js`,
      ...pbjs,
    );
    // protobuf-es's generated code is this same descriptor set, which it reads at start-up.
    runTool(
      "protoc",
      "-Iproto",
      "--include_imports",
      `-o${OUTPUT_DIRECTORY}/descriptors.binpb`,
      ...ROOTS,
    );
    buildSync({
      stdin: {
        contents: 'export { default } from "./descriptors.binpb";',
        resolveDir: OUTPUT_DIRECTORY,
      },
      loader: { ".binpb": "binary" },
      bundle: true,
      format: "esm",
      target: "es2022",
      outfile: `${OUTPUT_DIRECTORY}/descriptors.js`,
    });
    writeFileSync(
      `${OUTPUT_DIRECTORY}/pbf.js`,
      runTool("pbf", entryFile, "-I", "proto", "-I", "node_modules/protoc/include"),
    );
  });
}
