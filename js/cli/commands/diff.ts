import { type Difference, diffFiles, formatDiff, type OpenedFile } from "tensorproto";
import { defineCommand } from "../command.js";
import {
  datasetDiffFlags,
  diffStatistics,
  hasDatasetOperand,
  isComparedByStatistics,
  openDiffDatasets,
} from "../diff-datasets.js";
import { ExitCode } from "../errors.js";
import { inputFlags, jsonFlag, parseTolerance } from "../flags.js";
import {
  InputReader,
  openCompleteModel,
  printDetectionNotes,
  printMissingFiles,
} from "../input.js";
import { showProgress } from "../io/stderr.js";
import { printJson, printLines } from "../io/stdout.js";

export const diffCommand = defineCommand({
  name: "diff",
  summary: "List what differs between two files, or between two datasets",
  operands: ["A", "B"],
  description: `Compares two messages, models, checkpoints or files of records, regardless of their
    encodings, or the weights of any two files that have some. Tensors are compared by value, and
    two numbers are within the tolerance if |a - b| <= atol + rtol * |b|. Datasets (directories, globs and NAME@N)
    are compared by their statistics: missing features, changed types and shifted distributions.
    The exit code is 0 if nothing differs by more than the tolerance, 1 if something does, and 2
    for an error.`,
  flags: {
    atol: {
      value: "X",
      parse: parseTolerance,
      help: "The absolute tolerance in tensors and float features (0)",
    },
    rtol: {
      value: "X",
      parse: parseTolerance,
      help: "The relative tolerance in tensors and float features (0)",
    },
    quiet: { short: "q", help: "Print nothing, and stop at the first difference" },
    json: jsonFlag,
    ...datasetDiffFlags,
    ...inputFlags,
  },
  examples: [
    ["A config against its source", "tensorproto diff config.pb config.pbtxt"],
    ["Two tensors, within a tolerance", "tensorproto diff scores.pb scores.npy --atol 1e-6"],
    [
      "A training and a test split",
      "tensorproto diff train.tfrecord test.tfrecord --by statistics",
    ],
  ],
  errorExitCode: ExitCode.diffError,
  async run(paths, flags) {
    const hasDataset = await hasDatasetOperand(paths, flags);
    if (isComparedByStatistics(hasDataset, flags)) return diffStatistics(paths, flags);
    const reader = new InputReader(flags);
    const [a, b] = await (hasDataset ? openDiffDatasets(paths, flags) : openFiles(paths, reader));
    const differences = diffFiles(a, b, {
      ...reader.limits,
      absoluteTolerance: flags.atol,
      relativeTolerance: flags.rtol,
      onProgress: showProgress,
    });
    const collected: Difference[] = [];
    async function* formatLines() {
      for await (const difference of differences) {
        process.exitCode = ExitCode.different;
        if (flags.quiet) return;
        if (flags.json) collected.push(difference);
        else yield formatDiff([difference]).trimEnd();
      }
    }
    await printLines(formatLines());
    if (flags.json && !flags.quiet) await printJson(collected);
  },
});

async function openFiles([pathA, pathB]: string[], reader: InputReader): Promise<OpenedFile[]> {
  const [a, b] = [await reader.open(pathA), await reader.open(pathB)];
  // A graph from another source, such as standard input, is compared with the graph alone.
  if ([a, b].every(({ file }) => file.kind !== "message" || file.openModel)) {
    for (const input of [a, b]) printMissingFiles(await openCompleteModel(input));
  }
  if (!b.file.isCertain && a.file.type === b.file.type) printDetectionNotes(a);
  return [a.file, b.file];
}
