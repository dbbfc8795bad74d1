import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extractImages } from "tensorproto";
import { expect, test } from "vitest";
import { createImage, encodeExamples, encodeSequences, int64s } from "../statistics/support.js";
import { splitIntoChunks } from "../support/chunks.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";

const listNames = (directory) => readdirSync(directory).sort();

const PHOTOS = encodeExamples([
  { "image/encoded": createImage("jpeg"), name: "../../up.JPG", label: int64s(3) },
  { name: "none", label: int64s(4) },
  { "image/encoded": [createImage("png", 1), "", "text"], label: int64s(5) },
]);

test("the image feature is found, and each value is written as it is stored", async () => {
  const directory = createTemporaryDirectory();
  const result = await extractImages(splitIntoChunks(PHOTOS, 50), directory);
  expect(result).toEqual({ feature: "image/encoded", fileCount: 3, unrecognizedCount: 1 });
  expect(listNames(directory)).toEqual([
    "image_encoded-000000.jpg",
    "image_encoded-000002_0.png",
    "image_encoded-000002_2.bin",
  ]);
  expect(
    readFileSync(join(directory, "image_encoded-000002_0.png")).equals(createImage("png", 1)),
  ).toBe(true);
});

test("a name from the data stays inside the directory, and earlier images are replaced on request", async () => {
  const directory = createTemporaryDirectory();
  await extractImages(PHOTOS, directory, { nameFeature: "label", count: 2 });
  expect(listNames(directory)).toEqual([
    "image_encoded-000000-3.jpg",
    "image_encoded-000002_0-5.png",
  ]);
  writeFileSync(join(directory, "holiday.jpg"), "");
  await expectRejection(extractImages(PHOTOS, directory), "UNWRITABLE_FILE", /existing files/);
  await extractImages(PHOTOS, directory, { nameFeature: "name", count: 1, overwrite: true });
  expect(listNames(directory)).toEqual(["holiday.jpg", "image_encoded-000000-_._.._up.jpg"]);
});

test("each step of a feature list is a file", async () => {
  const directory = createTemporaryDirectory();
  await extractImages(
    encodeSequences([{ featureLists: { frames: [createImage("gif"), createImage("webp")] } }]),
    directory,
  );
  expect(listNames(directory)).toEqual(["frames-000000_0.gif", "frames-000000_1.webp"]);
});

test.for([
  [PHOTOS, "label", "WRONG_TYPE", /has the type int64/],
  [PHOTOS, "name", "WRONG_TYPE", /"name" has no encoded image/],
  [PHOTOS, "image/encodde", "MISSING_FIELD", /did you mean image\/encoded\?/],
  [
    encodeExamples([{ label: int64s(1) }]),
    undefined,
    "WRONG_TYPE",
    /the dataset has no encoded image/,
  ],
  [
    encodeExamples([{ a: createImage("png"), b: createImage("png") }]),
    undefined,
    "INVALID_ARGUMENT",
    /2 features have images: "a", "b"/,
  ],
])("a feature without images writes nothing: %#", async ([source, feature, code, pattern]) => {
  const directory = createTemporaryDirectory();
  await expectRejection(extractImages(source, directory, { feature }), code, pattern);
  expect(listNames(directory)).toEqual([]);
});
