// Runs one benchmark case in a new process. Memory is the growth of its peak resident size.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { launchChromium } from "../../support/chromium.js";
import { getPeakMemory, resetPeakMemory } from "./peak-memory.js";

const resolvePath = (name) => fileURLToPath(new URL(name, import.meta.url));

export function measureInNode(benchmark, [path]) {
  return JSON.parse(
    execFileSync(process.execPath, [resolvePath("node-process.js"), benchmark, path]),
  );
}

/** Sums over all of the browser's processes, since one reads the file for another. */
export async function measureInChromium(benchmark, paths) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.setContent('<input type="file" multiple>');
    const options = { bundle: true, write: false, globalName: "benchmarks", tsconfigRaw: "{}" };
    const [script] = buildSync({ entryPoints: [resolvePath("cases.js")], ...options }).outputFiles;
    await page.addScriptTag({ content: script.text });
    await page.setInputFiles("input", paths);
    const session = await browser.newBrowserCDPSession();
    const listProcesses = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo;
    const computeSum = (list, getAmount) =>
      list.reduce((total, item) => total + getAmount(item), 0);

    const before = await listProcesses();
    for (const { id } of before) resetPeakMemory(id);
    const baseline = computeSum(before, ({ id }) => getPeakMemory(id));
    const start = performance.now();
    const measurement = await page.evaluate(
      (name) => globalThis.benchmarks[name](document.querySelector("input").files),
      benchmark,
    );
    const seconds = (performance.now() - start) / 1000;
    const after = await listProcesses();
    return {
      measurement,
      seconds,
      cpuSeconds:
        computeSum(after, ({ cpuTime }) => cpuTime) - computeSum(before, ({ cpuTime }) => cpuTime),
      peakBytes: computeSum(after, ({ id }) => getPeakMemory(id)) - baseline,
    };
  } finally {
    await browser.close();
  }
}
