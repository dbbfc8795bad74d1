// Tests of the commands tensors, export, records and scalars.
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import {
  decodeTensor,
  Event,
  Example,
  fromNpy,
  PredictRequest,
  toExample,
  toTensorProto,
} from "tensorproto";
import { expect, test } from "vitest";
import { readJsonLines } from "../support/data.js";
import { computeDigest } from "../support/digest.js";
import { encodeRecordFile, createWorkspace } from "./workspace.js";

const { runCli, readFile, writeFile, resolvePath } = createWorkspace();
const findExpected = (name) =>
  readJsonLines(resolvePath("expected.jsonl")).find((row) => row.path === name);
const { variables } = findExpected("sliced/ckpt.index");
const splitLines = (text) => text.trimEnd().split("\n");
const encodeRequest = (inputs) =>
  PredictRequest.encode({
    modelSpec: { name: "model" },
    inputs: Object.fromEntries(
      Object.entries(inputs).map(([k, data]) => [k, toTensorProto({ data })]),
    ),
  });

test("tensors lists by pattern", () => {
  const listed = JSON.parse(runCli("tensors sliced/ckpt b*s* --list --json").stdout);
  expect(listed.map(({ name }) => name)).toEqual(["bias0", "bias1"]);
});

test("tensors --json gives exact values", () => {
  const floats = Float32Array.of(0.5, -0, NaN);
  const input = encodeRequest({
    f: floats,
    i: BigInt64Array.of(2n ** 62n),
    s: ["é", Uint8Array.of(255)],
  });
  const tensors = JSON.parse(runCli("tensors - f i s --json", input).stdout);
  expect(tensors.map(({ values }) => values)).toEqual([
    [0.5, -0, "NaN"],
    ["4611686018427387904"],
    ["é", { b64: "/w==" }],
  ]);
  const [{ values }] = JSON.parse(runCli("tensors image-tensor.pb --values --json").stdout);
  expect(values).toEqual([...decodeTensor(readFile("image-tensor.pb")).data]);
});

test("export writes TensorFlow's values to a directory, and back to a TensorProto", () => {
  runCli("export sliced/ckpt -o deep/weights/");
  for (const [name, digest] of Object.entries(variables)) {
    expect(computeDigest(fromNpy(readFile(`deep/weights/${name}.npy`)))).toBe(digest);
  }
  const { bytes } = runCli("export - --to pb", readFile("deep/weights/embedding.npy"));
  expect(computeDigest(decodeTensor(bytes))).toBe(variables.embedding);
});

test("export reports what an archive cannot hold, and fails if that is everything", () => {
  const { stderr, status } = runCli("export dtypes/ckpt -o all.safetensors");
  expect(stderr).toContain('omitted "string"');
  expect(status).toBe(0);
  const file = readFile("all.safetensors");
  expect(JSON.parse(file.subarray(8, 8 + file.readUInt32LE())).bfloat16.dtype).toBe("BF16");
  expect(runCli("export string-tensor.bin -o none.safetensors").status).toBe(1);
  expect(runCli("export sliced/ckpt --to npz").bytes.includes("embedding.npy")).toBe(true);
});

test("neither a name nor a link escapes from the directory", () => {
  mkdirSync(resolvePath("sandbox/out"), { recursive: true });
  runCli("export - -o sandbox/out", encodeRequest({ "../../../x": Int32Array.of(1) }));
  expect(readdirSync(resolvePath("sandbox"))).toEqual(["out"]);
  writeFile("outside", "old");
  symlinkSync("../../outside", resolvePath("sandbox/out/bias0.npy"));
  runCli("export sliced/ckpt bias0 -o sandbox/out");
  expect(readFile("outside", "utf8")).toBe("old");
  expect(readdirSync(resolvePath("sandbox/out"))).toHaveLength(2);
});

test("records reads several files as one", () => {
  const all = splitLines(runCli("records examples-zlib.tfrecord --json").stdout);
  const some = splitLines(
    runCli("records examples-zlib.tfrecord examples-zlib.tfrecord --json --skip 19 -n 2").stdout,
  );
  expect(some).toEqual([all[19], all[0]]);
  expect(splitLines(runCli("export examples-zlib.tfrecord --to jsonl").stdout)).toEqual(all);
  expect(
    runCli("records examples-zlib.tfrecord - --count", readFile("examples-zlib.tfrecord")).stdout,
  ).toBe("40\n");
});

