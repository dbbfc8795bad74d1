import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/chromium.js";

test("a browser writes and replaces a checkpoint in a directory handle", async () => {
  const { outputFiles } = buildSync({
    stdin: { contents: 'export { open, writeCheckpoint } from "tensorproto";', resolveDir: "." },
    bundle: true,
    globalName: "tensorproto",
    write: false,
    tsconfigRaw: "{}",
    logLevel: "error",
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // The origin private file system needs a secure origin. The route answers without a server.
  await page.route("**", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("http://localhost/");
  await page.addScriptTag({ content: outputFiles[0].text });
  const result = await page.evaluate(async () => {
    const { open, writeCheckpoint } = globalThis.tensorproto;
    const directory = await navigator.storage.getDirectory();
    const tensors = { a: { data: Int8Array.of(1) }, b: { data: new Int8Array(300_000).fill(2) } };
    await writeCheckpoint(directory, tensors, { name: "model", maxShardBytes: 1 });
    await writeCheckpoint(directory, tensors, { name: "model" });
    const files = await Array.fromAsync(directory.values(), (handle) => handle.getFile());
    const readLast = async ({ read }) => (await read()).data.at(-1);
    const values = await Array.fromAsync((await open(files)).tensors(), readLast);
    return [files.map(({ name }) => name).sort(), values];
  });
  expect(result).toEqual([
    ["model.data-00000-of-00001", "model.index"],
    [1, 2],
  ]);
});
