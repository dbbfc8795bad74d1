import {
  type Dataset,
  type DatasetStatistics,
  formatPythonSpec,
  mergeStatistics,
  serializeStatistics,
} from "tensorproto";
import { defineCommand } from "../command.js";
import {
  datasetInputFlags,
  getDatasetName,
  openDatasetOperands,
  threadsFlag,
} from "../dataset-input.js";
import { CommandError, runWithFileContext, UsageError } from "../errors.js";
import { allFlag, jsonFlag } from "../flags.js";
import { checkBinaryOutput, isStdout, writeOutput } from "../io/output.js";
import { createSource } from "../io/source.js";
import { printJson, printLines } from "../io/stdout.js";
import { checkOutputIsNotInput } from "../overwrite.js";
import { formatStatistics, toStatisticsJson } from "../view/statistics.js";

export const stats = defineCommand({
  name: "stats",
  summary: "Summarize the features of a dataset, or print its spec as Python",
  operands: ["DATASET..."],
  description: `Reads the Examples or SequenceExamples once, and prints each feature's type, missing
    values and distribution. An approximate figure is marked with ~.`,
  flags: {
    python: { help: "Print the spec for tf.io.parse_example" },
    json: jsonFlag,
    all: allFlag,
    save: { value: "FILE", help: "Write the statistics in a form that --merge reads" },
    merge: { help: "Combine files from --save, instead of reading a dataset" },
    threads: threadsFlag,
    ...datasetInputFlags,
  },
  examples: [
    ["Every feature", "tensorproto stats train.tfrecord"],
    ["The code that parses them", "tensorproto stats train.tfrecord --python"],
  ],
  async run(operands, flags) {
    const { python, json, save, all = false } = flags;
    if ([python, json, save !== undefined && isStdout(save)].filter(Boolean).length > 1) {
      throw new UsageError("only one of --python, --json and --save - can use standard output");
    }
    if (save !== undefined) checkBinaryOutput(save, "statistics");
    const dataset = flags.merge ? undefined : await openDatasetOperands(operands, flags);
    const inputPaths = dataset?.shards.flatMap(({ path }) => path ?? []) ?? operands;
    if (save !== undefined) checkOutputIsNotInput(save, inputPaths);

    await runWithFileContext(getDatasetName(operands), async () => {
      // inferSpec is faster, and applies the shapes that TensorFlow Datasets declares.
      if (python && save === undefined && dataset && !hasStream(dataset)) {
        return printLines([formatPythonSpec(await dataset.inferSpec()).trimEnd()]);
      }
      const statistics = await (dataset ? dataset.computeStatistics() : mergeFiles(operands));
      if (save !== undefined) await writeOutput(save, [serializeStatistics(statistics)]);
      if (python) await printLines([formatPythonSpec(statistics.features).trimEnd()]);
      else if (json) await printJson(toStatisticsJson(statistics));
      else if (save === undefined) await printLines(formatStatistics(statistics, all));
    });
  },
});

/** inferSpec would keep a stream in memory. */
function hasStream({ shards }: Dataset): boolean {
  return shards.some(({ size }) => size === undefined);
}

async function mergeFiles(paths: readonly string[]): Promise<DatasetStatistics> {
  const identities = new Set<string>();
  let total = mergeStatistics([]);
  for (const path of paths) {
    total = await runWithFileContext(path, async () => {
      const source = createSource(path);
      const identity = source.identity ?? path;
      if (identities.has(identity)) throw new CommandError("the file is listed twice", path);
      identities.add(identity);
      return mergeStatistics([total, await source.readBytes({})]);
    });
  }
  return total;
}
