import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

// Each of these tests needs several GiB of memory or disk space, so they run one at a time.
export default defineConfig({
  test: {
    ...base.test,
    include: ["tests/**/*.large.js"],
    fileParallelism: false,
    testTimeout: 1_800_000,
  },
});
