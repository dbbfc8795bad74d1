import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/setup/chromium.js";

const DISABLED_FEATURES = [
  // Chromium renders these hidden pages for each new context, which costs 0.7 s of CPU time.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  // This list replaces Playwright's own, so it repeats the features that make requests or delay input.
  "AimEnabled",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

export async function launchChromium() {
  return chromium.launch({
    executablePath: await findChromium(),
    args: ["--disable-gpu", "--disable-quic", `--disable-features=${DISABLED_FEATURES}`],
  });
}
