import { execFile } from "node:child_process";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { checkFile, open, toNpz, toSafetensors } from "tensorproto";
import { describe, expect, test } from "vitest";
import { getFaultPath, getWrittenPath } from "../support/data.js";
import { concatChunks } from "../support/chunks.js";
import { captureRejection, expectRejection } from "../support/errors.js";
import { serveFiles } from "../support/file-server.js";
import { projectDirectory } from "../support/subprocess.js";
import { createTfjsFiles, createZip, readTree, readVariables } from "../support/weights.js";

const createValues = (seed) => Int32Array.from({ length: 100_000 }, (_, i) => i * seed);
const createWeights = (seed) =>
  concatChunks(
    toSafetensors({ a: { data: createValues(seed) }, b: { data: createValues(-seed) } }),
  );
const modelFiles = readTree(getFaultPath("serving/1"), "my model/");
const tfjsFiles = createTfjsFiles(
  [{ name: "w", shape: [100_000], dtype: "int32" }],
  createValues(3),
  150_000,
);
const files = [
  ...modelFiles,
  ...readTree(getWrittenPath("sliced")),
  ...tfjsFiles.map(({ path, file }) => ({ path: `web/${path}`, file })),
  { path: "w.safetensors", file: await createWeights(1) },
  { path: "stored.zip", file: await createZip(tfjsFiles, 0) },
  { path: "model.zip", file: await createZip(modelFiles) },
];
const sumBytes = (requests) => requests.reduce((sum, { byteCount }) => sum + byteCount, 0);
const readAsBytes = async (source) =>
  Object.values(await readVariables(await open(source))).map(({ data }) =>
    Buffer.from((data.bytes ?? data).buffer).toString("base64"),
  );

test.each([
  {},
  { ignoresRanges: true },
  { compresses: true },
  { compresses: true, ignoresRanges: true },
  { omitsEtag: true, missingStatus: 403 },
  { maxRangeBytes: 50_000 },
])("every source has its local values, from a server with %j", async (behavior) => {
  const { getUrl } = await serveFiles(files, behavior);
  for (const [path, local] of [
    ["my model", getFaultPath("serving/1")],
    ["ckpt", getWrittenPath("sliced/ckpt")],
    ["web/", tfjsFiles],
    ["w.safetensors", await createWeights(1)],
    ["stored.zip", tfjsFiles],
    ["model.zip", modelFiles],
  ]) {
    expect(await readAsBytes(getUrl(path)), path).toEqual(await readAsBytes(local));
  }
});

test("a SavedModel has the assets that its graph names", async () => {
  const { getUrl } = await serveFiles(files);
  for (const path of ["my model/", "my model/saved_model.pb"]) {
    expect((await checkFile(await open(getUrl(path)))).assetCount).toBe(1);
  }
});

test("listing transfers no shard, and reading transfers only the tensor", async () => {
  const { getUrl, requests } = await serveFiles(files);
  await Array.fromAsync((await open(getUrl("ckpt.index"))).tensors());
  await Array.fromAsync((await open(getUrl("web/model.json"))).tensors());
  expect(sumBytes(requests.splice(0).filter(({ url }) => /data-|\.bin/.test(url)))).toBe(0);
  const [, second] = await Array.fromAsync((await open(getUrl("w.safetensors"))).tensors());
  expect(sumBytes(requests.splice(0))).toBe(65_536);
  await second.read();
  expect(sumBytes(requests)).toBe(400_000);
});

describe("a file that changes after it was opened", () => {
  test.each([{}, { omitsEtag: true }])("is an error, with %j", async (behavior) => {
    const server = await serveFiles(files, behavior);
    const file = await open(server.getUrl("w.safetensors"));
    server.files.set("/w.safetensors", await createWeights(2));
    await expectRejection(readVariables(file), "UNREADABLE_FILE", /changed after it was opened/);
  });

  test("keeps its first version, once that was downloaded", async () => {
    const server = await serveFiles(files, { omitsEtag: true });
    const [first, second] = await Array.fromAsync(
      (await open(server.getUrl("w.safetensors"))).tensors(),
    );
    await first.read();
    server.files.set("/w.safetensors", await createWeights(2));
    expect((await second.read()).data.at(-1)).toBe(-99_999);
  });

  test("is an error for a shard, even if the server then ignores ranges", async () => {
    const server = await serveFiles(files);
    const file = await open(server.getUrl("web/model.json"));
    server.files.set("/web/shard2.bin", Buffer.alloc(150_000));
    server.behavior.ignoresRanges = true;
    await expectRejection(readVariables(file), "UNREADABLE_FILE", /shard2.bin.*ETag differs/);
  });
});

