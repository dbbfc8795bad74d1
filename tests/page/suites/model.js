import { readFileSync } from "node:fs";
import path from "node:path";
import { open, PredictRequest, SavedModel, toNpz, toTensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { createTfjsFiles, createZip } from "../../support/weights.js";
import { getModelPath, WEIGHT_NAMES } from "../../checkpoint/support.js";
import { dropFiles } from "../support/site.js";
import {
  downloadFile,
  getButton,
  getTab,
  getTensorRow,
  pollClipboard,
  pollProperties,
  writeTemporaryFile,
  stallReads,
  pollText,
  pollTexts,
  openPage,
  openPageWithFiles,
  getFaultPath,
  getFixturePath,
} from "../support/browser.js";

/** Writes a SavedModel with a generated graph and a checkpoint that TensorFlow wrote. */
function writeModel() {
  const createTensorInfo = (dtype, size) => ({
    dtype,
    tensorShape: { dim: [{ size: -1 }, { size }] },
  });
  const tensor = toTensorProto({ dtype: "int32", data: [4, 5] });
  const metaGraph = {
    metaInfoDef: { tags: ["serve"], tensorflowVersion: "2.19.1" },
    graphDef: { node: [{ name: "sizes", op: "Const", attr: { value: { tensor } } }] },
    signatureDef: {
      serving_default: {
        inputs: { ids: createTensorInfo("DT_INT64", 12) },
        outputs: { y: createTensorInfo("DT_FLOAT", 4) },
      },
    },
  };
  for (const end of ["index", "data-00000-of-00002", "data-00001-of-00002"]) {
    writeTemporaryFile(
      `model/variables/variables.${end}`,
      readFileSync(getFixturePath(`sliced/ckpt.${end}`)),
    );
  }
  const bytes = SavedModel.encode({ savedModelSchemaVersion: 1, metaGraphs: [metaGraph] });
  return path.dirname(writeTemporaryFile("model/saved_model.pb", bytes));
}

const pollNames = (page) => pollTexts(page.locator('[role="gridcell"]:first-child'));

describe("models", () => {
  test("a dropped directory shows signatures, and a table that sorts, filters and opens", async () => {
    const page = await openPageWithFiles(writeModel());
    await pollText(page.getByRole("article")).toBe(
      "serving_default Inputs ids int64 [?, 12] Outputs y float32 [?, 4] Sample request",
    );
    await pollProperties(page).toMatchObject({ Tags: "serve", TensorFlow: "2.19.1", Nodes: "1" });
    await pollNames(page).toEqual(["embedding", "bias0", "bias1", "sizes"]);
    await getButton(page, "Elements").click();
    await pollNames(page).toEqual(["sizes", "bias0", "bias1", "embedding"]);
    await getButton(page, "Name").click();
    await getButton(page, "Name").click();
    await pollNames(page).toEqual(["sizes", "embedding", "bias1", "bias0"]);

    await page.getByLabel("Filter tensors").fill("float");
    await page.getByText("No name matches.").waitFor();
    await page.getByLabel("Filter tensors").fill("");
    await page.getByLabel("Kind", { exact: true }).selectOption("constant");
    await pollNames(page).toEqual(["sizes"]);
    await getTensorRow(page, "sizes").press("Enter");
    await pollTexts(page.getByRole("cell")).toEqual(["4", "5"]);
    await getButton(page, "All tensors").click();
    await page.getByLabel("Kind", { exact: true }).selectOption("");
    await page.getByLabel("Filter tensors").fill("emb");
    await getTensorRow(page, "embedding").click();
    await pollProperties(page).toMatchObject({
      Shape: "[10, 4]",
      "Stored in": expect.stringMatching(/in 2 slices$/),
    });
  });

  test("a signature has a sample request to copy or download", async () => {
    const page = await openPageWithFiles(writeModel());
    await getButton(page, "Sample request for serving_default").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Batch size").fill("2");
    await dialog.getByRole("button", { name: "Copy" }).click();
    const ids = Array(2).fill(Array(12).fill(0));
    await pollClipboard(page).toBe(
      `${JSON.stringify({ signature_name: "serving_default", inputs: { ids } })}\n`,
    );
    await getTab(page, "Text format").click();
    const started = page.waitForEvent("download");
    await getButton(page, "Download binary").click();
    const { modelSpec, inputs } = PredictRequest.decode(readFileSync(await (await started).path()));
    expect([modelSpec.signatureName, inputs.ids.dtype]).toEqual(["serving_default", "DT_INT64"]);
  });

  test("variables have their authors' names, and the weights download alone", async () => {
    const page = await openPageWithFiles(getModelPath("keras2"));
    await page.getByLabel("Filter tensors").fill("dense/kernel");
    await pollNames(page).toContain("dense/kernel model/layer_with_weights-0/kernel");
    const { bytes } = await downloadFile(page, "Weights alone .safetensors");
    const entries = await Array.fromAsync((await open(bytes)).tensors());
    expect(entries.map(({ name }) => name).sort()).toEqual(WEIGHT_NAMES);
  });

  test("NaNs and infinities are counted, and their tensors are listed first on request", async () => {
    const tensors = {
      clean: { data: Float32Array.of(1) },
      diverged: { dtype: "float16", data: [NaN, NaN, -Infinity] },
    };
    const chunks = await Array.fromAsync(toNpz(tensors), (chunk) => chunk.slice());
    const page = await openPageWithFiles(writeTemporaryFile("nan.npz", Buffer.concat(chunks)));
    await getButton(page, "2 NaNs and 1 infinity in 1 tensor").click();
    await pollText(page.getByRole("row").nth(1)).toBe("diverged [3] float16 variable 3 2 1");
  });

  test("at 390 px, a long name keeps its layer number and its end", async () => {
    const name = "transformer/encoder/layer_17/self_attention/output_projection/kernel";
    const archive = toNpz({ [name]: { data: Float32Array.of(1) } });
    const chunks = await Array.fromAsync(archive, (chunk) => chunk.slice());
    const page = await openPage();
    await page.setViewportSize({ width: 390, height: 800 });
    await dropFiles(page, writeTemporaryFile("layers.npz", Buffer.concat(chunks)));
    const parts = page.getByRole("gridcell").getByTitle(name);
    await pollTexts(parts).toEqual([
      "transformer/encoder/layer_17/",
      "self_attention/output_projection/kernel",
    ]);
    for (const part of await parts.all()) {
      const { x, width } = await part.boundingBox();
      expect(width).toBeGreaterThan(100);
      expect(x + width).toBeLessThan(390);
    }
  });

  test("a profile lists its slowest ops, and downloads as a trace", async () => {
    const text = `step_stats { dev_stats { device: "/device:CPU:0"
      node_stats { node_name: "x" all_end_rel_micros: 5 timeline_label: "x = Const()" }
      node_stats { node_name: "y" all_end_rel_micros: 1250 timeline_label: "y = MatMul(x, x)" } } }`;
    const page = await openPageWithFiles(writeTemporaryFile("profile.pbtxt", text));
    await pollText(page.getByRole("row").nth(1)).toBe("y 1,250 1,250 1 MatMul /device:CPU:0");
    const { name, bytes } = await downloadFile(page, "Trace");
    expect(name).toBe("profile.trace.json");
    expect(JSON.parse(bytes).traceEvents).toContainEqual(expect.objectContaining({ dur: 1250 }));
  });

  test("a TensorFlow.js model opens from its files, and from an archive", async () => {
    const quantization = { dtype: "uint8", min: -1, scale: 0.5 };
    const weights = [{ name: "dense/bias", shape: [2], dtype: "float32", quantization }];
    const files = createTfjsFiles(weights, Uint8Array.of(0, 5), 1);
    const paths = files.map(({ path: name, file }) => writeTemporaryFile(`web/${name}`, file));
    for (const dropped of [paths, [writeTemporaryFile("web.zip", await createZip(files))]]) {
      const page = await openPageWithFiles(...dropped);
      await pollNames(page).toEqual(["dense/bias"]);
      await getTensorRow(page, "dense/bias").click();
      await pollTexts(page.getByRole("cell")).toEqual(["-1", "1.5"]);
    }
  });

  test("reading a variable can be canceled and retried", async () => {
    const page = await openPageWithFiles(getFixturePath("sliced"));
    await getTensorRow(page, "embedding").waitFor();
    await page.getByText("No NaN or infinity").waitFor();
    const resume = await stallReads(page.workers()[0]);
    await getTensorRow(page, "embedding").click();
    await getButton(page, "Cancel").click();
    await resume();
    await getButton(page, "Try again").click();
    await pollProperties(page).toMatchObject({ Shape: "[10, 4]" });
  });

  test("a checkpoint opens from its individual files, and a missing shard is named", async () => {
    const [index, shard] = ["index", "data-00000-of-00001"].map((end) =>
      getFixturePath(`dtypes/ckpt.${end}`),
    );
    const page = await openPageWithFiles(shard, index);
    await getTensorRow(page, "bfloat16").click();
    await pollTexts(page.getByRole("cell")).toHaveLength(15);
    await dropFiles(page, index);
    await getTensorRow(page, "float64").click();
    await pollText(page.locator(".notice.error")).toContain("ckpt.data-00000-of-00001");
  });

  test("a corrupt shard is reported before any variable is opened", async () => {
    const page = await openPageWithFiles(getFaultPath("model"));
    await page.getByText("checksums verified").waitFor();
    await dropFiles(page, getFaultPath("model-corrupt-shard"));
    await pollText(page.getByRole("alert")).toMatch(/CRC-32C|checksum/);
  });

  test.for([
    ["model-no-variables", "variables.index"],
    ["model-no-asset", "vocabulary.txt"],
    ["model/saved_model.pb", "only the model's graph"],
  ])("%s shows its graph, and says what is missing", async ([name, expected]) => {
    const page = await openPageWithFiles(getFaultPath(name));
    await pollText(page.getByRole("note")).toContain(expected);
    await pollProperties(page).toMatchObject({ Tags: "serve" });
  });

  test("the NaN count of an incomplete model is qualified", async () => {
    const page = await openPageWithFiles(getFaultPath("model-no-asset"));
    await page.getByText("No NaN or infinity in the opened files").waitFor();
  });
});
