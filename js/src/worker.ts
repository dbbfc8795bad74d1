// The script of a worker thread in Node.js.
import { surveyTask } from "./dataset/infer-spec.js";
import { ReadBuffers } from "./dataset/read-buffers.js";
import { createTaskHandler } from "./dataset/shard-tasks.js";
import { statisticsTask } from "./dataset/statistics/compute.js";
import { parseUnit } from "./dataset/unit-groups.js";
import { skipSmallModule } from "./platform/modules.node.js";
import { serveCalls } from "./platform/serve-calls.node.js";

skipSmallModule();
const buffers = new ReadBuffers();
serveCalls({
  parseUnit: (input: Parameters<typeof parseUnit>[0]) => parseUnit(input, buffers),
  [statisticsTask.name]: createTaskHandler(statisticsTask, buffers),
  [surveyTask.name]: createTaskHandler(surveyTask, buffers),
});
