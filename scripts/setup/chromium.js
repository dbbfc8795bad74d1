// Finds or installs the browser for the page's tests.
import { spawnSync } from "node:child_process";
import { exitWithError, findExecutable, isExecutable } from "../lib/process.js";

// The headless shell needs about half the CPU time of the full browser.
const NAMES = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
];

/** @returns {Promise<string>} the path of the executable */
export async function findChromium() {
  const { CHROME_BIN } = process.env;
  if (CHROME_BIN) {
    return (
      findExecutable(CHROME_BIN) ??
      exitWithError(`CHROME_BIN is ${CHROME_BIN}, which is not an executable.`)
    );
  }
  const systemBrowser = NAMES.map(findExecutable).find((file) => file !== undefined);
  if (systemBrowser) return systemBrowser;

  const { chromium } = await import("playwright-core");
  if (isExecutable(chromium.executablePath())) return chromium.executablePath();

  console.log("Downloading Chromium with Playwright");
  const install = ["node_modules/.bin/playwright-core", "install", "--no-shell", "chromium"];
  if (spawnSync(process.execPath, install, { stdio: "inherit" }).status !== 0) {
    exitWithError(
      "The page's tests require Chromium, and Playwright could not download it.\n" +
        "Install it (on Debian: apt-get install chromium), or set CHROME_BIN to its path.",
    );
  }
  return chromium.executablePath();
}
