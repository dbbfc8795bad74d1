import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory, getWrittenPath, readJsonLines } from "../support/data.js";
import { computeFileDigests, countDigests } from "../support/digest.js";
import { expectRejection } from "../support/errors.js";

async function readContents(file) {
  const { type = null, encoding, compression } = file;
  if (encoding === "bundle") return { type, encoding, variables: await computeFileDigests(file) };
  if (encoding === "tfrecord") {
    const records = (await Array.fromAsync(file.records())).length;
    return { type, encoding, records, compression: compression === "none" ? null : compression };
  }
  const tensors = [];
  for await (const entry of file.tensors()) {
    const tensor = await entry.read();
    expect([entry.dtype, entry.shape]).toEqual([tensor.dtype, tensor.shape]);
    tensors.push(tensor);
  }
  const binaryBytes = file.messageType.byteLength(file.message);
  return { type, encoding, binaryBytes, tensors: countDigests(tensors) };
}

function defineFileTests(directory) {
  const rows = readJsonLines(join(directory, "expected.jsonl"));
  test.each(rows)("$path", async ({ path, ...expected }) => {
    expect(await readContents(await open(join(directory, path)))).toEqual(expected);
  });

  const singleFileRows = rows.filter(({ encoding }) => encoding !== "bundle");
  test.each(singleFileRows)("$path as file.bin", async ({ path, ...expected }) => {
    const renamed = new File([readFileSync(join(directory, path))], "file.bin");
    let file = await open(renamed);
    if (file.type !== expected.type) {
      expect(file.alternatives).toContain(expected.type);
      expect(file.isCertain).toBe(false);
      file = await open(renamed, { type: expected.type });
    }
    expect(await readContents(file)).toEqual(expected);
  });
  return rows;
}

describe("files that TensorFlow wrote", () => {
  defineFileTests(getWrittenPath(""));
});

describe("public files", () => {
  if (!corpusDirectory) return test.skip("needs TENSORPROTO_CORPUS");
  const rows = defineFileTests(corpusDirectory);
  const findRow = (path) => rows.find((row) => row.path === path);

  const models = rows.flatMap(({ path }) => /^(.*)\/saved_model\.pb(txt)?$/.exec(path)?.[1] ?? []);
  test.each(models)("the directory %s has its constants and variables", async (directory) => {
    const { variables } = findRow(`${directory}/variables/variables.index`);
    const { tensors } =
      findRow(`${directory}/saved_model.pb`) ?? findRow(`${directory}/saved_model.pbtxt`);
    const digests = await computeFileDigests(await open(join(corpusDirectory, directory)));
    expect(digests).toMatchObject(variables);
    const constants = Object.values(tensors).reduce((sum, count) => sum + count, 0);
    expect(Object.keys(digests).length).toBe(constants + Object.keys(variables).length);
  });

  const unlistedPaths = readdirSync(corpusDirectory, { recursive: true }).filter(
    (path) =>
      path.includes("/") && !findRow(path) && statSync(join(corpusDirectory, path)).isFile(),
  );
  const expectedErrors = [
    [/ckpt-0\.index$/, "UNREADABLE_FILE", /ckpt-0\.data-00000-of-00001".*is missing/],
    [/export-00000-of-00001$/, "UNSUPPORTED_FILE", /V1 checkpoint/],
    [/lfs-pointer/, "UNSUPPORTED_FILE", /Git LFS/],
    [/\.onnx$/, "UNSUPPORTED_FILE", /ONNX/],
    [/\.tflite$/, "UNSUPPORTED_FILE", /TFLite|TensorFlow Lite/],
    [/\.model\.json$/, "UNREADABLE_FILE", /shard ".*" is missing; expected \d+ bytes/],
    [/./, "UNSUPPORTED_FILE", /the input is /],
  ];
  const isDataShard = (path) => /\.data-\d+/.test(path);
  const isEcosystemFile = (path) => path.startsWith("user-schema/");
  test.each(unlistedPaths.filter(isEcosystemFile))("%s has a built-in type", async (path) => {
    expect(await open(join(corpusDirectory, path))).toMatchObject({
      type: expect.stringMatching(/^(object_detection|tensorflow\.metadata)\./),
      isCertain: true,
    });
  });

  const rejectedPaths = unlistedPaths.filter(
    (path) => !isDataShard(path) && !isEcosystemFile(path),
  );
  test.each(rejectedPaths)("%s is rejected", async (path) => {
    const [, code, messagePattern] = expectedErrors.find(([pattern]) => pattern.test(path));
    await expectRejection(
      open(join(corpusDirectory, path)).then(readContents),
      code,
      messagePattern,
    );
  });

  test.each(unlistedPaths.filter(isDataShard))("%s opens its checkpoint", async (path) => {
    const { variables } = await readContents(await open(join(corpusDirectory, path)));
    expect(variables).toEqual(findRow(path.replace(/\.data-.*/, ".index")).variables);
  });
});
