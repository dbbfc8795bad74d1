import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

// These need more browsers, so their names keep them out of `npm test`.
export default defineConfig({
  test: {
    ...base.test,
    include: ["tests/browsers/*.browsers.js"],
    reporters: "verbose",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