test("records before a corrupt one are printed, and --skip-damaged continues", async () => {
  const file = await encodeRecordFile(["one", "two", "six"].map((text) => Buffer.from(text)));
  writeFile("corrupt.tfrecord", file.fill(0, 31, 32));
  const stopped = runCli("records corrupt.tfrecord --raw");
  expect([stopped.status, stopped.stdout]).toEqual([1, '# record 0, 3 bytes\n"one"\n']);
  expect(runCli("show corrupt.tfrecord").stdout).toContain("1 record before the error");
  const { status, stdout, stderr } = runCli("records corrupt.tfrecord --count --skip-damaged");
  expect([status, stdout]).toEqual([0, "2\n"]);
  expect(stderr).toContain("skipped 19 bytes from byte 19");
});

test("scalars agree as JSON, as CSV and through export", () => {
  const points = splitLines(runCli("scalars logs --tag loss --json").stdout).map((one) =>
    JSON.parse(one),
  );
  const csv = runCli("scalars logs --tag loss --csv").stdout;
  const rows = splitLines(csv)
    .slice(1)
    .map((row) => row.split(","));
  expect(points.length).toBeGreaterThan(1);
  expect(rows.map(([tag, step, , value]) => [tag, Number(step), Math.fround(value)])).toEqual(
    points.map(({ tag, step, value }) => [tag, step, value]),
  );
  expect(runCli("export logs loss --to csv").stdout).toBe(csv);
});

test("--ignore-unknown reports what it drops from records", async () => {
  const known = Example.encode(toExample({ id: [1n] }));
  const newer = Buffer.concat([known, Buffer.from("980607", "hex")]);
  writeFile("newer.tfrecord", await encodeRecordFile([known, newer, newer]));
  for (const command of ["records", "records --json", "records --features", "export --to jsonl"]) {
    const { stdout, stderr, status } = runCli(
      `${command} newer.tfrecord -t Example --ignore-unknown`,
    );
    expect(stderr).toBe(
      "newer.tfrecord: note: ignored 6 bytes of unknown fields in 2 records; in the first: 99\n",
    );
    expect(stdout.match(/id/g)).toHaveLength(3);
    expect(status).toBe(0);
  }
  expect(runCli("records newer.tfrecord -t Example --json").status).toBe(1);
  expect(runCli("records newer.tfrecord -t Example").stdout).toContain("\n99: 7\n");
});

test("scalars reads every log of a run, beside its checkpoints", async () => {
  mkdirSync(resolvePath("run"));
  writeFile("run/checkpoint", 'model_checkpoint_path: "ckpt"');
  for (const step of [2, 1]) {
    const event = { wallTime: 1, step, summary: { value: [{ tag: "a", simpleValue: 5 }] } };
    writeFile(`run/events.out.tfevents.${step}`, await encodeRecordFile([event], { type: Event }));
  }
  writeFile("run/events.out.tfevents.3", "");
  expect(splitLines(runCli("scalars run --csv").stdout).slice(1)).toEqual([
    "a,1,1,5,false",
    "a,2,1,5,false",
  ]);
  expect(runCli("export run/events.out.tfevents.3 --to csv").stdout).toBe(
    "tag,step,wall_time,value\n",
  );
});

test("a record that cannot be read is named with its file", async () => {
  const good = Array(20).fill(Example.encode(toExample({ id: [1n] })));
  writeFile("good.tfrecord", await encodeRecordFile([...good, good[0]]));
  writeFile("bad.tfrecord", await encodeRecordFile([...good, Buffer.from("hello")]));
  expect(runCli("diff good.tfrecord bad.tfrecord").stderr).toMatch(/^bad.tfrecord: record 20: /);
  writeFile(
    "zeros.gz",
    await encodeRecordFile([...good, new Uint8Array(3e7)], { compression: "gzip" }),
  );
  expect(runCli("records zeros.gz --count").stderr).toMatch(/^zeros.gz: record 20: .*expands/);
});
