// The shared browser, the setup of every page test, and the checks that run after each.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { dataDirectory } from "../../support/data.js";
import { getButton, getHeading, getTypeButton } from "./controls.js";
import { launchChromium } from "../../support/chromium.js";
import { dropFiles, startServer } from "./site.js";

export * from "./controls.js";

const DEFAULT_TIMEOUT_MS = 20_000;
const DEFAULT_VIEWPORT = { width: 1280, height: 800 };

const idleTabs = [];
let browser;
let site;
let temporaryDirectory;

export function shareBrowser() {
  beforeAll(async () => {
    temporaryDirectory = mkdtempSync(path.join(tmpdir(), "tensorproto-page-"));
    site = await startServer();
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
    site?.close();
    rmSync(temporaryDirectory, { recursive: true });
  });
}

/** Returns the path of a file that TensorFlow wrote. */
export const getFixturePath = (name) => path.join(dataDirectory, "written", name);

export const getFaultPath = (name) => path.join(dataDirectory, "faults", name);

/** Writes a file to drop, and returns its path. */
export function writeTemporaryFile(name, content) {
  const file = path.join(temporaryDirectory, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

async function createTab(options) {
  const context = await browser.newContext({
    viewport: DEFAULT_VIEWPORT,
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(DEFAULT_TIMEOUT_MS);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(site.url) && !/^(blob|data):/.test(url)) errors.push(`requested ${url}`);
  });
  const page = await context.newPage();
  return { page, errors, devtools: await context.newCDPSession(page) };
}

/** Discards all state but the tab's process and caches, which save over half of a test's CPU time. */
async function resetTab({ page, devtools }) {
  page.removeAllListeners();
  await page.evaluate(() => {
    sessionStorage.clear();
    return navigator.clipboard.writeText("");
  });
  await page.goto("about:blank");
  await Promise.all([
    page.unrouteAll(),
    page.mouse.move(0, 0),
    page.setViewportSize(DEFAULT_VIEWPORT),
    page.emulateMedia({ colorScheme: "light" }),
    devtools.send("Page.resetNavigationHistory"),
    devtools.send("Storage.clearDataForOrigin", {
      origin: new URL(site.url).origin,
      storageTypes: "local_storage,indexeddb,cache_storage",
    }),
  ]);
}

/**
 * Opens the page with empty storage and history. With context `options`, it gets a new profile. The
 * test fails if the page throws, breaks its Content-Security-Policy, or requests anything but its
 * own files.
 */
export async function openPage({ fragment = "", ...options } = {}) {
  const isShared = Object.keys(options).length === 0;
  const tab = (isShared && idleTabs.pop()) || (await createTab(options));
  const { page, errors } = tab;
  onTestFinished(async ({ task }) => {
    if (isShared && task.result.state === "pass" && page.url().startsWith(site.url)) {
      await resetTab(tab);
      idleTabs.push(tab);
    } else {
      await page.context().close();
    }
    const unexpectedRequests = site.requests
      .splice(0)
      .filter(({ method, hasBody, isFound }) => method !== "GET" || hasBody || !isFound);
    expect([...errors.splice(0), ...unexpectedRequests]).toEqual([]);
  });
  await page.goto(site.url + fragment);
  return page;
}

/** Lists the files that the server has sent during this test. */
export const listRequestedFiles = () => site.requests.map(({ file }) => file);

export async function openPageWithFiles(...files) {
  const page = await openPage();
  await dropFiles(page, ...files);
  return page;
}

export const pollValue = (read) => expect.poll(read, { timeout: DEFAULT_TIMEOUT_MS, interval: 25 });

const collapseWhitespace = (text) => text.replace(/\s+/g, " ").trim();

/** Polls the text of one element until the assertion passes. */
export const pollText = (locator) =>
  pollValue(async () => collapseWhitespace(await locator.innerText()));

/** Polls the texts of a list of elements. */
export const pollTexts = (locator) =>
  pollValue(async () => (await locator.allInnerTexts()).map(collapseWhitespace));

/** Polls the names and values of the visible property lists. */
export const pollProperties = (page) =>
  pollValue(() =>
    page.$$eval("dl > div", (rows) =>
      Object.fromEntries(rows.map(({ children }) => [...children].map((e) => e.textContent))),
    ),
  );

export const pollClipboard = (page) =>
  pollValue(() => page.evaluate(() => navigator.clipboard.readText()));

/** Drops `file`, and waits until it has replaced the open file. */
export async function dropNextFile(page, file) {
  await dropFiles(page, file);
  await getHeading(page).getByText(path.basename(file), { exact: true }).waitFor();
}

export async function chooseType(page, name) {
  await getTypeButton(page).click();
  await page.getByLabel("Filter types").fill(name);
  await page.getByRole("dialog").getByRole("button", { name }).first().click();
}

export async function pasteText(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

export async function downloadFile(page, label, menu = "Download") {
  await getButton(page, menu).last().click();
  const started = page.waitForEvent("download");
  await page.locator(":popover-open").getByRole("button", { name: label }).click();
  const file = await started;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** Simulates a slow disk: the worker's reads block until the returned function is called. */
export async function stallReads(worker) {
  await worker.evaluate(() => {
    const resumed = new Promise((resolve) => (globalThis.resumeReads = resolve));
    for (const method of ["arrayBuffer", "bytes"]) {
      const read = Blob.prototype[method];
      Blob.prototype[method] = function () {
        return resumed.then(() => read.call(this));
      };
    }
  });
  return () => worker.evaluate(() => globalThis.resumeReads());
}

/** The server also closes connections, since `setOffline` does not affect every kind of worker. */
export async function runOffline(page, operation) {
  await page.context().setOffline(true);
  site.isDown = true;
  try {
    await operation();
  } finally {
    site.isDown = false;
  }
}

export const getEditor = (page) => page.getByRole("textbox", { name: "Text format" });
export const getEditorStatus = (page) => page.locator(".editor-status");

/** Moves the editor's cursor to the end of the text, and types `text` there. */
export async function appendInEditor(page, text) {
  await getEditor(page).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(text);
}
