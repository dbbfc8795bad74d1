import { messageType, toExample, toTensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { encodeRecords } from "../support/records.js";
import {
  getButton,
  getFaultPath,
  getTypeButton,
  pollValue,
  pollProperties,
  writeTemporaryFile,
  stallReads,
  getTab,
  pollText,
  pollTexts,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

const getCards = (page) => page.getByRole("listitem");

async function openCards(file) {
  const page = await openPageWithFiles(file);
  await getTab(page, "Records").click();
  return page;
}

async function goToRecord(page, index) {
  await page.getByLabel("records from").fill(String(index));
  await page.keyboard.press("Enter");
}

describe("records", () => {
  test("Examples come in pages, with their images, and each opens as a message", async () => {
    const page = await openCards(getFixturePath("examples-zlib.tfrecord"));
    await pollText(getCards(page).first()).toContain("id 9007199254740993");
    await pollValue(() =>
      page
        .getByRole("img", { name: "image" })
        .evaluateAll((all) => all.filter((e) => e.naturalWidth > 0).length),
    ).toBe(12);
    await getButton(page, "Next").click();
    await pollText(getCards(page).first()).toMatch(/^Record 12 .* id 9007199254741005/);
    await pollValue(() => getCards(page).count()).toBe(8);
    expect(await getButton(page, "Next").isDisabled()).toBe(true);

    await getButton(page, "Record 13").click();
    await pollText(page.getByRole("tree")).toContain("[9007199254741006]");
    await getButton(page, "All records").click();
    await getButton(page, "Previous").click();
    await pollText(getCards(page).first()).toContain("Record 0");
  });

  test("a long file can be paged from any record, and its truncation is reported on the first page", async () => {
    const examples = Array.from({ length: 200_000 }, (_, i) => toExample({ n: [BigInt(i)] }));
    const bytes = await encodeRecords(examples, "tensorflow.Example");
    const page = await openCards(writeTemporaryFile("long.tfrecord", bytes.subarray(0, -5)));
    await pollText(page.getByRole("alert")).toMatch(/199999.*truncated/);
    await goToRecord(page, 150_000);
    await pollText(getCards(page).first()).toMatch(/^Record 150,000 .* n 150000$/);
    await getButton(page, "Go to the end").click();
    await pollText(getCards(page).nth(-2)).toMatch(/^Record 199,998 .* n 199998$/);
    await pollText(getCards(page).last()).toMatch(/^Record 199,999 .*truncated/);
    await goToRecord(page, 5);
    await pollText(getCards(page).first()).toMatch(/ n 5$/);
    await page.keyboard.press("ArrowUp");
    await pollText(getCards(page).first()).toMatch(/ n 6$/);
    await getButton(page, "Next").click();
    await pollValue(() => page.getByLabel("records from").inputValue()).toBe("18");
  });

  test("a jump can be canceled, and the visible page still works", async () => {
    const pad = new Uint8Array(100_000);
    const examples = Array.from({ length: 200 }, (_, i) => toExample({ n: [BigInt(i)], pad }));
    const page = await openCards(
      writeTemporaryFile("big.tfrecord", await encodeRecords(examples, "tensorflow.Example")),
    );
    await getButton(page, "Record 3").waitFor();
    const resume = await stallReads(page.workers()[0]);
    await getButton(page, "Go to the end").click();
    await getButton(page, "Cancel").click();
    await resume();
    await getButton(page, "Record 3").click();
    await pollText(page.getByRole("tree")).toContain("value [3]");
    await getButton(page, "All records").click();
    await getButton(page, "Go to the end").click();
    await getButton(page, "Record 199").waitFor();
  });

  test("an event log's image is on its record's card, and enlarges", async () => {
    const page = await openCards(getFixturePath("logs/events.out.tfevents.1700000000.host.1.0.v2"));
    await getButton(page, "Go to the end").click();
    await page.getByRole("img", { name: "input" }).click();
    await pollText(page.getByRole("dialog")).toMatch(/input · \d+ × \d+ pixels/);
  });

  test("a tensor inside a record opens in the tensor view", async () => {
    const page = await openPageWithFiles(getFixturePath("tf_serving_warmup_requests"));
    await getButton(page, "Record 0").click();
    await page.getByRole("row", { name: /"image"/ }).click();
    await pollProperties(page).toMatchObject({ dtype: "uint8" });
  });

  test.for([
    ["payload", 14],
    ["header", 2],
  ])("records keep their indexes after one with a corrupt %s", async ([part, offset]) => {
    const examples = Array.from({ length: 30 }, (_, i) => toExample({ n: [BigInt(i)] }));
    const bytes = await encodeRecords(examples, "tensorflow.Example");
    for (const index of [1, 12]) bytes[(index * bytes.length) / 30 + offset] ^= 1;
    const page = await openCards(writeTemporaryFile(`corrupt-${part}.tfrecord`, bytes));
    await pollText(getCards(page).nth(1)).toMatch(/^Record 1 .*CRC-32C mismatch/);
    await pollText(getCards(page).nth(2)).toMatch(/^Record 2 .* n 2$/);
    await page.getByText("2 errors").waitFor();
    await goToRecord(page, 29);
    await pollText(getCards(page).first()).toMatch(/^Record 29 .* n 29$/);
    await getButton(page, "Record 29").click();
    await pollText(page.getByRole("tree")).toContain("value [29]");
  });

  test("an Example file with a late feature list offers SequenceExample", async () => {
    const page = await openPageWithFiles(getFaultPath("late-feature-list.tfrecord"));
    await getButton(page, "Read as SequenceExample").waitFor();
    expect(await getButton(page, "Skip unknown fields").count()).toBe(0);
    await getButton(page, "Read as SequenceExample").click();
    await pollText(getTypeButton(page)).toBe("tensorflow.SequenceExample");
    await page.getByText("checksums verified").waitFor();
  });

  test("a logged histogram is drawn from its buckets, also if only its tag's first value has metadata", async () => {
    const tensor = toTensorProto({
      dtype: "float64",
      shape: [2, 3],
      data: [-1, 0, 300, 0, 1, 100],
    });
    const events = [{ pluginData: { pluginName: "histograms" } }, undefined].map(
      (metadata, step) => ({
        wallTime: 1,
        step,
        summary: { value: [{ tag: "weights", metadata, tensor }] },
      }),
    );
    const page = await openPageWithFiles(
      writeTemporaryFile("histograms.tfevents", await encodeRecords(events, "tensorflow.Event")),
    );
    await getTab(page, "Records").click();
    await pollText(getCards(page).last()).toContain("a histogram of 2 buckets");
    await getButton(page, "Record 1").click();
    await page.getByRole("gridcell", { name: "summary.value" }).click();
    const bars = page.getByRole("img", { name: "Histogram from -1 to 1" }).locator("span");
    expect(await bars.first().getAttribute("title")).toBe("-1 to 0: 300 elements");
    await pollProperties(page).toMatchObject({ "Logged values": "400" });
    await pollProperties(page).not.toHaveProperty("Maximum");
  });

  test("a HistogramProto is drawn on its record's card, with its narrow buckets merged", async () => {
    const histo = { min: 0, max: 2, bucketLimit: [1e-12, 1e-6, 1, 2], bucket: [9, 1, 250, 125] };
    const events = [{ wallTime: 1, summary: { value: [{ tag: "weights", histo }] } }];
    const page = await openPageWithFiles(
      writeTemporaryFile(
        "histogram-proto.tfevents",
        await encodeRecords(events, "tensorflow.Event"),
      ),
    );
    await getTab(page, "Records").click();
    const bars = page.getByRole("img", { name: "Histogram from 0 to 2" }).locator("span");
    await pollValue(() =>
      bars.evaluateAll((all) =>
        all.map((bar) => [
          bar.title,
          Math.round(bar.style.getPropertyValue("--height").match(/([.\d]+)%/)[1]),
        ]),
      ),
    ).toEqual([
      ["0 to 1e-6: 10 elements", 100],
      ["1e-6 to 1: 250 elements", 100],
      ["1 to 2: 125 elements", 50],
    ]);
  });

  test("a histogram in a Summary outside a log is drawn from its buckets", async () => {
    const tensor = toTensorProto({ dtype: "float64", shape: [2, 3], data: [0, 1, 30, 1, 2, 10] });
    const value = [
      { tag: "weights", metadata: { pluginData: { pluginName: "histograms" } }, tensor },
    ];
    const bytes = messageType("tensorflow.Summary").encode({ value });
    const page = await openPageWithFiles(writeTemporaryFile("summary.pb", bytes));
    await page.getByRole("row", { name: "value[0].tensor" }).click();
    await pollProperties(page).toMatchObject({ "Logged values": "40" });
  });

  test("every one of 10 corrupt records can be listed", async () => {
    const examples = Array.from({ length: 100 }, (_, i) => toExample({ n: [BigInt(i)] }));
    const bytes = await encodeRecords(examples, "tensorflow.Example");
    const indexes = Array.from({ length: 10 }, (_, i) => 9 * i + 2);
    for (const index of indexes) bytes[(index * bytes.length) / 100 + 14] ^= 1;
    const page = await openPageWithFiles(writeTemporaryFile("ten-corrupt.tfrecord", bytes));
    await pollText(page.getByRole("row").nth(3)).toMatch(/^2 .*CRC-32C mismatch/);
    await getButton(page, "Show all 10 errors").click();
    await pollTexts(page.getByRole("dialog").getByRole("listitem")).toEqual(
      indexes.map((index) => expect.stringMatching(`record ${index}: .*CRC-32C mismatch`)),
    );
  });
});
