import { cpSync, mkdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { ConfigProto, encodeTensor, Event, GraphDef, SavedModel } from "tensorproto";
import { readJsonLines } from "../support/data.js";
import { formatMemoryCap } from "../support/subprocess.js";
import { expect, test } from "vitest";
import { encodeRecordFile, createWorkspace } from "./workspace.js";

const { runCli, readFile, writeFile, resolvePath, runShell } = createWorkspace();
const showTensor = (tensor, flags = "") =>
  runCli(`show - --type TensorProto${flags}`, encodeTensor(tensor)).stdout.split("\n").slice(1, -1);
const createRange = (length) => Int32Array.from({ length }, (_, i) => i);

test("names every file that TensorFlow wrote", () => {
  const rows = readJsonLines(resolvePath("expected.jsonl"));
  const { stdout, status } = runCli(["show", "--json", ...rows.map((row) => row.path)]);
  const printedValues = JSON.parse(`[${stdout.replaceAll("}\n{", "},{")}]`);
  expect(status).toBe(0);
  const getProperties = ({ type, encoding, records }) => ({ type, encoding, records });
  expect(printedValues.map(getProperties)).toEqual(rows.map(getProperties));
});

test("a config is shown as text that still parses", () => {
  const { stdout } = runCli("show session-config.pb");
  expect(stdout).toMatch(/^# session-config.pb: tensorflow.ConfigProto, binary, 51 bytes\n/);
  expect(ConfigProto.fromText(stdout)).toEqual(ConfigProto.decode(readFile("session-config.pb")));
});

test("a large tensor shows the ends of each dimension", () => {
  expect(showTensor({ shape: [100, 10], data: createRange(1000) })).toEqual([
    "int32 [100, 10], 1,000 values",
    "min 0, max 999, mean 499.5",
    "[[  0   1   2 ...   7   8   9]",
    " [ 10  11  12 ...  17  18  19]",
    " [ 20  21  22 ...  27  28  29]",
    " ...",
    " [970 971 972 ... 977 978 979]",
    " [980 981 982 ... 987 988 989]",
    " [990 991 992 ... 997 998 999]]",
    "(--all shows every value)",
  ]);
});

test("--all shows every value once, in order", () => {
  const lines = showTensor({ shape: [3, 4, 50], data: createRange(600) }, " --all").slice(2);
  expect(lines.join(" ").match(/\d+/g).map(Number)).toEqual([...createRange(600)]);
});

test("a tensor of many dimensions stays short", () => {
  expect(showTensor({ shape: Array(16).fill(2), data: createRange(65536) }).length).toBeLessThan(
    100,
  );
});

test("scalars, empty tensors and strings", () => {
  expect(showTensor({ dtype: "float32", shape: [], data: [0.1] })).toEqual(["float32 []", "0.1"]);
  expect(showTensor({ dtype: "bool", shape: [2, 0], data: [] })).toEqual(["bool [2, 0]", "[]"]);
  expect(showTensor({ data: ['a"b', "東京\n"] }).at(-1)).toBe('["a\\"b" "東京\\n"]');
});

test("--json keeps the sign of zero", () => {
  const { stdout } = runCli("show - --json", "dtype: DT_FLOAT float_val: -0.0");
  expect(JSON.parse(stdout).message.floatVal).toEqual([-0]);
});

test("a long list does not hide the fields after it", () => {
  const text = `outputs { key: "y" value { dtype: DT_INT32 tensor_shape { dim { size: 900 } }
    int_val: [${createRange(900).join()}] } } model_spec { name: "last" }`;
  const { stdout } = runCli("show - --type PredictResponse", text);
  expect(stdout).toContain("    int_val: 4\n    ... 895 more values (--all shows them)\n");
  expect(stdout).toContain('name: "last"');
});

test("a SavedModel's directory shows signatures, ops and variables", () => {
  const info = {
    name: "x:0",
    dtype: "DT_FLOAT",
    tensorShape: { dim: [{ size: -1 }, { size: 4 }] },
  };
  const metaGraph = {
    metaInfoDef: { tags: ["serve"] },
    graphDef: { node: ["Relu", "Add", "Add"].map((op, i) => ({ name: `n${i}`, op })) },
    signatureDef: { serving_default: { inputs: { x: info } } },
  };
  mkdirSync(resolvePath("model/variables"), { recursive: true });
  writeFile("model/saved_model.pb", SavedModel.encode({ metaGraphs: [metaGraph] }));
  for (const end of ["index", "data-00000-of-00002", "data-00001-of-00002"]) {
    cpSync(resolvePath(`sliced/ckpt.${end}`), resolvePath(`model/variables/variables.${end}`));
  }
  const { stdout } = runCli("show model");
  expect(stdout).toMatch(/Tags +serve/);
  expect(stdout).toContain("Signature serving_default\n  input  x  float32  [?, 4]  x:0\n");
  expect(stdout).toContain("Add 2, Relu 1");
  expect(stdout).toContain("3 variables, 48 values");
  expect(runCli("tensors model/saved_model.pb").stdout).toBe(runCli("tensors model").stdout);
  expect(runCli("tensors model").stderr).toBe("");
});

test("a message of unknown schema is shown without one", () => {
  const text = "zebra { stripes: 40 herd { leader: 'Zed' } }";
  const { stdout, stderr, status } = runCli("show -", text);
  expect(stdout).toContain("zebra {\n  stripes: 40\n");
  expect(stderr).toContain("with --schema");
  expect(status).toBe(0);
  expect(runCli("show - --raw", Buffer.from("32022001", "hex")).stdout).toContain("6 {\n  4: 1\n}");
});

test("continues after a bad file, and fails at the end", () => {
  const { stdout, status } = runCli("show missing.pb run-options.pbtxt");
  expect(stdout).toContain("tensorflow.RunOptions");
  expect(status).toBe(1);
});

test("no text from a file controls the terminal", () => {
  const name = "a\x1b[2J\u009b\u202e\rb";
  const tensor = { dtype: "DT_STRING", stringVal: [Buffer.from(name)] };
  const node = [{ name, op: "Const", attr: { value: { tensor } } }, { op: name }];
  writeFile(name, GraphDef.encode({ node }));
  const lines = ["show", "show --all", "show --json", "tensors", "tensors --values --json"];
  for (const line of [
    ...lines,
    "convert",
    "convert --json",
    "check",
    "records",
    "diff constants-graph.pb",
  ]) {
    const { stdout, stderr } = runCli([...line.split(" "), name, "--type", "GraphDef"]);
    expect(stdout + stderr, line).toMatch(/^[\n -~…\uFFFD]*2J[\n -~…\uFFFD]*$/);
  }
});

test("bytes that match several types get an ambiguity warning", () => {
  const { stdout } = runCli("show -", "32 02 20 01");
  expect(stdout).toMatch(/^# <stdin>: tensorflow.ConfigProto.*\n# it may also be .*RunOptions/);
});

test("a --type that does not match is an error", () => {
  const { stderr, status } = runCli(
    "show - -t ConfigProto",
    Buffer.from("0d011002180d01100218", "hex"),
  );
  expect(stderr).toContain("not a tensorflow.ConfigProto");
  expect(status).toBe(1);
});

test.for([
  ["text of an unknown schema", () => "zebra { stripes: 40 }", "stripes: 40"],
  [".npy", () => runCli("export int64-tensor.pbtxt --to npy").bytes, "int64 [3, 4]"],
])("%s is read through gzip", ([, getContent, expected]) => {
  expect(runCli("show -", gzipSync(getContent())).stdout).toContain(expected);
});

test("--raw shows records by field number, and a checkpoint by its variables", async () => {
  const records = [Buffer.from("32022001", "hex"), Buffer.from("\xff", "latin1")];
  for (const compression of ["none", "gzip"]) {
    const file = await encodeRecordFile(records, { compression });
    const { status, stdout, stderr } = runCli("show - --raw", file);
    expect(stdout).toContain('# record 0\n6 {\n  4: 1\n}\n\n# record 1, 1 byte\n"\\xff"\n');
    expect([status, stderr]).toEqual([0, ""]);
    expect(JSON.parse(runCli("show - --raw --json", file).stdout).firstRecords).toEqual([
      [{ name: "6", fields: [{ name: "4", value: "1" }] }],
      "/w==",
    ]);
  }
  expect(runCli("show sliced/ckpt.index --raw").stdout).toContain("3 variables");
});

test("an event that does not decode has a location, and can be skipped", async () => {
  const event = Event.encode({ wallTime: 1, summary: { value: [{ tag: "a", simpleValue: 1 }] } });
  const records = Array(40).fill(event).with(30, event.subarray(0, -1));
  writeFile("bad.log", await encodeRecordFile(records));
  const { stdout, stderr } = runCli("show bad.log");
  expect(stdout).toContain("30 records before the error");
  expect(stderr).toContain("record 30");
  expect(runCli("show bad.log --skip-damaged").stdout).toMatch(/a +scalar +39/);
});

test("infinite input is rejected", () => {
  const showZeros = (flags) =>
    runShell(`${formatMemoryCap(440)}; tensorproto show /dev/zero ${flags}`).stderr;
  expect(showZeros("")).toMatch(/neither complete protobuf/);
  expect(showZeros("--raw --max-message-bytes 1000")).toMatch(/exceeds the limit of 1000 bytes/);
});
