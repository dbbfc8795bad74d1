import { readFileSync } from "node:fs";
import { decodeTensor, encodeTensor, TensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import {
  dropNextFile,
  pollValue,
  pollProperties,
  writeTemporaryFile,
  getButton,
  getTab,
  pollText,
  pollTexts,
  openPage,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

const writeTensor = (name, tensor) => writeTemporaryFile(name, encodeTensor(tensor));
const pollCells = (page) => pollTexts(page.getByRole("cell"));
const pollPixels = (page) =>
  pollValue(() =>
    page.locator("canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.join();
    }),
  );

describe("the tensor view", () => {
  test("statistics, a histogram, and a heat map with its color bar", async () => {
    const data = Float32Array.of(-2, 0, 0.1, 6, NaN, Infinity, -Infinity, Infinity);
    const page = await openPageWithFiles(writeTensor("odd.pb", { shape: [2, 4], data }));
    await pollProperties(page).toEqual({
      ...{ dtype: "float32", Shape: "[2, 4]", Elements: "8", "Stored in": "tensor_content" },
      ...{ Minimum: "-2", Maximum: "6", Mean: "1.025", Zeros: "1" },
      ...{ NaN: "1", "+Infinity": "2", "−Infinity": "1" },
    });
    await pollCells(page).toEqual(["-2", "0", "0.1", "6", "nan", "inf", "-inf", "inf"]);
    const bars = page.getByRole("img", { name: "Histogram from -2 to 6" }).locator("span");
    expect(await bars.last().getAttribute("title")).toBe("5.8 to 6: 1 element");

    await getTab(page, "Heat map").click();
    await page.getByRole("img", { name: "Color bar from -2 to 6" }).waitFor();
    const [darkest, brightest, transparent] = ["68,1,84,255", "253,231,37,255", "0,0,0,0"];
    await pollPixels(page).toMatch(
      new RegExp(`^${darkest},(\\d+,){8}${brightest},${transparent},`),
    );
    await page.locator("canvas").hover({ position: { x: 5, y: 5 } });
    await pollText(page.locator("output")).toBe("[0, 0] = -2");
  });

  test("any rank can be sliced along any axes", async () => {
    const data = Int32Array.from({ length: 48 }, (_, i) => i);
    const page = await openPageWithFiles(writeTensor("rank5.pb", { shape: [2, 1, 4, 2, 3], data }));
    await pollCells(page).toEqual(["0", "1", "2", "3", "4", "5"]);
    await page.getByRole("slider", { name: "Axis 0" }).press("ArrowRight");
    await page.getByLabel("Index on axis 2").fill("3");
    await pollCells(page).toEqual(["42", "43", "44", "45", "46", "47"]);
    await page.getByLabel("Columns").selectOption("0");
    await pollCells(page).toEqual(["18", "42", "21", "45"]);
    await page.getByLabel("Rows").selectOption("0");
    await pollCells(page).toEqual(["18", "21", "42", "45"]);
  });

  test("a large grid scrolls both ways, with each value under its own headings", async () => {
    const data = Int32Array.from({ length: 1e6 }, (_, i) => i);
    const page = await openPageWithFiles(writeTensor("wide.pb", { shape: [1000, 1000], data }));
    await getTab(page, "Grid").click();
    const grid = page.getByRole("table");
    await grid.getByRole("cell", { name: "1001", exact: true }).waitFor();
    await pollValue(() =>
      grid.evaluate((element) => {
        element.scrollTo(element.scrollWidth, element.scrollHeight);
        const { left, top } = element.getBoundingClientRect();
        const [right, bottom] = [left + element.clientWidth, top + element.clientHeight];
        const getTextAt = (x, y) => document.elementFromPoint(x, y).textContent;
        return [
          getTextAt(left + 5, bottom - 5),
          getTextAt(right - 5, top + 5),
          getTextAt(right - 5, bottom - 5),
        ];
      }),
    ).toEqual(["999", "999", "999999"]);
  });

  test("64-bit integers are exact, and no digit is hidden", async () => {
    const data = BigInt64Array.of(2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n);
    const page = await openPageWithFiles(writeTensor("ids.pb", { data }));
    await pollCells(page).toEqual(Array.from(data, String));
    await pollProperties(page).toMatchObject({
      Minimum: String(data[1]),
      Maximum: String(data[0]),
    });
    const cell = page.getByRole("cell").nth(1);
    expect(await cell.evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  });

  test("an image has the tensor's pixels", async () => {
    const page = await openPageWithFiles(getFixturePath("image-tensor.pb"));
    const { data } = decodeTensor(readFileSync(getFixturePath("image-tensor.pb")));
    const withAlpha = [...data].flatMap((value, i) => (i % 3 === 2 ? [value, 255] : [value]));
    await pollPixels(page).toBe(withAlpha.join());
  });

  test("an image's range suits its values, and can be changed", async () => {
    const page = await openPage();
    const pollGrays = () =>
      pollValue(() =>
        page.locator("canvas").evaluate((canvas) => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, 2, 1);
          return [data[0], data[4]];
        }),
      );
    const cases = [
      ["float32", (i) => [0.51, 1.02, 0][i % 3], [128, 255]],
      ["uint8", (i) => i % 2, [0, 255]],
      ["uint8", (i) => [4, 20, 0][i % 3], [51, 255]],
      ["float32", (i) => (i === 200 ? 1000 : [0.2, 1, 0][i % 3]), [51, 255]],
      ["uint8", (i) => [100, 200][i % 2], [100, 200]],
    ];
    for (const [index, [dtype, getValue, expected]] of cases.entries()) {
      const data = Array.from({ length: 400 }, (_, i) => getValue(i));
      await dropNextFile(page, writeTensor(`${index}.pb`, { dtype, shape: [20, 20, 1], data }));
      await pollGrays().toEqual(expected);
    }
    await page.getByLabel("Low").fill("100");
    await page.getByLabel("High").fill("200");
    await pollGrays().toEqual([0, 255]);
    await getButton(page, "Automatic").click();
    await pollGrays().toEqual([100, 200]);
  });

  test("strings show as text, or as images", async () => {
    const page = await openPageWithFiles(getFixturePath("string-tensor.bin"));
    await pollTexts(page.getByRole("listitem")).toEqual([
      "[0] 6 bytes naïve",
      "[1] 6 bytes 東京",
      "[2] 0 bytes",
    ]);
    const clip = { x: 0, y: 0, width: 30, height: 20 };
    const data = [await page.screenshot({ clip }), await page.screenshot({ clip, type: "jpeg" })];
    await dropNextFile(page, writeTensor("pictures.pb", { dtype: "string", data }));
    await pollValue(() =>
      page
        .getByRole("img", { name: "Element" })
        .evaluateAll((all) => all.map((e) => e.naturalWidth)),
    ).toEqual([30, 30]);
  });

  test("a long tensor of repeated values, a scalar and an empty one", async () => {
    const page = await openPage();
    const long = { dtype: "DT_INT32", tensorShape: { dim: [{ size: 5e6 }] }, intVal: [1, 2] };
    await dropNextFile(page, writeTemporaryFile("long.pb", TensorProto.encode(long)));
    await pollProperties(page).toMatchObject({
      "Stored in": "int_val: 2 values, the last repeated",
    });
    await page.getByLabel("rows from").fill("4999999");
    await page.keyboard.press("Enter");
    await pollText(page.getByRole("row").last()).toBe("4999999 2");

    await dropNextFile(
      page,
      writeTensor("scalar.pb", { dtype: "complex64", shape: [], data: [3, 4] }),
    );
    await pollProperties(page).toMatchObject({ Shape: "[]", Maximum: "5" });
    await dropNextFile(page, writeTensor("none.pb", { dtype: "float32", shape: [0, 3], data: [] }));
    await page.getByText("This tensor has no elements.").waitFor();
  });
});
