import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { ConfigProto } from "tensorproto";
import { expect, test } from "vitest";
import { createWorkspace } from "./workspace.js";

const { runCli, readFile, writeFile, resolvePath, listTemporaryFiles } = createWorkspace();
const config = "# Shared\r\ngpu_options {\r\n  allow_growth: true\r\n}\r\n";

test("set -i follows a symbolic link, keeps permissions, and keeps a string one string", () => {
  writeFile("target.pbtxt", config);
  chmodSync(resolvePath("target.pbtxt"), 0o640);
  symlinkSync("target.pbtxt", resolvePath("link.pbtxt"));
  const value = 'a=b" }\nx {\\';
  const assignments = [`gpu_options.allocator_type=${value}`, 'device_count["a=b"]=1'];
  expect(runCli(["set", "-i", "link.pbtxt", ...assignments])).toMatchObject({
    status: 0,
    stdout: "",
    stderr: "",
  });
  expect(lstatSync(resolvePath("link.pbtxt")).isSymbolicLink()).toBe(true);
  expect(statSync(resolvePath("target.pbtxt")).mode & 0o777).toBe(0o640);
  expect(
    runCli(["get", "target.pbtxt", "gpu_options.allocator_type", 'device_count["a=b"]']).stdout,
  ).toBe(`${value}\n1\n`);
});

test.for([
  ["a failed assignment", config, "log_device_placement=maybe", /takes true or false/],
  ["a compressed file", gzipSync(config), "log_device_placement=true", /decompress it first/],
])("%s leaves the file unchanged", ([, content, assignment, message]) => {
  writeFile("kept.pbtxt", content);
  const { status, stderr } = runCli(
    `set -i kept.pbtxt gpu_options.allow_growth=false ${assignment}`,
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(readFile("kept.pbtxt")).toEqual(Buffer.from(content));
  expect(listTemporaryFiles()).toEqual([]);
});

test("binary and JSON keep their unknown fields", () => {
  const $unknown = Uint8Array.of(0xf8, 0x07, 1);
  const input = ConfigProto.encode({
    gpuOptions: { allowGrowth: true },
    logDevicePlacement: true,
    $unknown,
  });
  const { bytes } = runCli("delete - gpu_options -t ConfigProto", input);
  expect(new Uint8Array(bytes)).toEqual(ConfigProto.encode({ logDevicePlacement: true, $unknown }));
  const json = '{"gpuOptions": {"allowGrowth": true, "newer": 1}}';
  expect(runCli("set - gpu_options.allow_growth=false", json)).toMatchObject({
    stdout: json.replace("true", "false"),
    stderr: expect.stringMatching(/the schema lacks gpu_options.newer/),
  });
});

test("get fails for an absent message, and prints nothing", () => {
  const result = runCli("get - gpu_options.allow_growth graph_options", config);
  expect(result).toMatchObject({
    status: 1,
    stdout: "",
    stderr: "<stdin>: graph_options is not set\n",
  });
});

test("format --check names the files that -i then changes", () => {
  writeFile("good.pbtxt", "a: 1\n");
  writeFile("bad.pbtxt", "a: 1\nb:2");
  expect(runCli("format --check good.pbtxt bad.pbtxt")).toMatchObject({
    status: 1,
    stderr: "bad.pbtxt:2: not formatted\n",
  });
  const { ino } = statSync(resolvePath("good.pbtxt"));
  expect(runCli("format -i good.pbtxt bad.pbtxt").status).toBe(0);
  expect(readFile("bad.pbtxt", "utf8")).toBe("a: 1\nb: 2\n");
  expect(statSync(resolvePath("good.pbtxt")).ino).toBe(ino);
});

test("the merge flags override the type's default", () => {
  expect(runCli("convert --merge-duplicates", config + config).stdout).toBe(
    "gpu_options {\n  allow_growth: true\n}\n",
  );
  const pipeline = "train_config { batch_size: 1 batch_size: 2 }";
  expect(runCli("get - train_config.batch_size --no-merge-duplicates", pipeline).stderr).toMatch(
    /already set/,
  );
});

test("the output does not replace an import of the schema", () => {
  writeFile("size.proto", "message Size { optional int32 inches = 1; }");
  writeFile("pet.proto", 'import "size.proto"; message Pet { optional Size girth = 1; }');
  const result = runCli("set - girth.inches=2 --schema pet.proto -o size.proto", "girth {}");
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("is a .proto file") });
  expect(readFile("size.proto", "utf8")).toContain("message Size");
});
