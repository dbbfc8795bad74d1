import { launchChromium } from "../../support/chromium.js";

/** Returns the JSON that the page logs. Throws on an earlier error or warning. */
export async function visitInChromium(url) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const logged = new Promise((resolve, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => {
        if (message.type() === "log") resolve(message.text());
        if (["error", "warning"].includes(message.type())) reject(new Error(message.text()));
      });
    });
    const [text] = await Promise.all([logged, page.goto(url, { waitUntil: "commit", timeout: 0 })]);
    return JSON.parse(text);
  } finally {
    await browser.close();
  }
}
