import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** The page's tests are the longest file by far. If they started last, the other cores would idle. */
class PageFirstSequencer extends BaseSequencer {
  /**
   * @override
   * @param {import("vitest/node").TestSpecification[]} files
   */
  async sort(files) {
    const getRank = (/** @type {{ moduleId: string }} */ { moduleId }) =>
      moduleId.endsWith("/page.test.js") ? 0 : 1;
    return (await super.sort(files)).toSorted((a, b) => getRank(a) - getRank(b));
  }
}

export default defineConfig({
  test: {
    include: ["tests/**/*.test.js"],
    // Node.js loads the built package itself, as it does for users.
    server: { deps: { external: [/\/dist\/[^/]+\.js$/] } },
    // The default leaves one core idle.
    maxWorkers: "100%",
    sequence: { sequencer: PageFirstSequencer },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
