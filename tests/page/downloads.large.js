// Downloads that are too large for memory go through the browser's storage.
import { toExample } from "tensorproto";
import { beforeAll, expect, test } from "vitest";
import { buildPage } from "../../scripts/steps/page.js";
import {
  downloadFile,
  dropNextFile,
  getButton,
  openPage,
  pollText,
  shareBrowser,
  writeTemporaryFile,
} from "./support/browser.js";
import { encodeRecords } from "./support/records.js";

const RECORD_COUNT = 150;
const TEXT_LENGTH = 1e6;

beforeAll(() => buildPage());
shareBrowser();

test("a large download is complete, or else reports that storage is full and leaves nothing", async () => {
  const example = toExample({ text: "x".repeat(TEXT_LENGTH) });
  const bytes = await encodeRecords(Array(RECORD_COUNT).fill(example), "tensorflow.Example");
  const page = await openPage({ viewport: { width: 1280, height: 800 } });
  await dropNextFile(page, writeTemporaryFile("large.tfrecord", bytes));
  await page.getByRole("gridcell").first().waitFor();
  const countStoredFiles = () =>
    page.evaluate(async () => {
      const root = await navigator.storage.getDirectory();
      const directory = await root.getDirectoryHandle("tensorproto-downloads");
      return (await Array.fromAsync(directory.keys())).length;
    });

  const devtools = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 50e6 });
  await getButton(page, "Download").click();
  await page.getByRole("button", { name: "Features as CSV" }).click();
  await pollText(page.getByRole("dialog")).toMatch(/^Nothing was downloaded .* no storage/);
  expect(await countStoredFiles()).toBe(0);
  await getButton(page, "Close").click();

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  const csv = await downloadFile(page, "Features as CSV");
  const expected = `text\n${`"${"x".repeat(TEXT_LENGTH)}"\n`.repeat(RECORD_COUNT)}`;
  expect(csv.bytes.equals(Buffer.from(expected))).toBe(true);
  expect(await countStoredFiles()).toBe(1);
});
