// The page in a browser that WebDriver controls, because Playwright drives only its own builds.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Key } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { startServer } from "../../page/support/site.js";

const TIMEOUT_MS = 30_000;

function recordErrors() {
  window.errors = [];
  addEventListener("error", ({ message }) => window.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => window.errors.push(blockedURI));
}

/**
 * Registers hooks that start `browser` (firefox.js or webkit.js), and load the page for each test.
 * A test fails if the page throws, breaks its Content-Security-Policy or shows an error.
 */
export function setUpPage(browser) {
  let homeDirectory, site, driver, closeBrowser;
  beforeAll(async () => {
    homeDirectory = mkdtempSync(path.join(tmpdir(), "tensorproto-browser-"));
    site = await startServer();
    ({ driver, close: closeBrowser } = await browser.launchBrowser(homeDirectory));
    await driver.manage().setTimeouts({ implicit: TIMEOUT_MS });
    await driver.manage().window().setRect({ width: 1280, height: 900 });
  });
  afterAll(async () => {
    await closeBrowser?.();
    site?.close();
    rmSync(homeDirectory, { recursive: true, maxRetries: 5 });
  });
  beforeEach(async () => {
    await driver.get(site.url);
    await driver.executeScript(recordErrors);
  });
  afterEach(async () => {
    const errors = await driver.executeScript(() => [
      ...window.errors,
      ...[...document.querySelectorAll(".notice.error")].map((notice) => notice.innerText),
    ]);
    expect(errors).toEqual([]);
  });

  const findElement = (css) => driver.findElement({ css });
  /** Finds the first control whose text starts with `label`. */
  const findControl = (label, scope = "") =>
    driver.findElement({
      xpath: `${scope}//*[self::button or self::label][starts-with(normalize-space(), "${label}")]`,
    });
  const findInput = (label) => findControl(label).findElement({ css: "input" });

  return {
    getDriver: () => driver,
    findElement,
    click: (label) => findControl(label).click(),
    selectTab: (name) => findControl(name, '//*[@role="tablist"]').click(),
    chooseFiles: (label, ...files) => findInput(label).sendKeys(files.join("\n")),
    chooseDirectory: async (label, directory) =>
      browser.chooseDirectory(driver, await findInput(label), directory),
    pressShortcut: (key) =>
      driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform(),
    type: (...keys) =>
      driver
        .actions()
        .sendKeys(...keys)
        .perform(),

    /** Polls the text of the first element that matches `css`. */
    pollText: (css) =>
      expect.poll(() =>
        driver.executeScript(
          (selector) => document.querySelector(selector)?.innerText.replace(/\s+/g, " ").trim(),
          css,
        ),
      ),

    /** Selects `label` in the Download menu, and returns the bytes that the browser saves. */
    async downloadFile(label, expectedName) {
      const file = path.join(homeDirectory, expectedName);
      await findControl("Download").click();
      await findControl(label, "//*[@popover]").click();
      // Browsers create an empty file, and replace it when the download is complete.
      await expect.poll(() => existsSync(file) && readFileSync(file).length).toBeGreaterThan(0);
      return readFileSync(file);
    },
  };
}
