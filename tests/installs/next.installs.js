import { expect, test } from "vitest";
import { expectedFullResult } from "./support/cases.js";
import { visitInChromium } from "./support/chromium.js";
import { run, serve } from "./support/project.js";

const next = "node_modules/.bin/next";

test.each(["--turbopack", "--webpack"])("Next.js %s, on server and client", async (bundler) => {
  const { stdout, stderr } = await run(next, "build", bundler);
  expect(stderr).toBe("");
  expect(stdout).not.toMatch(/warn/i);
  const { url } = await serve(next, "start", "--hostname", "127.0.0.1", "--port", "0");
  expect(await visitInChromium(url)).toEqual({
    server: expectedFullResult,
    client: expectedFullResult,
  });
});
