import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory } from "../../support/data.js";
import { dropFiles } from "../support/site.js";
import { getButton, getHeading, getTypeButton, openPage } from "../support/browser.js";

/** Opens `file` in the library without the other files of its directory. */
async function openInLibrary(file) {
  try {
    const { type } = await open(new File([readFileSync(file)], path.basename(file)));
    return { type };
  } catch (error) {
    return { reason: error.reason.replace(/\s+/g, " ") };
  }
}

describe.skipIf(!corpusDirectory)("the corpus", () => {
  test(
    "every file opens in its first view, or shows the reason of the library's error",
    { timeout: 900_000 },
    async () => {
      const page = await openPage();
      const entries = readdirSync(corpusDirectory, { recursive: true, withFileTypes: true });
      const files = entries
        .filter((entry) => entry.isFile())
        .map((entry) => path.join(entry.parentPath, entry.name));
      expect(files.length).toBeGreaterThan(0);
      for (const file of files) {
        await dropFiles(page, file);
        const { type, reason } = await openInLibrary(file);
        await getHeading(page).getByText(path.basename(file), { exact: true }).waitFor();
        await page.waitForFunction(() => !document.querySelector(".loading"));
        const errors = await page.locator(".notice.error > p:first-child").allInnerTexts();
        expect(errors, file).toEqual(reason ? [expect.stringContaining(reason)] : []);
        if (type) expect(await getTypeButton(page).innerText(), file).toBe(type);
        await getButton(page, "tensorproto").click();
      }
    },
  );
});
