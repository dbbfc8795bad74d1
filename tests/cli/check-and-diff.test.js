import { cpSync } from "node:fs";
import { encodeTensor, toExample } from "tensorproto";
import { expect, test } from "vitest";
import { encodeRecordFile, createWorkspace } from "./workspace.js";

const { runCli, readFile, writeFile, resolvePath } = createWorkspace();

test("check reports each bad file with its location, also as JSON", () => {
  writeFile("typo.pbtxt", "\ngpu_options { alow_growth: true }");
  writeFile("typo.json", '{"gpuOptions": {"alowGrowth": true}}');
  const line = "check typo.pbtxt session-config.txt typo.json --type ConfigProto";
  const { status, stdout, stderr } = runCli(line);
  expect(stderr).toMatch(
    /^typo.pbtxt:2:15: .*allow_growth.*\n.*alow_growth.*\n.*\^\ntypo.json:1:17: /,
  );
  expect([status, stdout]).toEqual([1, "session-config.txt: ok (tensorflow.ConfigProto, text)\n"]);
  expect(JSON.parse(runCli(`${line} --json`).stdout)).toMatchObject([
    { file: "typo.pbtxt", ok: false, error: { code: "UNKNOWN_FIELD", line: 2, column: 15 } },
    { file: "session-config.txt", ok: true },
    { file: "typo.json", ok: false },
  ]);
});

test("check reads tensors and checksums", () => {
  expect(runCli("check -q constants-graph.pb dtypes/ckpt examples-zlib.tfrecord")).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(runCli("check -", "dtype: DT_FLOAT float_val: [1, 2]").status).toBe(1);
  cpSync(resolvePath("sliced"), resolvePath("corrupt"), { recursive: true });
  const shard = "corrupt/ckpt.data-00000-of-00002";
  writeFile(shard, readFile(shard).fill(1, 0, 4));
  expect(runCli("check corrupt/ckpt").stderr).toContain("checksum");
});

test("diff exits as diff(1) does", () => {
  expect(runCli("diff session-config.pb session-config.txt")).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(runCli("diff -q session-config.pb -", "allow_soft_placement: true")).toMatchObject({
    status: 1,
    stdout: "",
  });
  expect(runCli("diff session-config.pb missing.pb").status).toBe(2);
  expect(runCli("diff session-config.pb image-tensor.pb").status).toBe(2);
});

test("diff takes the type of a short file from the other", () => {
  const { stdout } = runCli("diff run-options.pbtxt - --json", "0802");
  expect(JSON.parse(stdout)[0]).toMatchObject({ path: "trace_level", b: "HARDWARE_TRACE" });
});

test("diff's tolerances", () => {
  writeFile("x.pb", encodeTensor({ data: Float64Array.of(1, 100) }));
  writeFile("y.pb", encodeTensor({ data: Float64Array.of(1, 101) }));
  const statuses = ["--atol 0.9", "--atol 1", "--rtol 0.001", "--rtol 0.01"].map(
    (flag) => runCli(`diff x.pb y.pb ${flag}`).status,
  );
  expect(statuses).toEqual([1, 0, 1, 0]);
});

test("diff compares variables by name and records by position", async () => {
  expect(runCli("diff dtypes/ckpt dtypes/ckpt.index").status).toBe(0);
  expect(runCli("diff sliced/ckpt dtypes/ckpt").stdout).toContain(
    '- variables["bias0"]: float32[4]',
  );
  const file = (...ids) =>
    encodeRecordFile(
      ids.map((id) => toExample({ id })),
      { type: "Example" },
    );
  writeFile("x.tfrecord", await file(1n, 2n));
  writeFile("y.tfrecord", await file(1n, 5n, 3n));
  expect(runCli("diff x.tfrecord y.tfrecord").stdout).toMatch(
    /^~ records\[1\]\..*: 2 -> 5\n\+ records\[2\]: .*\n$/,
  );
});
