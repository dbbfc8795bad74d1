// npm test
import { selectFiles } from "./lib/selection.js";
import { reportTasks, runBackgroundTask, runTask } from "./lib/tasks.js";
import { findChromium } from "./setup/chromium.js";
import { setUpProject } from "./setup/index.js";
import { buildDescriptors } from "./steps/descriptors.js";
import { runJsTests } from "./steps/js-tests.js";
import { checkFormatAndScripts } from "./steps/lint.js";
import { runNativeTests } from "./steps/native-tests.js";
import { buildPackage } from "./steps/package.js";
import { buildPage } from "./steps/page.js";
import { runClangTidy } from "./steps/tidy.js";
import { checkTypes } from "./steps/types.js";

/** @type {Record<string, () => Promise<void>>} */
const TASKS = {
  async build() {
    await buildPackage();
    buildPage();
    checkTypes([]);
  },
  "native tests": () => runNativeTests([]),
  "JavaScript tests": () => runJsTests([]),
  "formatting and ESLint": () => checkFormatAndScripts([]),
  "clang-tidy": () => runClangTidy(selectFiles([]).cpp),
};

/** Every task has single-threaded steps, so each starts as soon as its inputs are built. */
async function runAllTasks() {
  const nativeTests = runBackgroundTask("native tests");
  const build = await runTask("build");
  if (!build.hasPassed) return [build, await nativeTests];
  return Promise.all([
    runTask("JavaScript tests"),
    runBackgroundTask("formatting and ESLint"),
    nativeTests,
    // It uses the build directory of the native tests.
    nativeTests.then(() => runBackgroundTask("clang-tidy")),
  ]);
}

const taskName = process.env.TENSORPROTO_TASK;
if (taskName) {
  delete process.env.TENSORPROTO_TASK;
  await TASKS[taskName]();
} else {
  setUpProject(["emscripten", "tools", "gcc", "native", "lint"]);
  await findChromium();
  buildDescriptors();
  reportTasks(await runAllTasks());
}
