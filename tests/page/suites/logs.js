import path from "node:path";
import { describe, expect, test } from "vitest";
import {
  createEvent,
  createHparamsEvent,
  createScalarEvents,
  createTensorValue,
  encodeLog,
  encodeRuns,
  LOG_NAME,
} from "../../logs/support.js";
import {
  downloadFile,
  getButton,
  getFixturePath,
  getSampleButton,
  getTab,
  openPage,
  openPageWithFiles,
  pollText,
  pollTexts,
  pollValue,
  writeTemporaryFile,
} from "../support/browser.js";
import { dropFiles } from "../support/site.js";

const createPoints = (count, getValue) =>
  Array.from({ length: count }, (_, step) => [step, getValue(step)]);
const getCard = (page, tag) =>
  page.getByRole("listitem").filter({ has: page.getByRole("heading", { name: tag, exact: true }) });
const getRows = (grid) => grid.locator(".virtual-row");
const getRunTable = (page) => page.getByRole("grid", { name: "Hyperparameters and metrics" });

/** Returns the path of the directory `name`. */
async function writeLogDirectory(name, eventsByRun) {
  for (const { path, file } of await encodeRuns(eventsByRun)) {
    writeTemporaryFile(`${name}/${path}`, file);
  }
  return path.dirname(writeTemporaryFile(`${name}/args.json`, "{}"));
}

/** Returns the tick labels of a card's plot. */
async function readAxes(card) {
  const description = await card.locator(".plot-canvas").getAttribute("aria-description");
  const [x, y] = /^x axis: (.*)\. y axis: (.*)\.$/.exec(description).slice(1);
  return { x: x.split("; "), y: y.split("; ") };
}

/** Counts the pixels of a card's plot that are not gray, as the grid and the labels are. */
function countCurvePixels(card) {
  return card.evaluate((element) => {
    const canvas = element.querySelector("canvas");
    if (!canvas) return 0;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] > 100 && data[i + 2] - data[i] > 80) count++;
    }
    return count;
  });
}

/** Checks that a card's plot has a curve, and several labels on each axis that all differ. */
async function checkPlot(card) {
  // A chart is drawn in the frame after it arrives.
  await card.evaluate(async () => {
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  });
  expect(await countCurvePixels(card)).toBeGreaterThan(8);
  for (const labels of Object.values(await readAxes(card))) {
    expect(labels.length).toBeGreaterThan(1);
    expect(labels).toEqual([...new Set(labels)]);
  }
}

async function dragAcross(card, start, end) {
  const { mouse } = card.page();
  const { x, y, width } = await card.locator(".u-over").boundingBox();
  await mouse.move(x + width * start, y + 50);
  await mouse.down();
  await mouse.move(x + width * end, y + 50, { steps: 3 });
  await mouse.up();
}

/** Returns a WAV file of 8-bit samples at 8 kHz. */
function createWav(sampleCount) {
  const wav = Buffer.alloc(44 + sampleCount, 128);
  wav.write("RIFF____WAVEfmt ");
  wav.writeUInt32LE(36 + sampleCount, 4);
  wav.write("1000000001000100401f0000401f000001000800" + "64617461", 16, "hex");
  wav.writeUInt32LE(sampleCount, 40);
  return wav;
}

