import type { TensorEntry } from "tensorproto";
import { defineCommand } from "../command.js";
import { runWithFileContext, UsageError } from "../errors.js";
import { allFlag, inputFlags, jsonFlag } from "../flags.js";
import {
  printDetectionNotes,
  InputReader,
  lacksCheckpoint,
  openCompleteModel,
  printMissingFiles,
} from "../input.js";
import { printNote } from "../io/stderr.js";
import { printLines, printJson } from "../io/stdout.js";
import { selectTensors } from "../select.js";
import { formatTensorJson } from "../view/tensor-json.js";
import {
  formatStatisticsTable,
  readAllStatistics,
  toStatisticsJson,
} from "../view/tensor-statistics.js";
import { toEntryJson, formatEntryTable, readEntry, formatEntryValues } from "../view/tensor.js";

export const tensors = defineCommand({
  name: "tensors",
  summary: "List a file's tensors and variables, or print their values",
  operands: ["FILE", "[NAME...]"],
  description: `Lists the name, dtype and shape of every tensor in a message, a model or a
    checkpoint, without reading values. With names, it prints the values of those tensors. A
    name is a key, or the name that a variable's author gave it, and * is a wildcard.`,
  flags: {
    list: { short: "l", help: "Only list the tensors that the names match" },
    values: { help: "Print values even without names" },
    stats: { help: "Print the range, mean, deviation, and counts of zeros, NaN and infinity" },
    all: allFlag,
    json: jsonFlag,
    ...inputFlags,
  },
  examples: [
    ["A checkpoint's variables", "tensorproto tensors ckpt.index"],
    ["The values of some", "tensorproto tensors ckpt.index 'bias*'"],
    ["Which weight is NaN", "tensorproto tensors ckpt.index --stats"],
  ],
  async run([path, ...names], flags) {
    if (flags.stats && (flags.list || flags.values)) {
      throw new UsageError("--stats cannot be combined with --list or --values");
    }
    const opened = await new InputReader(flags).open(path);
    const model = await openCompleteModel(opened);
    // A saved_model.pb without a checkpoint beside it is read as the graph alone.
    const input = lacksCheckpoint(model) ? opened : model;
    if (input !== model) printMissingFiles(model);
    printDetectionNotes(input);
    await runWithFileContext(input.name, async () => {
      const entries = await selectTensors(input, names);
      if (entries.length === 0) printNote(input.name, "no tensors found");
      if (flags.stats) {
        const results = await readAllStatistics(
          entries.filter(({ kind }) => kind !== "objectGraph"),
        );
        await (flags.json
          ? printJson(results.map(toStatisticsJson))
          : printLines(formatStatisticsTable(results)));
      } else if (flags.list || (names.length === 0 && !flags.values)) {
        await (flags.json
          ? printJson(entries.map(toEntryJson))
          : printLines(formatEntryTable(entries)));
      } else {
        await printLines(
          flags.json ? formatJsonArray(entries) : formatEntryValues(entries, flags.all ?? false),
        );
      }
    });
  },
});

async function* formatJsonArray(entries: TensorEntry[]): AsyncGenerator<string> {
  yield "[";
  for (const [index, entry] of entries.entries()) {
    if (index > 0) yield ",";
    yield* formatTensorJson(entry, await readEntry(entry));
  }
  yield "]";
}
