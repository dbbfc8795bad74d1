import { gzipSync } from "node:zlib";
import { checkFile, open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { getFaultPath, getWrittenPath } from "../support/data.js";
import { expectRejection } from "../support/errors.js";
import {
  createTar,
  createTarGz,
  createTfjsFiles,
  createZip,
  readTree,
  readVariables,
} from "../support/weights.js";

const modelDirectory = getFaultPath("serving/1");
const expected = await readVariables(await open(modelDirectory));
const readModel = (prefix) => readTree(modelDirectory, prefix);
const createFile = (path, text = "text") => ({ path, file: Buffer.from(text) });
const tfjsFiles = createTfjsFiles(
  [{ name: "w", shape: [2], dtype: "int32" }],
  Int32Array.of(77, 78),
);

describe.each([
  ["zip", createZip],
  ["zip", (files) => createZip(files, 0)],
  ["tar", createTar],
  ["tar.gz", createTarGz],
])("%s", (format, createArchive) => {
  test.each(["", "./", "model/export/"])("opens a SavedModel under %j", async (prefix) => {
    const extras = ["README.md", `__MACOSX/${prefix}saved_model.pb`, `${prefix}._saved_model.pb`];
    const bytes = await createArchive([
      ...readModel(prefix),
      ...extras.map((path) => createFile(path)),
    ]);
    for (const source of [bytes, new Blob([bytes]).stream()]) {
      const file = await open(source, { name: "download" });
      expect(file).toMatchObject({ kind: "savedModel", name: "download", archive: { format } });
      expect(await readVariables(file)).toEqual(expected);
      expect((await checkFile(file)).assetCount).toBe(1);
    }
  });

  test("opens a checkpoint, a TensorFlow.js model, a frozen graph and the highest version", async () => {
    const graph = readTree(getWrittenPath("")).filter(({ path }) => path === "constants-graph.pb");
    for (const [files, kind, path] of [
      [readTree(getWrittenPath("sliced"), "run/"), "checkpoint", "run/ckpt.index"],
      [tfjsFiles, "weights", "model.json"],
      [[createFile("labels.txt"), ...graph], "message", "constants-graph.pb"],
      [[...readModel("m/9/"), ...readModel("m/10/")], "savedModel", "m/10"],
    ]) {
      const file = await open(await createArchive(files));
      expect([file.kind, file.archive.path]).toEqual([kind, path]);
      expect((await checkFile(file)).tensorCount).toBeGreaterThan(0);
    }
  });

  test("follows links inside the archive, and no others", async () => {
    const files = [
      ...readModel("blobs/").map((item) => ({
        ...item,
        path: item.path.replace("saved_model.pb", "graph"),
      })),
      { path: "model/saved_model.pb", link: "../blobs/graph" },
      { path: "model/variables", link: "indirect" },
      { path: "model/indirect", link: "../blobs/variables" },
      { path: "model/loop", link: "." },
      { path: "model/assets/vocabulary.txt", link: `${modelDirectory}/assets/vocabulary.txt` },
    ];
    const file = await open(await createArchive(files));
    expect(await readVariables(file)).toEqual(expected);
    expect(file.missingFiles).toEqual(["assets/vocabulary.txt"]);
  });

  test("rejects several models, a nested archive and a truncated file", async () => {
    const bytes = await createArchive([...readModel("a/"), ...readModel("b/")]);
    await expectRejection(open(bytes), "UNSUPPORTED_FILE", /2 models.*"a", "b"/);
    const nested = await createArchive([{ path: "inner", file: bytes }]);
    await expectRejection(open(nested), "UNSUPPORTED_FILE", /archive; unpack it/);
    await expect(open(bytes.subarray(0, bytes.length >> 1))).rejects.toThrow(/truncated/);
  });
});

describe.each([createZip, createTarGz])("the limits apply to expansion: %o", (createArchive) => {
  test("maxMessageBytes", async () => {
    const bytes = await createArchive([
      ...tfjsFiles,
      { path: "extra", file: Buffer.alloc(50_000) },
    ]);
    await expectRejection(open(bytes, { maxMessageBytes: 40_000 }), "LIMIT_EXCEEDED", /expands/);
  });

  test("by default, the compression ratio", async () => {
    const bytes = await createArchive([
      ...tfjsFiles,
      { path: "extra", file: Buffer.alloc(17 << 20) },
    ]);
    await expectRejection(open(bytes), "LIMIT_EXCEEDED", /compressed bytes.*maxMessageBytes/);
    expect((await open(bytes, { maxMessageBytes: 2 ** 30 })).kind).toBe("weights");
  });
});

test("a tar member is rejected by the size in its header", async () => {
  const tar = await createTar([{ path: "big", file: Buffer.alloc(2_000_000, 1) }]);
  async function* readStart() {
    yield tar.subarray(0, 8192);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  await expectRejection(open(readStart(), { maxMessageBytes: 1e6 }), "LIMIT_EXCEEDED", /2000000/);
});

test("a hard link is its target", async () => {
  const [manifest, shard] = tfjsFiles;
  const link = { path: shard.path, link: "./data/blob", type: "link" };
  const file = await open(await createTar([manifest, { ...shard, path: "./data/blob" }, link]));
  expect((await readVariables(file)).w.data).toEqual(Int32Array.of(77, 78));
});

test("corrupt weights are detected by the archive's checksum", async () => {
  const zip = await createZip(tfjsFiles, 0);
  zip[zip.indexOf(tfjsFiles[1].file)] ^= 1;
  await expectRejection(checkFile(await open(zip)), "CORRUPT_FILE", /shard1.bin.*CRC/i);
  zip[zip.indexOf("layers-model")] ^= 1;
  await expectRejection(open(zip), "CORRUPT_FILE", /model.json.*CRC/i);
  const gzip = gzipSync(await createTar([...tfjsFiles, createFile("x", "x".repeat(9000))]), {
    level: 0,
  });
  gzip[gzip.indexOf(tfjsFiles[1].file)] ^= 1;
  await expectRejection(open(gzip), "CORRUPT_FILE", /gzip/);
});
