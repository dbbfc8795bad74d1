// npm run bench -- size. Prints the sizes of browser bundles, for tensorproto and the peers.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { measureBundleSize } from "./bundle-size.js";
import { startTable } from "./markdown.js";

const OUTPUT_DIRECTORY = "build/bench/size";
const CONFIG = "tensorflow/core/protobuf/config.proto";

const runTool = (name, ...args) => execFileSync(`node_modules/.bin/${name}`, args);
const writeOutputFile = (name, content) => writeFileSync(`${OUTPUT_DIRECTORY}/${name}`, content);

/** Runs each peer's code generator with the options that minimize the code for the two types. */
function generatePeerCode() {
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  const files = readdirSync("proto", { recursive: true }).filter((file) => file.endsWith(".proto"));
  const plugin = "--plugin=node_modules/.bin/protoc-gen-es";
  runTool("protoc", "-Iproto", plugin, `--es_out=target=js:${OUTPUT_DIRECTORY}`, ...files);

  const messageNames = ["tensorflow.TensorProto", "tensorflow.ConfigProto"];
  writeOutputFile("filter.json", JSON.stringify({ messageNames }));
  const pbjs = [
    "-w",
    "esm",
    "-p",
    "proto",
    "--filter",
    `${OUTPUT_DIRECTORY}/filter.json`,
    `proto/${CONFIG}`,
  ];
  const disabledFeatures = ["create", "verify", "convert", "delimited", "typeurl"].map(
    (x) => `--no-${x}`,
  );
  writeOutputFile(
    "static.js",
    runTool("pbjs", "-t", "static-module", ...disabledFeatures, ...pbjs),
  );
  writeOutputFile("reflected.js", runTool("pbjs", "-t", "json-module", ...pbjs));

  writeOutputFile("pbf.js", runTool("pbf", `proto/${CONFIG}`, "-I", "proto"));
}

const createReexport = (names) => `export ${names} from "tensorproto";`;
const protobufEs = `
  export { create, fromBinary, toBinary } from "@bufbuild/protobuf";
  export { TensorProtoSchema } from "./tensorflow/core/framework/tensor_pb.js";
  export { ConfigProtoSchema } from "./tensorflow/core/protobuf/config_pb.js";`;

const BINARY = "binary";
const ALL = "binary, text, JSON";
const programs = [
  [
    "tensorproto: `decodeTensor`, `ConfigProto`",
    ALL,
    createReexport("{ decodeTensor, ConfigProto }"),
  ],
  [
    "protobuf-es",
    ALL,
    `${protobufEs}
    export { fromJsonString, toJsonString } from "@bufbuild/protobuf";
    export { fromText, toText } from "@bufbuild/protobuf/txtpb";`,
  ],
  [
    "protobufjs, by reflection",
    ALL,
    `export { default } from "./reflected.js";
    export { default as json } from "protobufjs/ext/protojson.js";
    export { default as text } from "protobufjs/ext/textformat.js";`,
  ],
  ["protobuf-es", BINARY, protobufEs],
  ["protobufjs, static code", BINARY, 'export { default } from "./static.js";'],
  [
    "pbf",
    BINARY,
    `export { PbfReader, PbfWriter } from "pbf";
    export { readTensorProto, writeTensorProto, readConfigProto, writeConfigProto } from "./pbf.js";`,
  ],
  ["tensorproto: `decodeTensor` alone", BINARY, createReexport("{ decodeTensor }")],
  ["tensorproto: everything", ALL, createReexport("*")],
];

generatePeerCode();
const printRow = startTable([
  ["Bundle", 42],
  ["Encodings", 18],
  ["Gzipped", 8],
]);
for (const [name, encodings, program] of programs) {
  printRow([
    name,
    encodings,
    `${(measureBundleSize(program, OUTPUT_DIRECTORY) / 1000).toFixed(0)} kB`,
  ]);
}
