import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { decode as decodePng } from "fast-png";
import {
  createSummaryWriter,
  decodeTensor,
  HParamsPluginData,
  open,
  readScalars,
} from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { captureError, expectRejection } from "../support/errors.js";
import { importRecipe } from "../support/recipes.js";
import { projectDirectory } from "../support/subprocess.js";

const readEvents = async (source) => Array.fromAsync((await open(source)).records());
const readAllScalars = async (source) =>
  Array.fromAsync(readScalars((await open(source)).records()));

/** Returns the summary values that `addValues` writes to a stream. */
async function writeValues(addValues) {
  const chunks = [];
  const writer = await createSummaryWriter(
    new WritableStream({ write: (chunk) => void chunks.push(chunk) }),
  );
  addValues(writer);
  await writer.close();
  const [header, ...events] = await readEvents(new Blob(chunks));
  expect(header.fileVersion).toBe("brain.Event:2");
  return events.map(({ summary }) => summary.value[0]);
}

function runWriterProcess(directory, body, shellPrefix = "") {
  const source = `const { createSummaryWriter } = await import("tensorproto");
    const writer = await createSummaryWriter(${JSON.stringify(directory)}); ${body}`;
  const node = [process.execPath, "--input-type=module", "--eval", source];
  const options = { cwd: projectDirectory, encoding: "utf8", timeout: 30_000 };
  return spawnSync("sh", ["-c", `${shellPrefix} exec "$@"`, "sh", ...node], options);
}

test("scalars are readable as soon as they are added", async () => {
  const directory = join(createTemporaryDirectory(), "new/run");
  await using writer = await createSummaryWriter(directory);
  writer.addScalar("loss", 0.25, 0, { wallTime: 12.5 });
  writer.addScalar("loss", 1e300, 2n ** 60n);
  writer.addScalar("größe", NaN, -1);
  expect(await readAllScalars(directory)).toMatchObject([
    { tag: "loss", step: 0n, wallTime: 12.5, value: 0.25 },
    {
      tag: "loss",
      step: 2n ** 60n,
      wallTime: expect.closeTo(Date.now() / 1000, -2),
      value: Infinity,
    },
    { tag: "größe", step: -1n, value: NaN },
  ]);
});

test("the files of successive writers are in name order", async () => {
  const directory = createTemporaryDirectory();
  const paths = [];
  for (let index = 0; index < 12; index++) {
    await using writer = await createSummaryWriter(directory);
    paths.push(writer.path);
  }
  expect(
    readdirSync(directory)
      .sort()
      .map((name) => join(directory, name)),
  ).toEqual(paths);
});

test("a histogram has the edges and the count of each bin", async () => {
  const values = await writeValues((writer) => {
    writer.addHistogram("list", [0, 0.5, 1.5, 2], 1, { bins: 2 });
    writer.addHistogram("tensor", { dtype: "float16", shape: [2, 2], data: [0, 0.5, 1.5, 2] }, 1, {
      bins: 2,
    });
    writer.addHistogram("empty", new Float32Array(0), 1);
  });
  const expected = { shape: [2, 3], data: Float64Array.of(0, 1, 2, 1, 2, 2) };
  expect(values.map(({ tensor }) => decodeTensor(tensor))).toMatchObject([
    expected,
    expected,
    { shape: [0, 3] },
  ]);
});

test("pixels become a PNG, and an encoded image is kept", async () => {
  const [gray, color] = await writeValues((writer) => {
    writer.addImage("gray", { shape: [1, 3], data: Float32Array.of(0, 0.5, 1.02) }, 1);
    writer.addImage("color", { width: 1, height: 1, data: Uint8ClampedArray.of(1, 2, 3, 4) }, 1);
  });
  expect(decodePng(gray.image.encodedImageString)).toMatchObject({
    width: 3,
    data: Uint8Array.of(0, 128, 255),
  });
  expect(decodePng(color.image.encodedImageString).data).toEqual(Uint8Array.of(1, 2, 3, 4));
  const [copy] = await writeValues((writer) =>
    writer.addImage("gray", gray.image.encodedImageString, 1),
  );
  expect(copy).toEqual(gray);
});

test.for([
  { dtype: "bool", data: Uint8Array.of(0, 1) },
  { dtype: "int64", data: BigInt64Array.of(0n, 255n) },
])("a $dtype tensor is an image", async (tensor) => {
  const [{ image }] = await writeValues((writer) =>
    writer.addImage("mask", { ...tensor, shape: [1, 2] }, 1),
  );
  expect(decodePng(image.encodedImageString).data).toEqual(Uint8Array.of(0, 255));
});

