import { buildSync } from "esbuild";
import { launchChromium } from "../../support/chromium.js";
import { IMPLEMENTATIONS } from "../run-benchmark.js";

function bundleScript(contents) {
  const stdin = { contents, resolveDir: "tests/bench" };
  const options = { stdin, bundle: true, write: false, tsconfigRaw: "{}", logLevel: "error" };
  return buildSync(options).outputFiles[0].text;
}

const bundleWorker = (name) =>
  bundleScript(`
    import { createRequestHandler } from "./request-handler.js";
    import * as implementation from "./implementations/${name}.js";
    const handleRequest = createRequestHandler(implementation);
    onmessage = ({ data }) => handleRequest(data).then(postMessage, reportError);`);

/** Runs in the page. */
function startWorker([name, source]) {
  const worker = new Worker(URL.createObjectURL(new Blob([source])));
  const sendRequest = (...request) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage(request);
    });
  globalThis.workers = { ...globalThis.workers, [name]: { sendRequest } };
}

export async function startRuntime() {
  const browser = await launchChromium();
  const page = await browser.newPage();
  const content = bundleScript(
    'import { runBenchmark } from "./run-benchmark.js"; Object.assign(globalThis, { runBenchmark });',
  );
  await page.addScriptTag({ content });
  for (const name of IMPLEMENTATIONS) await page.evaluate(startWorker, [name, bundleWorker(name)]);
  return {
    name: "Chromium",
    version: browser.version(),
    runBenchmark: (...benchmark) =>
      page.evaluate((args) => globalThis.runBenchmark(globalThis.workers, ...args), benchmark),
    stop: () => browser.close(),
  };
}