test.each([{ ignoresRanges: true }, { ignoresRanges: true, compresses: true }])(
  "maxMessageBytes limits a complete download, with %j",
  async (behavior) => {
    const { getUrl } = await serveFiles(files, behavior);
    const opening = open(getUrl("w.safetensors"), { maxMessageBytes: 100_000 });
    await expectRejection(opening, "LIMIT_EXCEEDED", /maxMessageBytes/);
  },
);

test("a manifest's paths are file names below its directory", async () => {
  const paths = ["%2e%2e/a", "b?c=d", "e#f", "@g"];
  const manifest = { path: "web/m.json", file: JSON.stringify([{ paths, weights: [] }]) };
  const { getUrl, requests } = await serveFiles([manifest]);
  expect((await open(getUrl("web/m.json?token=1"))).missingFiles).toEqual(paths);
  expect(
    requests
      .map(({ url }) => url)
      .slice(1)
      .sort(),
  ).toEqual(["%252e%252e/a", "%40g", "b%3Fc%3Dd", "e%23f"].map((name) => `/web/${name}?token=1`));
});

describe("credentials and the query", () => {
  const addSecrets = (url) =>
    Object.assign(url, { username: "secret-user", password: "secret%40", search: "key=secret" });

  test("are sent, and appear in no result or error", async () => {
    const server = await serveFiles(files);
    const url = addSecrets(server.getUrl("ckpt"));
    const file = await open(url);
    expect(server.requests.at(-1).headers.authorization).toBe(
      `Basic ${btoa("secret-user:secret@")}`,
    );
    const notFound = await captureRejection(open(addSecrets(server.getUrl("absent"))));
    expect(notFound.message).toMatch(/absent.*404/);
    server.close();
    const errors = [await captureRejection(checkFile(file)), await captureRejection(open(url))];
    expect(inspect([file, notFound, errors], { depth: 9 })).not.toContain("secret");
  });

  test("are not printed by the command line", async () => {
    const { getUrl } = await serveFiles(files);
    const urls = ["ckpt", "absent"].map((path) => addSecrets(getUrl(path)).href);
    const args = [join(projectDirectory, "dist/cli.js"), "check", ...urls];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args).catch(
      (error) => error,
    );
    expect(stdout).toBe(`${getUrl("ckpt")}: ok (checkpoint, 3 tensors)\n`);
    expect(stderr).toMatch(/absent.*404/);
    expect(stderr).not.toContain("secret");
  });
});

test.each([
  ["ckpt", {}],
  ["web/", {}],
  ["web/", { omitsEtag: true }],
  ["w.safetensors", {}],
  ["w.safetensors", { omitsEtag: true }],
  ["w.npz", {}],
])("an abort cancels the pending request for a tensor of %s with %j", async (path, initial) => {
  const npz = await concatChunks(toNpz({ a: { data: createValues(1) } }));
  const { getUrl, behavior } = await serveFiles([...files, { path: "w.npz", file: npz }], initial);
  const entry = (await Array.fromAsync((await open(getUrl(path))).tensors())).at(-1);
  const controller = new AbortController();
  const connectionClosed = Promise.withResolvers();
  behavior.onStall = (response) => {
    behavior.onStall = undefined;
    response.on("close", connectionClosed.resolve);
    controller.abort("canceled");
  };
  await expect(entry.read({ signal: controller.signal })).rejects.toBe("canceled");
  await connectionClosed.promise;
  expect((await entry.read()).shape).toEqual(entry.shape);
});

test("an abort does not fail another read that shares its download", async () => {
  const { getUrl, behavior } = await serveFiles(files, { omitsEtag: true });
  const [first, second] = await Array.fromAsync((await open(getUrl("w.safetensors"))).tensors());
  const controller = new AbortController();
  behavior.onStall = () => {
    behavior.onStall = undefined;
    controller.abort("canceled");
  };
  const reads = [first.read({ signal: controller.signal }), second.read()];
  const [aborted, completed] = await Promise.allSettled(reads);
  expect([aborted.reason, completed.value.data[1]]).toEqual(["canceled", -1]);
});
