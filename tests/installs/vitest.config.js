import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** The install from git takes as long as all other tests, so it starts first. */
class GitFirst extends BaseSequencer {
  sort(files) {
    const rank = ({ moduleId }) => (moduleId.endsWith("/git.installs.js") ? 0 : 1);
    return files.toSorted((a, b) => rank(a) - rank(b));
  }
}

// These are slow, so their names keep them out of `npm test`.
export default defineConfig({
  test: {
    include: ["tests/{installs,cpp-library}/*.installs.js"],
    globalSetup: "tests/installs/support/install.js",
    sequence: { sequencer: GitFirst },
    maxWorkers: 2,
    testTimeout: 600_000,
    hookTimeout: 60_000,
  },
});
