import { byteLanguages, ConfigProto, loadSchema } from "tensorproto";
import { expect, test } from "vitest";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";
import { createWorkspace } from "./workspace.js";

const { runCli, readFile, writeFile } = createWorkspace();
const config = Buffer.from(ConfigProto.encode(ConfigProto.decode(readFile("session-config.pb"))));
const withUnknown = Buffer.from(concatBytes(config, encodeDelimited(6, encodeInteger(99, 7))));

test.for(["binary", "text", "json", ...byteLanguages])("to %s and back", (format) => {
  const written = runCli(`convert session-config.txt --to ${format}`).bytes;
  expect(runCli(`convert --from ${format} --to binary`, written).bytes).toEqual(config);
});

test.for([
  ["out.PBTXT", "gpu_options {"],
  ["out.json", '"gpuOptions": {'],
  ["out.rs", "const DATA: [u8; 51]"],
])("the name %s sets the format", ([name, part]) => {
  expect(runCli(`convert session-config.pb -o ${name}`).status).toBe(0);
  expect(readFile(name, "utf8")).toContain(part);
});

test("JSON's options", () => {
  const { stdout } = runCli("convert run-options.pbtxt --json --indent 0 --proto-names --defaults");
  expect(stdout).toMatch(/^\{.*"output_partition_graphs":.*\}\n$/);
});

test.for(["text", "json"])("unknown fields are not lost on the way to %s", (format) => {
  const line = `convert -t ConfigProto --to ${format}`;
  const rejected = runCli(line, withUnknown);
  expect(rejected.stderr).toMatch(/would lose .* gpu_options\.99; --ignore-unknown/);
  expect([rejected.status, rejected.stdout]).toEqual([1, ""]);
  for (const input of [withUnknown, withUnknown.toString("hex")]) {
    const { stdout, stderr } = runCli(`${line} --ignore-unknown`, input);
    expect(stderr).toMatch(/ignored .* gpu_options\.99/);
    expect(stdout).not.toContain("99");
  }
});

test("bytes stay as they are, out of order and unknown", () => {
  const bytes = Buffer.from(concatBytes(encodeInteger(7, 1), withUnknown));
  expect(runCli("convert -t ConfigProto --to hex", bytes).stdout).toBe(
    `${bytes.toString("hex")}\n`,
  );
});

test("reports the location of an ignored field", () => {
  const text = "allow_soft_placement: true\n  novel: 1";
  const { stdout, stderr } = runCli("convert -t ConfigProto --to hex --ignore-unknown", text);
  expect([stdout, stderr]).toEqual(["3801\n", "<stdin>:2:3: note: ignored novel\n"]);
});

test("reports hex input and the alternative types", () => {
  const { stderr } = runCli("convert", "32022001");
  expect(stderr).toContain("read as hex");
  expect(stderr).toMatch(/read as tensorflow.ConfigProto; it may also be tensorflow/);
});

test("does not guess between types whose bytes differ", () => {
  const { status, stderr } = runCli("convert --to hex", "dtype: DT_FLOAT name: 'x'");
  expect(stderr).toContain("choose with --type");
  expect(status).toBe(1);
});

test("--schema reads and describes the user's own types", () => {
  const field = concatBytes(
    encodeDelimited(1, "stripes"),
    encodeInteger(3, 5),
    encodeInteger(4, 1),
    encodeInteger(5, 5),
  );
  const zebra = encodeDelimited(4, encodeDelimited(1, "Zebra"), encodeDelimited(2, field));
  writeFile(
    "zoo.binpb",
    encodeDelimited(1, encodeDelimited(1, "zoo.proto"), encodeDelimited(2, "zoo"), zebra),
  );
  const { bytes } = runCli("convert --schema zoo.binpb --to binary", "stripes: 40");
  expect(loadSchema(readFile("zoo.binpb")).messageType("Zebra").decode(bytes).stripes).toBe(40);
  expect(runCli("fields Zebra --schema zoo.binpb").stdout).toContain("stripes = 5: int32");
});
