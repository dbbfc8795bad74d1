import { cpSync, utimesSync } from "node:fs";
import path from "node:path";
import { createSummaryWriter, encodeTensor, toExample, toNpy } from "tensorproto";
import { describe, expect, test } from "vitest";
import { encodeRecords } from "../support/records.js";
import { dropFiles } from "../support/site.js";
import {
  appendInEditor,
  getButton,
  getSampleButton,
  openPage,
  pollProperties,
  pollValue,
  getFaultPath,
  getTab,
  stallReads,
  writeTemporaryFile,
  pollText,
  pollTexts,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

const pollRows = (page) => pollTexts(page.locator("tbody tr"));
const pollGridRows = (page) => pollTexts(page.getByRole("grid").locator(".virtual-row"));

function copyModel(name, destination) {
  const directory = path.dirname(writeTemporaryFile(`${destination}/saved_model.pb`, ""));
  cpSync(getFaultPath(name), directory, { recursive: true });
  return directory;
}

describe("two files", () => {
  test("configs differ by field, whatever their encodings", async () => {
    const before = writeTemporaryFile(
      "before.pbtxt",
      "gpu_options { allow_growth: true } intra_op_parallelism_threads: 2",
    );
    const after = writeTemporaryFile("after.json", '{"intraOpParallelismThreads": 8}');
    const page = await openPageWithFiles(before, after);
    await pollRows(page).toEqual([
      "intra_op_parallelism_threads differs by 6, relative 0.75 2 8",
      "gpu_options { allow_growth: true } not set",
    ]);
    await getButton(page, "Swap sides").click();
    await pollRows(page).toContain("intra_op_parallelism_threads differs by 6, relative 3 8 2");
    await dropFiles(
      page,
      getFixturePath("session-config.pb"),
      getFixturePath("session-config.json"),
    );
    await page.getByText("session-config.pb and session-config.json are equal.").waitFor();
    await dropFiles(page, getFixturePath("session-config.pb"), getFixturePath("image-tensor.pb"));
    await pollText(page.getByRole("alert")).toContain(
      "session-config.pb is a tensorflow.ConfigProto, and image-tensor.pb is a tensorflow.TensorProto",
    );
    await dropFiles(
      page,
      getFixturePath("session-config.pb"),
      writeTemporaryFile("invalid.pb", "\0\x01invalid"),
    );
    await pollText(page.getByRole("alert")).toMatch(/^invalid\.pb: /);
  });

  test("tensors of two dtypes differ in a table and a heat map, and within a tolerance", async () => {
    const shape = [2, 2, 2];
    const page = await openPageWithFiles(
      writeTemporaryFile(
        "x.pb",
        encodeTensor({ dtype: "int64", shape, data: [1, 2, 3, 4, 5, 6, 7, 8] }),
      ),
    );
    const data = [1, 2.25, 3, 4, 5, 6, 7.5, 8];
    await page
      .getByLabel("Compare with a file")
      .setInputFiles(writeTemporaryFile("y.npy", toNpy({ dtype: "float16", shape, data })));
    const rows = ["[1, 1, 0] 7 7.5 0.5 0.0666667", "[0, 0, 1] 2 2.25 0.25 0.111111"];
    await pollGridRows(page).toEqual(rows);
    await getButton(page, "Relative difference").click();
    await pollGridRows(page).toEqual(rows.toReversed());

    await getTab(page, "Heat map").click();
    const canvas = page.getByRole("img", { name: "Heat map of the differences" });
    const pollAlphas = () =>
      pollValue(() =>
        canvas.evaluate((element) => {
          const pixels = element.getContext("2d").getImageData(0, 0, 2, 2).data;
          return [...pixels].filter((_, i) => i % 4 === 3);
        }),
      );
    await pollAlphas().toEqual([0, 0, 255, 0]);
    await canvas.press("ArrowDown");
    await canvas.press("ArrowDown");
    await pollText(page.locator("output")).toBe("[1, 1, 0]: a = 7, b = 7.5, difference 0.5");
    await page.getByLabel("Index on axis 0").fill("0");
    await pollAlphas().toEqual([0, 255, 0, 0]);

    await page.getByLabel("Absolute tolerance").fill("0.5");
    await page
      .getByText(
        "are equal within the tolerance: 2 of them differ, by at most 0.5. The dtypes differ",
      )
      .waitFor();
    expect(await page.getByText("same").count()).toBe(0);
  });

  test("a variable opens from the list, and Back returns to it", async () => {
    const page = await openPage();
    await getSampleButton(page, "Two sets of weights").click();
    await page.getByLabel("Absolute tolerance").fill("1e-3");
    await pollGridRows(page).toEqual([expect.stringMatching(/^dense\/kernel .* 6,144$/)]);
    await page.getByRole("row", { name: /^dense/ }).press("Enter");
    await pollProperties(page).toMatchObject({ a: "original.npz: float32", Shape: "[64, 96]" });
    await page.goBack();
    await page.getByRole("heading", { name: "1 difference" }).waitFor();
    expect(await page.getByLabel("Absolute tolerance").inputValue()).toBe("1e-3");
  });

  test("datasets differ by statistics and by record, and log directories by step", async () => {
    async function writeDataset(name, createFeatures) {
      const writeShard = async (index) => {
        const examples = Array.from({ length: 50 }, (_, i) =>
          toExample(createFeatures(50 * index + i)),
        );
        const bytes = await encodeRecords(examples, "tensorflow.Example");
        return writeTemporaryFile(`${name}/data.tfrecord-0000${index}-of-00002`, bytes);
      };
      await writeShard(0);
      return path.dirname(await writeShard(1));
    }
    const old = await writeDataset("old", (i) => ({ id: [BigInt(i)], age: [20n] }));
    const page = await openPageWithFiles(
      old,
      await writeDataset("new", (i) => ({ id: [BigInt(i)], age: [i < 50 ? 20n : 30n] })),
    );
    await page.getByRole("heading", { name: "1 of 2 features differs" }).waitFor();
    await page.getByRole("tablist", { name: "Compare by" }).getByText("Records").click();
    await page.getByRole("heading", { name: "50 differences" }).waitFor();
    await pollText(page.locator("tbody tr").first()).toMatch(/^records\[50\].* 20 30$/);

    async function writeLogs(name, lastLoss) {
      const directory = path.dirname(writeTemporaryFile(`${name}/notes.txt`, "notes"));
      const writer = await createSummaryWriter(path.join(directory, "train"));
      writer.addScalar("loss", 4, 100);
      writer.addScalar("loss", lastLoss, 200);
      await writer.close();
      return directory;
    }
    const baseline = await writeLogs("baseline", 3);
    await dropFiles(page, baseline, await writeLogs("tuned", 2));
    await page.getByRole("row", { name: /loss/ }).click();
    await pollTexts(page.getByRole("grid", { name: "Elements" }).getByRole("row")).toContain(
      "200 3 2 1 0.5",
    );
    await dropFiles(page, baseline, old);
    await pollText(page.getByRole("alert")).toContain(
      "baseline is a training log, and old is a dataset",
    );
  });

  test("checkpoints differ by variable, and files of records by record", async () => {
    const page = await openPageWithFiles(getFixturePath("sliced"), getFixturePath("dtypes"));
    await pollRows(page).toContain('variables["embedding"] float32[10,4] not set');
    const writeExamples = async (name, labels) =>
      writeTemporaryFile(
        name,
        await encodeRecords(
          labels.map((n) => toExample({ n: [n] })),
          "tensorflow.Example",
        ),
      );
    await dropFiles(
      page,
      await writeExamples("x.tfrecord", [1n, 2n]),
      await writeExamples("y.tfrecord", [1n, 3n]),
    );
    await pollRows(page).toEqual([
      'records[1].features.feature["n"].int64_list.value[0] differs by 1, relative 0.3333 2 3',
    ]);
  });

  test("SavedModels differ by asset and by variable", async () => {
    const page = await openPageWithFiles(getFaultPath("model"), getFaultPath("model-other-asset"));
    await pollRows(page).toEqual([expect.stringContaining("vocabulary.txt")]);
    await page
      .getByLabel("Compare with a directory")
      .setInputFiles(getFaultPath("model-other-weights"));
    await pollGridRows(page).toEqual([expect.stringMatching(/^weight /)]);
  });

  test("two directories with the same name are two models", async () => {
    const page = await openPageWithFiles(
      copyModel("model", "a/export"),
      copyModel("model-other-weights", "b/export"),
    );
    await pollGridRows(page).toEqual([expect.stringMatching(/^weight /)]);
  });

  test("an incomplete model is compared by the files that it has", async () => {
    const page = await openPageWithFiles(
      getFaultPath("model-no-asset"),
      getFaultPath("model-other-weights"),
    );
    await pollGridRows(page).toEqual([expect.stringMatching(/^weight /)]);
    await getTab(page, "Other (1)").click();
    await pollRows(page).toEqual([expect.stringMatching(/^assets\[/)]);
    await dropFiles(
      page,
      getFaultPath("model-no-variables"),
      copyModel("model-no-variables", "incomplete"),
    );
    await pollText(page.getByRole("alert")).toMatch(/variables.index" is missing/);
    await dropFiles(page, getFaultPath("model-no-asset"), copyModel("model-no-asset", "no-asset"));
    await page.getByText("Not compared, because a model lacks them: assets/").waitFor();
    await page.getByText(/^The other files of .* are equal/).waitFor();
  });

  test.for([
    ["model/saved_model.pb", "model-other-weights/saved_model.pb"],
    ["model", "model-other-weights/saved_model.pb"],
  ])("%s and %s are compared only by graph, and the page says so", async (names) => {
    const page = await openPageWithFiles(...names.map(getFaultPath));
    await page.getByText("Only the graphs were compared").waitFor();
    await page.getByText(/^The graphs of .* are equal/).waitFor();
  });

  test("the result disappears as soon as a tolerance changes", async () => {
    const page = await openPageWithFiles(
      getFaultPath("model"),
      getFaultPath("model-other-weights"),
    );
    await page.getByLabel("Absolute tolerance").fill("1000");
    await page.getByText("are equal within the tolerance").waitFor();
    const resumeReads = await stallReads(page.workers()[0]);
    await page.getByLabel("Absolute tolerance").fill("0");
    await page.getByText("are equal").waitFor({ state: "detached" });
    await resumeReads();
    await pollGridRows(page).toHaveLength(1);
  });

  test("the result follows an edit, and is withdrawn if a file changes on disk", async () => {
    const files = ["first.pbtxt", "second.pbtxt"].map((name) =>
      writeTemporaryFile(name, "allow_soft_placement: true\n"),
    );
    const page = await openPageWithFiles(files[0]);
    await appendInEditor(page, "log_device_placement: true ");
    await page.getByLabel("Compare with a file").setInputFiles(files[1]);
    await pollRows(page).toEqual([expect.stringMatching(/^log_device_placement true/)]);
    await getTab(page, "Editor").click();
    await appendInEditor(page, "");
    await page.keyboard.press("Home");
    await page.keyboard.type("# ");
    await getTab(page, "Differences").click();
    await page.getByText("first.pbtxt (edited) and second.pbtxt are equal.").waitFor();

    writeTemporaryFile("second.pbtxt", "allow_soft_placement: false\n");
    utimesSync(files[1], 1, 1);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await pollText(page.getByRole("alert")).toMatch(/^second.pbtxt: the file has changed/);
    expect(await page.getByText("are equal").count()).toBe(0);
  });
});
