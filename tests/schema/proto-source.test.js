// .proto sources compile to the types that protoc gives.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { compileSchema, loadSchema, open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { compileSources } from "../support/protoc.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { projectDirectory } from "../support/subprocess.js";

const toFileList = (sources) =>
  Object.entries(sources).map(([path, text]) => ({ path, file: Buffer.from(text) }));
const compileList = async (sources) => loadSchema(await compileSchema(toFileList(sources)));

function describeTypes(schema) {
  const names = schema.messageTypeNames().filter((name) => !name.startsWith("google."));
  return Object.fromEntries(names.map((name) => [name, schema.messageType(name).fields]));
}

const PROTO2 = String.raw`
  syntax = "proto2";
  package demo.two;
  import "google/protobuf/descriptor.proto";
  extend google.protobuf.FieldOptions { optional string unit = 50000; }
  enum Mode { option allow_alias = true; OFF = 0; TRUE = 1; ON = 1; BELOW = -1; }
  message Root {
    required int32 id = 1 [(unit) = "count"];
    optional int64 min = 2 [default = -9223372036854775807];
    optional uint64 max = 3 [default = 0xFFFFFFFFFFFFFFFF];
    optional sfixed64 octal = 4 [default = 017];
    optional float rate = 5 [default = 1e-08];
    optional double limit = 6 [default = -inf];
    optional double invalid = 7 [default = nan];
    optional string text = 8 [default = "é\u00e9\303\251\\u0041 {;}" ' "x"', json_name = "téxt"];
    optional bytes data = 9 [default = "\0\xff\né"];
    optional Mode mode = 10 [default = TRUE];
    optional bool flag = 11 [default = true];
    repeated int32 packed = 12 [packed = true];
    repeated int32 expanded = 13;
    map<string, Root> by_name = 14;
    map<int64, Mode> mode_2_by_id = 15;
    oneof choice { string a = 16; Mode b = 17; }
    repeated group ResultSet = 18 { optional int64 size = 1 [default = 9007199254740993]; }
    optional ResultSet other = 19;
    message Mode2 { optional two.Mode relative = 1; optional .demo.two.Root absolute = 2; }
    reserved "old";
    extensions 100 to max;
    extend Root { repeated Mode modes = 101; }
  }
  extend Root { optional string note = 100; }
  service Trainer { rpc Train(Root) returns (stream Root) {} }`;

const PROTO3 = `
  syntax = "proto3";
  import "google/protobuf/timestamp.proto";
  message Root {
    enum Mode { OFF = 0; ON = 1; }
    int32 id = 1;
    optional int32 limit = 2;
    oneof choice { string a = 3; Root b = 4; }
    repeated int32 packed = 12;
    repeated int32 expanded = 13 [packed = false];
    google.protobuf.Timestamp time = 5;
    Mode mode = 10;
  }`;

const EDITION = `
  edition = "2023";
  option features.field_presence = IMPLICIT;
  package demo;
  enum Mode { option features.enum_type = CLOSED; OFF = 0; ON = 1; }
  message Root {
    int32 id = 1 [features.field_presence = LEGACY_REQUIRED];
    int32 implicit = 2;
    Root child = 3 [features.message_encoding = DELIMITED];
    Mode mode = 10 [features.field_presence = EXPLICIT, default = ON];
    repeated int32 packed = 12;
    repeated int32 expanded = 13 [features = { repeated_field_encoding: EXPANDED }];
    message Inner { int32 implicit = 1; }
    reserved old;
  }`;

test.each([
  ["proto2", PROTO2, 'ResultSet { size: 1 } other { size: 2 } old: 1 [demo.two.note]: "n"'],
  ["proto3", PROTO3, "limit: 0 time { seconds: 1 }"],
  ["edition 2023", EDITION, "implicit: 0 child { id: 2 } old: 1"],
])("%s gives protoc's fields and encoding", async (_, source, text) => {
  const sources = { "root.proto": source };
  const schemas = [await compileList(sources), loadSchema(compileSources(sources))];
  const [actual, expected] = schemas.map((schema) => {
    const Root = schema.messageType("Root");
    const message = Root.fromText(`id: 1 packed: [1, 2] expanded: [3, 4] ${text}`);
    const withUnknownMode = Root.decode(Uint8Array.of(0x08, 1, 0x50, 9));
    return [describeTypes(schema), Root.encode(message), Root.toJson(message), withUnknownMode];
  });
  expect(actual).toEqual(expected);
});

test("the project's own sources give protoc's fields", async () => {
  const actual = loadSchema(await compileSchema(`${projectDirectory}proto`));
  const expected = loadSchema(readFileSync(`${projectDirectory}build/generated/builtin.binpb`));
  expect(describeTypes(actual)).toEqual(describeTypes(expected));
});

