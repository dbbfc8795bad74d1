import path from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import {
  encodeTensor,
  importDataset,
  openDataset,
  toExample,
  toSequenceExample,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import {
  downloadFile,
  dropNextFile,
  getButton,
  getSampleButton,
  getTab,
  getTypeButton,
  openPage,
  openPageWithFiles,
  pollClipboard,
  pollText,
  pollTexts,
  pollValue,
  stallReads,
  writeTemporaryFile,
} from "../support/browser.js";
import { encodeRecords } from "../support/records.js";

const createList = (length, createItem) => Array.from({ length }, (_, i) => createItem(i));
const encodeRows = (rows) =>
  encodeRecords(
    rows.map((row) => toExample(row)),
    "tensorflow.Example",
  );
const getRows = (page) => page.locator('.record-table [role="row"]:not(.heading)');
const pollIndexes = (page) => pollTexts(page.locator(".record-index"));
const getFeatureCard = (page, name) =>
  page.locator(".feature", { has: page.getByRole("heading", { name, exact: true }) });

/** Writes `contents` by their relative paths, and returns the path of the directory. */
function writeDirectory(name, contents) {
  const directory = path.dirname(writeTemporaryFile(`${name}/_SUCCESS`, ""));
  for (const [file, content] of Object.entries(contents))
    writeTemporaryFile(`${name}/${file}`, content);
  return directory;
}

async function filterRecords(page, filter) {
  await page.getByLabel("Filter records").fill(filter);
  await page.keyboard.press("Enter");
}

/** Returns the size of the first tile's image, and the RGB values of its last pixel. */
function readFirstTile(page) {
  return page
    .locator(".tile img")
    .first()
    .evaluate(async (image) => {
      await image.decode();
      const { naturalWidth: width, naturalHeight: height } = image;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(image, 0, 0);
      return [height, width, ...context.getImageData(width - 1, height - 1, 1, 1).data.slice(0, 3)];
    });
}

describe("datasets", () => {
  test("Spark's output is one table, which can be filtered, summarized and downloaded", async () => {
    const rows = createList(9, (i) => ({
      city: ["Oslo", "New York", "São Paulo"][i % 3],
      id: 2n ** 53n + BigInt(i),
      score: i % 4 === 0 ? undefined : Float32Array.of(i === 7 ? NaN : i / 10),
      tokens: BigInt64Array.from(createList(i % 3, BigInt)),
    }));
    const page = await openPageWithFiles(
      writeDirectory("spark", {
        "part-r-00000": "",
        "part-r-00001": await encodeRows(rows.slice(0, 3)),
        ".part-r-00001.crc": "checksum",
        "part-r-00002.gz": gzipSync(await encodeRows(rows.slice(3, 6))),
        "part-r-00003.deflate": deflateSync(await encodeRows(rows.slice(6))),
      }),
    );
    await pollText(getRows(page).last()).toBe("8 São Paulo 9007199254741000 missing [0, 1]");
    await page.getByText("9 records, checksums verified").waitFor();

    for (const [filter, expected] of [
      ["id = 9007199254740993", [1]],
      ["score=0.3", [3]],
      ["score >= 0.2 and score < 0.6", [2, 3, 5]],
      ["score = nan", [7]],
      ["score is missing", [0, 4, 8]],
      ["score is not missing city != Oslo", [1, 2, 5, 7]],
      ['city = "New York" or tokens = 1', [1, 2, 4, 5, 7, 8]],
      ["city contains SÃO", [2, 5, 8]],
      ["citi = Oslo", []],
      ["oslo", [0, 3, 6]],
    ]) {
      await filterRecords(page, filter);
      await pollIndexes(page).toEqual(expected.map(String));
      if (expected.length === 0) await page.getByText('Did you mean "city"?').waitFor();
    }
    await filterRecords(page, "score >");
    await page.getByText("Expected a value after score >.").waitFor();
    await filterRecords(page, "city is Oslo");
    await page.getByText("Expected missing or present after city is.").waitFor();
    await page.getByText("3 matches").waitFor();

    await getRows(page).nth(1).click();
    await pollText(page.getByRole("tree")).toContain("[9007199254740995]");
    await page.goBack();

    const matches = await downloadFile(page, "Matches as JSON Lines");
    expect(matches.bytes.toString().match(/"city":.*?\]/g)).toEqual(
      createList(3, () => '"city":["Oslo"]'),
    );
    const parquet = await downloadFile(page, "Features as Parquet");
    expect(parquet.name).toBe("spark.parquet");
    const input = writeTemporaryFile(parquet.name, parquet.bytes);
    await importDataset(input, `${input}.tfrecord`);
    const { features } = await (await openDataset(`${input}.tfrecord`)).computeStatistics();
    expect([features.id.maximum, features.score.missingCount]).toEqual([rows[8].id, 3]);
    const csv = await downloadFile(page, "Features as CSV");
    expect(csv.bytes.toString()).toMatch(/^city,id,score\n"Oslo",9007199254740992,\n/);
    await pollText(page.getByRole("dialog")).toContain("tokens: it has lists");
    await getButton(page, "Close").click();

    await getTab(page, "Features").click();
    await page.getByText("4 features in all 9 records").waitFor();
    await pollText(getFeatureCard(page, "city")).toMatch(/0 missing .*Oslo 3 .*Distinct 3/);
    await pollText(getFeatureCard(page, "score")).toMatch(
      /3 missing \(33.3%\) .*Maximum 0.6 .*NaN 1/,
    );
    await getFeatureCard(page, "score").getByRole("img", { name: "Histogram from 0.1" }).waitFor();
    await page.getByLabel("Sort by").selectOption("Most missing");
    await pollText(page.locator(".feature h2").first()).toBe("score");
    await getButton(page, "Python spec").click();
    await getButton(page, "Copy").click();
    await pollClipboard(page).toContain('"id": tf.io.FixedLenFeature([], tf.int64),');
    await getButton(page, "Close").click();
    await getTab(page, "Table").click();
    await pollIndexes(page).toEqual(["0", "3", "6"]);
  });

  test("TensorFlow Datasets gives a choice of split, shapes and class names, and a missing shard is named", async () => {
    const createRow = (id) => ({
      id: BigInt(id),
      image: BigInt64Array.from(createList(64, BigInt)),
      "objects/bbox": Float32Array.of(0.25, 0, 1, 0.5),
      "objects/label": 1n,
    });
    const splits = [
      { name: "test", shardLengths: [1, 1] },
      { name: "train", shardLengths: [1] },
    ];
    const image = { tensor: { dtype: "int64", shape: { dimensions: [8, 8] } } };
    const page = await openPageWithFiles(
      writeDirectory("tfds", {
        "dataset_info.json": JSON.stringify({ name: "pets", splits }),
        "features.json": JSON.stringify({ featuresDict: { features: { image } } }),
        "objects-label.labels.txt": "cat\ndog\n",
        "pets-train.tfrecord-00000-of-00001": await encodeRows([createRow(100)]),
        "pets-test.tfrecord-00001-of-00002": await encodeRows([createRow(200)]),
      }),
    );
    await pollText(getRows(page).first()).toMatch(/^0 100 64 values/);
    await page.getByLabel("Split").selectOption("test");
    await pollText(getRows(page).first()).toMatch(/^0 200 /);
    await pollText(page.getByRole("alert")).toContain("pets-test.tfrecord-00000-of-00002");
    await getTab(page, "Gallery").click();
    await pollText(page.locator(".box")).toBe("dog");
    expect(await page.locator(".box").evaluate(({ style }) => style.inset)).toBe("25% 50% 0% 0%");
    await getTab(page, "Features").click();
    await getButton(page, "Python spec").click();
    await pollText(page.getByRole("dialog")).toContain("FixedLenFeature([8, 8], tf.int64)");
    await getButton(page, "Close").click();
    await downloadFile(page, "Features as JSON Lines");
    await pollText(page.getByRole("dialog")).toContain("missing shard");
  });

  test("picked shards of SequenceExamples are one dataset, whose indexes span them", async () => {
    const paths = [];
    for (const shard of [0, 1, 2]) {
      const records = createList(40, (i) =>
        toSequenceExample({
          context: { id: BigInt(40 * shard + i) },
          featureLists: { clicks: [[1n, 2n], [3n]] },
        }),
      );
      const bytes = await encodeRecords(records, "tensorflow.SequenceExample");
      paths.push(writeTemporaryFile(`sessions-0000${shard}-of-00003`, bytes));
    }
    const page = await openPageWithFiles(...paths);
    await pollText(getRows(page).first()).toBe("0 [[1, 2], 3] 0");
    await getButton(page, "Go to the end").click();
    await pollText(getRows(page).first()).toBe("70 [[1, 2], 3] 70");
    await getTab(page, "Records").click();
    await pollText(page.locator(".record").first()).toMatch(/^Record 70 .*00001-of-00003 id 70/);
    await getButton(page, "Record 81").click();
    await pollText(page.getByRole("tree")).toContain("feature_lists");
    await getTab(page, "Features").click();
    await pollText(getFeatureCard(page, "clicks")).toMatch(/Steps 2 Values per step 1 to 2/);
  });

  test("boxes are drawn on their objects, and an image enlarges", async () => {
    const page = await openPage();
    await getSampleButton(page, "Dataset").click();
    await getRows(page).nth(1).getByRole("img").click();
    await pollTexts(page.getByRole("dialog").locator(".box")).toEqual(["circle", "square"]);
    await page.keyboard.press("Escape");

    await page.getByText("checksums verified").waitFor();
    await getTab(page, "Gallery").click();
    await page.getByRole("button", { name: /^Image of record 1\b/ }).press("Enter");
    await page.keyboard.press("ArrowLeft");
    const dialog = page.getByRole("dialog", { name: "Record 0" });
    await pollTexts(dialog.locator(".box")).toEqual(["circle"]);
    const image = await dialog.getByRole("img").boundingBox();
    const box = await dialog.locator(".box").boundingBox();
    expect(image.width).toBeGreaterThan(400);
    const fractions = [box.x - image.x, box.y - image.y, box.width, box.height].map(
      (pixels) => pixels / image.width,
    );
    expect(fractions).toEqual([0.07, 0.14, 0.28, 0.28].map((value) => expect.closeTo(value)));
    await getButton(page, "Open record").click();
    await pollText(page.getByRole("tree")).toContain("caption");
  });

  test("raw pixels are shown with a stated, guessed or typed shape", async () => {
    // Red increases downward, green to the right, and blue is constant.
    const createPixels = (height, width) =>
      createList(height, (y) =>
        createList(width, (x) => [(255 * y) / (height - 1), (255 * x) / (width - 1), 0]),
      ).flat(2);
    const square = createPixels(16, 16);
    const planar = [0, 1, 2].flatMap((channel) => square.filter((_, i) => i % 3 === channel));
    const floats = Float32Array.from(square, (value) => value / 255);
    const expectedSizes = {
      bytes: [Uint8Array.from(square), 16, 16],
      channels_first: [Uint8Array.from(planar), 16, 16],
      float_bytes: [new Uint8Array(floats.buffer), 16, 16],
      floats: [floats, 16, 16],
      integers: [BigInt64Array.from(createPixels(18, 24).map(Math.round), BigInt), 18, 24],
      "stated/raw": [Uint8Array.from(createPixels(4, 64)), 4, 64],
      tensor: [
        encodeTensor({ shape: [64, 4, 3], data: Uint8Array.from(createPixels(64, 4)) }),
        64,
        4,
      ],
    };
    const row = { "stated/height": 4n, "stated/width": 64n };
    for (const [name, [values]] of Object.entries(expectedSizes)) row[name] = values;
    const page = await openPageWithFiles(
      writeTemporaryFile("raw.tfrecord", await encodeRows([row])),
    );
    await getTab(page, "Gallery").click();
    const shapeInput = page.getByRole("textbox", { name: "Shape" });
    for (const [name, [, height, width]] of Object.entries(expectedSizes).reverse()) {
      const previousUrl = await page.locator(".tile img").getAttribute("src");
      await page.getByRole("combobox", { name: "Feature" }).selectOption(name);
      await pollValue(() => page.locator(".tile img").getAttribute("src")).not.toBe(previousUrl);
      expect(await readFirstTile(page), name).toEqual([height, width, 255, 255, 0]);
    }
    expect(await shapeInput.getAttribute("placeholder")).toBe("16x16x3");
    await shapeInput.fill("7x7");
    await page.getByText("The shape does not fit 768 uint8 values").waitFor();
    await shapeInput.fill("8, -1, 3");
    await pollValue(() => readFirstTile(page)).toEqual([8, 32, 255, 255, 0]);
  });

  test("statistics start with the first records, and can be canceled and restarted", async () => {
    const bytes = await encodeRows(createList(1200, (i) => ({ n: BigInt(i) })));
    const page = await openPageWithFiles(writeTemporaryFile("counts.tfrecord", bytes));
    await page.getByText("checksums verified").waitFor();
    const resume = await stallReads(page.workers()[0]);
    await getTab(page, "Features").click();
    await page.getByText("Computing statistics").waitFor();
    await getButton(page, "Cancel").click();
    await page.getByText("Computing statistics").waitFor({ state: "detached" });
    await resume();
    await pollText(page.locator(".overview-status")).toContain("the first 1,000 records");
    await getButton(page, "Read all records").click();
    await pollText(getFeatureCard(page, "n")).toContain("Maximum 1199");
  });

  test("on a phone, the pagers fit, and long names keep their ends", async () => {
    const getName = (i) => `a/very/long/prefix/that/all/of/these/features/share/number_${i}`;
    const row = Object.fromEntries(createList(120, (i) => [getName(i), BigInt(i)]));
    const page = await openPage({ viewport: { width: 390, height: 800 } });
    const bytes = await encodeRows(createList(60, () => row));
    await dropNextFile(page, writeTemporaryFile("wide.tfrecord", bytes));
    await pollText(getTypeButton(page)).toBe("tensorflow.Example");
    const getOverflow = () =>
      page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    /** Returns whether the last character of a name is inside the element that clips it. */
    const isEndVisible = (name) =>
      name.evaluate((element) => {
        const range = document.createRange();
        const text = element.querySelector("bdi").firstChild;
        range.setStart(text, text.length - 1);
        range.setEnd(text, text.length);
        const [end, clip] = [range, element].map((other) => other.getBoundingClientRect());
        return element.scrollWidth > element.clientWidth && end.right <= clip.right + 1;
      });

    await page.getByRole("group", { name: "Pages of columns" }).getByText("Next").click();
    await pollText(getRows(page).first()).toMatch(/^0 100 /);
    expect(await getOverflow()).toBe(0);
    await page.getByLabel("Filter columns").fill("number_117");
    await pollText(getRows(page).first()).toBe("0 117");
    expect(await isEndVisible(page.getByRole("columnheader").last().locator("span"))).toBe(true);
    await getTab(page, "Features").click();
    expect(await isEndVisible(page.locator(".feature h2 > span").first())).toBe(true);
    expect(await getOverflow()).toBe(0);
    await getTab(page, "Records").click();
    await getButton(page, "Next").click();
    await getButton(page, "Record 12").waitFor();
    expect(await getOverflow()).toBe(0);
  });
});