describe("training runs", () => {
  test("the runs of a directory are overlaid, and the table selects them", async () => {
    const createRun = (hparams, points) => [
      createHparamsEvent(hparams),
      ...createScalarEvents("loss", points),
    ];
    const page = await openPageWithFiles(
      await writeLogDirectory("sweep", {
        "lr/a": createRun({ lr: 0.5 }, [
          [0, 4],
          [1, 0.1],
          [2, 2],
        ]),
        "lr/b": createRun({ lr: 0.25 }, [
          [0, 8],
          [1, 7],
          [1, 6],
          [2, NaN],
        ]),
        "lr/c": [
          ...createRun({ lr: 1 }, [
            [0, -1],
            [2, 1],
          ]),
          ...createScalarEvents("acc", [[0, 1]]),
        ],
      }),
    );
    const card = getCard(page, "loss");
    await pollTexts(getRows(card)).toEqual(["lr/a 2 2", "lr/b nan 2", "lr/c 1 2"]);
    await pollText(card.locator(".point-counts")).toBe("9 points 1 NaN or infinite 1 preempted");

    await page.getByLabel("Values at step").fill("1");
    await page.getByLabel("Preempted points").check();
    await pollTexts(getRows(card)).toEqual([
      "lr/a 0.1 1",
      "lr/b 6 1",
      "lr/b 7 preempted",
      "lr/c not logged nearest 2",
    ]);
    await page.getByLabel("Preempted points").uncheck();
    await page.getByLabel("Smoothing").fill("0.5");
    await pollText(getRows(card).first()).toBe("lr/a 0.1 1.4 1");
    await page.getByLabel("Log scale").check();
    await pollText(card.locator(".point-counts")).toContain("1 not positive");
    await pollValue(async () => (await readAxes(card)).y).toEqual([
      "0.1",
      "0.2",
      "0.5",
      "1",
      "2",
      "5",
    ]);
    await page.getByLabel("X axis").selectOption("relativeTime");
    await pollValue(async () => (await readAxes(card)).x.at(-1)).toBe("2 s");
    await page.getByLabel("X axis").selectOption("wallTime");
    await pollValue(async () => (await readAxes(card)).x[0]).toMatch(/^01-01 00:16:40/);

    const table = getRunTable(page);
    await getButton(table, "loss").click();
    await pollTexts(getRows(table)).toEqual(["lr/c 1 1 1 2", "lr/a 0.5 2 2", "lr/b 0.25 nan 2"]);
    await page.getByRole("combobox", { name: "Metrics" }).selectOption("max");
    await getButton(table, "max(loss)").click();
    await pollTexts(getRows(table)).toEqual(["lr/b 0.25 8 2", "lr/a 0.5 4 2", "lr/c 1 1 1 2"]);
    await getRows(table).first().press("End");
    await page.keyboard.press("Space");
    await pollTexts(page.getByRole("heading", { level: 2 })).toEqual(["loss"]);
    await page.getByLabel("Filter runs").fill("^lr=0.25$");
    await pollTexts(getRows(card)).toEqual(["lr/b 6 6.667 1"]);

    const { name, bytes } = await downloadFile(page, "Scalars as CSV");
    expect([name, ...String(bytes).split("\n").slice(0, 3)]).toEqual([
      "sweep.csv",
      "tag,step,wall_time,value,run,preempted",
      "loss,0,1000,8,lr/b,false",
      "loss,1,1001,7,lr/b,true",
    ]);
    expect(String((await downloadFile(page, "Table of runs")).bytes)).toContain(
      "lr/b,2,0.25,,,8,0",
    );
    await page.getByLabel("Filter tags").fill("los+(");
    await page.getByText("No tag matches.").waitFor();
  });

  test("a zoom loads the detail, and never leaves a plot blank or repeats a label", async () => {
    const createDoubles = (tag, points) =>
      points.map(([step, value]) =>
        createEvent(
          step,
          createTensorValue(tag, "scalars", { dtype: "float64", shape: [], data: [value] }),
        ),
      );
    const eventsByTag = {
      dense: createScalarEvents(
        "dense",
        createPoints(20_000, (step) => step % 7),
      ),
      narrow: createDoubles("narrow", [
        [1e9, 1],
        [1e9 + 1, 1 + 1e-9],
        [1e9 + 2, 1],
      ]),
      extreme: createDoubles("extreme", [
        [0, -1.7e308],
        [1e6, 1.7e308],
      ]),
      tiny: createDoubles("tiny", [
        [0, 2e-45],
        [1, 1e-45],
        [500, NaN],
        [1000, 1e-45],
        [1001, 3e-45],
      ]),
      single: createDoubles("single", [[5, 0]]),
    };
    const log = await encodeLog(Object.values(eventsByTag).flat());
    const page = await openPageWithFiles(writeTemporaryFile("zoom.tfevents", log));
    for (const tag of Object.keys(eventsByTag)) {
      await page.getByLabel("Filter tags").fill(tag);
      const card = getCard(page, tag);
      await card.locator("canvas").waitFor();
      await checkPlot(card);
      if (tag === "single") continue;
      await dragAcross(card, 0.3, 0.32);
      // The nearest points of "extreme" are its ends, so that zoom changes nothing.
      if (tag !== "extreme") await getButton(card, "Reset zoom").waitFor();
      await checkPlot(card);
    }

    await page.getByLabel("Filter tags").fill("dense");
    const card = getCard(page, "dense");
    await getButton(card, "Reset zoom").click();
    await pollValue(async () => (await readAxes(card)).x.at(-1)).toBe("20K");
    await pollValue(() => countCurvePixels(card)).toBeGreaterThan(50_000);
    await dragAcross(card, 0.5, 0.51);
    await pollValue(async () => (await readAxes(card)).x).toContain("10,100");
    await card.getByRole("img").press("End");
    await pollText(card.locator(".hover-values tbody")).toMatch(/^\d 10,2\d\d$/);
    await card.getByRole("img").press("+");
    await pollValue(async () => (await readAxes(card)).x).not.toContain("10,050");
    const zoomedAxes = await readAxes(card);
    await getTab(page, "Records").click();
    await getTab(page, "Charts").click();
    await pollValue(() => readAxes(card)).toEqual(zoomedAxes);
    await card.locator(".u-over").dblclick();
    await pollValue(async () => (await readAxes(card)).x.at(-1)).toBe("20K");
  });

  test("histograms are drawn over time, and images have a step slider", async () => {
    const page = await openPage();
    await getSampleButton(page, "Training log").click();
    await page.getByLabel("Filter runs").fill("adam-0.001");
    await getTab(page, "Histograms").click();
    const card = getCard(page, "dense/kernel");
    await pollValue(async () => (await readAxes(card)).y.at(-1)).toBe("10K");
    await page.getByLabel("Style").selectOption("percentiles");
    await pollValue(async () => (await readAxes(card)).x.at(-1)).toBe("10K");
    await pollValue(() => countCurvePixels(card)).toBeGreaterThan(1000);

    await getTab(page, "Images").click();
    const slider = page.getByRole("slider", { name: "Step of reconstruction of adam-0.001" });
    const readSource = () => page.locator(".logged-image img").getAttribute("src");
    const lastSource = await readSource();
    await slider.press("ArrowLeft");
    await pollText(page.locator(".step-slider output")).toBe("Step 7,500");
    expect(await readSource()).not.toBe(lastSource);
    await page.getByLabel("Values at step").fill("2,400");
    await pollText(page.locator(".step-slider output")).toBe("Step 2,500");
    const { bytes } = await downloadFile(page, "ZIP");
    expect(bytes.includes("adam-0.001/reconstruction/00002500.png")).toBe(true);
  });

  test("audio plays, text stays text, and a truncated file is reported", async () => {
    const createText = (text) =>
      createEvent(
        0,
        createTensorValue("notes", "text", { dtype: "string", shape: [], data: [text] }),
      );
    const createClip = (step, sampleCount) =>
      createEvent(step, { tag: "speech", audio: { encodedAudioString: createWav(sampleCount) } });
    const histo = { min: 1.00001, max: 1.00002, bucketLimit: [1.00002], bucket: [3] };
    const events = [
      createText("<b>first</b>"),
      createText("second"),
      createClip(1, 4000),
      createClip(2, 80_000),
      createEvent(0, { tag: "weights", histo }),
    ];
    const directory = await writeLogDirectory("media", { complete: events });
    writeTemporaryFile(`media/live/${LOG_NAME}`, (await encodeLog(events)).subarray(0, 20));
    const page = await openPageWithFiles(directory);
    await pollText(page.getByRole("alert")).toMatch(/^Skipped 1 corrupt .* live\/events/);
    await pollTexts(page.locator(".histogram figcaption span")).toEqual(["1.00001", "1.00002"]);

    await getTab(page, "Text").click();
    await pollText(page.getByRole("cell")).toBe("second");
    await page.getByRole("slider").press("Home");
    await pollText(page.getByRole("cell")).toBe("<b>first</b>");
    await page.getByText("preempted").waitFor();

    await getTab(page, "Audio").click();
    await getButton(page, "Play speech of complete").click();
    await pollText(page.locator(".audio-clip")).toBe("Stop 10 s, 1 channel");
    await page.getByRole("slider").press("Home");
    await pollText(page.locator(".audio-clip")).toBe("Play 0.5 s, 1 channel");
  });

  test("two log directories are overlaid, also if the browser reports an invalid locale", async () => {
    const other = await writeLogDirectory("tuned", {
      ".": createScalarEvents("loss", [[29, 0.5]]),
    });
    const page = await openPage({ locale: "en-US" });
    await page.evaluate(() =>
      Object.defineProperty(Navigator.prototype, "language", { get: () => "en-US@posix" }),
    );
    await dropFiles(page, getFixturePath("logs"), other);
    await getTab(page, "Charts").click();
    await pollTexts(getRows(getCard(page, "loss"))).toEqual(["logs 0.07089735 29", "tuned 0.5 29"]);
  });
});