test("every built-in file can be imported without its source", async () => {
  const paths = readdirSync(`${projectDirectory}proto`, { recursive: true });
  const imports = paths
    .filter((path) => path.endsWith(".proto"))
    .map((path) => `import "${path}";`);
  const actual = await compileList({ "all.proto": imports.join("\n").replaceAll("\\", "/") });
  const expected = loadSchema(readFileSync(`${projectDirectory}build/generated/builtin.binpb`));
  expect(describeTypes(actual)).toEqual(describeTypes(expected));
});

describe("imports", () => {
  const MAIN = `syntax = "proto3"; package zoo; import "zoo/common/size.proto";
    message Animal { string nickname = 1; Size size = 2; }`;
  const SIZE = 'syntax = "proto3"; package zoo; message Size { int32 leg_count = 1; }';
  const TEXT = Buffer.from('nickname: "Rex" size { leg_count: 4 }');

  test.each([
    ["tree", { "zoo/api/animal.proto": MAIN, "zoo/common/size.proto": SIZE }],
    ["flat", { "animal.proto": MAIN, "size.proto": SIZE }],
    ["renamed", { "protos/animal.proto": MAIN, "protos/common/size.proto": SIZE }],
  ])("resolve in a %s layout", async (_, sources) => {
    const directory = createTemporaryDirectory(toFileList(sources));
    const paths = Object.keys(sources).map((path) => join(directory, path));
    const forms = [paths[0], relative(".", paths[0]), paths, directory];
    for (const schema of [...forms, toFileList(sources)])
      expect((await open(TEXT, { schema })).type).toBe("zoo.Animal");
  });

  test("resolve in importPaths first", async () => {
    const directory = createTemporaryDirectory(
      toFileList({
        "animal.proto": MAIN,
        "zoo/common/size.proto": SIZE.replace("leg_count", "height"),
        "vendor/zoo/common/size.proto": SIZE,
      }),
    );
    const schema = join(directory, "animal.proto");
    const importPaths = [relative(".", join(directory, "vendor"))];
    expect((await open(TEXT, { schema, importPaths })).message.size.legCount).toBe(4);
  });

  test("take a file of the same base name only if it has the built-in file's package", async () => {
    const main =
      'import "tensorflow/core/framework/types.proto"; message M { optional tensorflow.DataType t = 1; }';
    const getValues = async (types) =>
      (await compileList({ "m.proto": main, "types.proto": types })).messageType("M").fields[0]
        .enumValues;
    expect(await getValues("package mine; enum DataType { NEW = 0; }")).toHaveProperty("DT_FLOAT");
    expect(await getValues("package tensorflow; enum DataType { NEW = 0; }")).toEqual({ NEW: 0 });
  });
});

test.each([
  ["plain bytes", Buffer.from(PROTO3)],
  ["a byte order mark and CRLF", Buffer.from(`\uFEFF${PROTO3.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", new File([Buffer.from(`\uFEFF${PROTO3}`, "utf16le")], "root.proto")],
  ["CR line endings", Buffer.from(`// A comment${PROTO3}`.replaceAll("\n", "\r"))],
  ["a stream", new Blob([PROTO3]).stream()],
])("a source may be %s", async (_, source) => {
  expect(loadSchema(await compileSchema(source)).messageTypeNames()).toContain("Root");
});

test.each([
  ["message A {\n  int32 a = 1\n}", 4, "';' expected"],
  ["message A {\n  int32 a = 1;", 3, "end of file"],
  ["message A {\n  int32 a = 1;\n  int32 b = 1;\n}", 4, "duplicate id 1"],
  ["message A {\n  int32 a = 0;\n}", 3, "expected 1 to 536870911"],
  ["message Size {}\nmessage A {\n  Siz a = 1;\n}", 4, "did you mean Size?"],
  ["message A {\n  map<string, Absent> a = 1;\n}", 3, '"Absent", which is not defined'],
  ['\nimport "absent.proto";', 3, '"absent.proto" was not found'],
  ['import "../up.proto";', 2, 'contains ".."'],
  ["\nmessage Other {}", 3, 'also defined in "a.proto"'],
  ["enum E {}", 2, "has no values"],
  ["message A {\n  int32 __proto__ = 1;\n}", 3, "__proto__"],
])("an error has its file and line: %j", async (body, line, reason) => {
  const sources = { "a.proto": "message Other {}", "b.proto": `syntax = "proto3";\n${body}` };
  await expect(compileList(sources)).rejects.toMatchObject({
    code: "INVALID_SCHEMA",
    file: "b.proto",
    line,
    reason: expect.stringContaining(reason),
  });
});
