// Playwright cannot drive a stock Firefox, so Firefox prints the page's console to stdout.
import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { OFFLINE_PREFERENCES } from "../../support/firefox.js";
import { temporaryDirectory, start } from "./project.js";

const PREFERENCES = {
  "devtools.console.stdout.content": true,
  ...OFFLINE_PREFERENCES,
};

/** Returns the JSON that the page logs. */
export async function visitInFirefox(url) {
  const profile = mkdtempSync(path.join(temporaryDirectory, "firefox-"));
  const lines = Object.entries(PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${value});`,
  );
  writeFileSync(path.join(profile, "user.js"), lines.join("\n"));

  const { found } = await start(
    [process.env.FIREFOX_BIN, "--headless", "--no-remote", "--profile", profile, url],
    /^console\.log: ("\{.*\}")$/m,
    {
      HOME: profile,
      LD_LIBRARY_PATH: process.env.FIREFOX_LIBRARY_PATH,
      MOZ_CRASHREPORTER_DISABLE: "1",
    },
  );
  return JSON.parse(JSON.parse(found));
}
