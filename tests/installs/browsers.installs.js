import { describe, expect, test } from "vitest";
import { expectedFullResult } from "./support/cases.js";
import { visitInChromium } from "./support/chromium.js";
import { visitInFirefox } from "./support/firefox.js";
import { project } from "./support/project.js";
import { serveDirectory, STRICT_POLICY } from "./support/site.js";

describe.each([
  ["Chromium", visitInChromium],
  ["Firefox", visitInFirefox],
])("a plain module script and its worker in %s", (_, visit) => {
  test("run under a strict policy", async () => {
    const url = await serveDirectory(project);
    expect(await visit(`${url}/plain/`)).toEqual({
      page: expectedFullResult,
      worker: expectedFullResult,
    });
  });

  test("report a policy that forbids WebAssembly", async () => {
    const url = await serveDirectory(project, STRICT_POLICY.replace(" 'wasm-unsafe-eval'", ""));
    const policyError = expect.stringMatching(/Content.Security.Policy|CSP/i);
    expect(await visit(`${url}/plain/`)).toEqual({ page: policyError, worker: policyError });
  });
});