test("an empty directory path is an error", async () => {
  await expect(createSummaryWriter("")).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});

test("text and hyperparameters name their plugins", async () => {
  const [text, hparams] = await writeValues((writer) => {
    writer.addText("notes", "naïve", 1);
    writer.addHparams({ lr: 0, optimizer: "adam", augment: false });
  });
  expect(text.metadata.pluginData.pluginName).toBe("text");
  expect(decodeTensor(text.tensor).data.toStrings()).toEqual(["naïve"]);
  const { content } = hparams.metadata.pluginData;
  expect(HParamsPluginData.decode(content).sessionStartInfo.hparams).toMatchObject({
    lr: { numberValue: 0 },
    optimizer: { stringValue: "adam" },
    augment: { boolValue: false },
  });
});

test.each([
  ["addScalar", ["loss", "0.5", 1], /expected a number/],
  ["addScalar", ["loss", 0.5], /expected an integer step/],
  ["addScalar", ["loss", 1, 0.5], /expected an integer step/],
  ["addScalar", ["", 1, 1], /non-empty tag/],
  ["addHistogram", ["w", [1, NaN], 1], /1 are NaN/],
  ["addImage", ["i", Uint8Array.of(1, 2, 3), 1], /must be PNG, JPEG or GIF/],
  ["addImage", ["i", { shape: [3, 8, 8], data: new Uint8Array(192) }, 1], /shape \[3, 8, 8\]/],
  ["addImage", ["i", { shape: [1, 2], data: [0, 1] }, 1], /a typed array of pixels/],
  ["addHparams", [{ layers: [1, 2] }], /for "layers"/],
])("%s%j is an error, and the log stays valid", async (method, args, message) => {
  const values = await writeValues((writer) => {
    expect(captureError(() => writer[method](...args)).message).toMatch(message);
    writer.addScalar("next", 1, 1);
  });
  expect(values.map(({ tag }) => tag)).toEqual(["next"]);
});

test("a closed writer rejects points", async () => {
  const writer = await createSummaryWriter(createTemporaryDirectory());
  await Promise.all([writer.close(), writer.close()]);
  expect(captureError(() => writer.addScalar("loss", 1, 1)).message).toMatch(/closed/);
});

test("a stream's error reaches the caller", async () => {
  const writer = await createSummaryWriter(
    new WritableStream({ write: () => Promise.reject(new Error("quota")) }),
  );
  await expectRejection(writer.flush(), "UNWRITABLE_FILE", /quota/);
  expect(captureError(() => writer.addScalar("loss", 1, 1)).code).toBe("UNWRITABLE_FILE");
  await expectRejection(writer.close(), "UNWRITABLE_FILE", /quota/);
});

test("a disk's error reaches the caller", async () => {
  const directory = createTemporaryDirectory([{ path: "file", file: "" }]);
  await expectRejection(
    createSummaryWriter(join(directory, "file/run")),
    "UNWRITABLE_FILE",
    /not a directory/,
  );
  const body = `try { for (;;) writer.addScalar("loss", 1, 1); } catch (error) { console.log(error.code); }
    await writer.close().catch((error) => console.log(error.code));`;
  expect(runWriterProcess(directory, body, "ulimit -f 4;").stdout).toBe(
    "UNWRITABLE_FILE\n".repeat(2),
  );
});

test("a process that is killed in a loop leaves every point", async () => {
  const directory = createTemporaryDirectory();
  const body = `for (let step = 0; step < 1000; step++) writer.addScalar("loss", step, step);
    process.kill(process.pid, "SIGKILL");`;
  expect(runWriterProcess(directory, body).signal).toBe("SIGKILL");
  expect(await readAllScalars(directory)).toHaveLength(1000);
});

test("the recipe logs a TensorFlow.js training run", async () => {
  await import("@tensorflow/tfjs-backend-cpu");
  const { tensor2d } = await import("@tensorflow/tfjs-core");
  const { layers, sequential } = await import("@tensorflow/tfjs-layers");
  const { fitWithLogs } = await importRecipe("writing-logs.md", "fitWithLogs");
  const model = sequential({ layers: [layers.dense({ units: 1, inputShape: [1] })] });
  model.compile({ optimizer: "sgd", loss: "meanSquaredError" });
  const directory = createTemporaryDirectory();
  const values = tensor2d([[1], [2]]);
  const { history } = await fitWithLogs(
    model,
    values,
    values,
    { epochs: 3, verbose: 0 },
    directory,
  );
  expect((await readAllScalars(directory)).map(({ value }) => value)).toEqual(history.loss);
});
