// `tensorproto diff` of two datasets, by their statistics.
import {
  compareStatistics,
  type Dataset,
  type DatasetStatistics,
  escapeText,
  isDataset,
} from "tensorproto";
import type { Flags, FlagValues } from "./command.js";
import { type DatasetInputFlags, getDatasetName, openDatasetOperands } from "./dataset-input.js";
import { datasetFlags } from "./datasets.js";
import { ExitCode, runWithFileContext, UsageError } from "./errors.js";
import { createChoiceParser, parseFraction } from "./flags.js";
import { printJson, printLines } from "./io/stdout.js";

export const datasetDiffFlags = {
  by: {
    value: "HOW",
    parse: createChoiceParser(["records", "statistics"], (text) =>
      text === "stats" ? "statistics" : undefined,
    ),
    help: "Compare by records (two files) or by statistics (datasets)",
  },
  threshold: {
    value: "X",
    parse: parseFraction,
    help: "The minimum distance of a shift, up to 1 (0.05)",
  },
  split: { value: "NAME[,NAME]", help: "The split of both datasets, or of each" },
  "allow-missing-shards": datasetFlags["allow-missing-shards"],
} as const satisfies Flags;

type DiffFlags = FlagValues<typeof datasetDiffFlags> &
  DatasetInputFlags & {
    readonly json?: boolean;
    readonly quiet?: boolean;
    readonly atol?: number;
    readonly rtol?: number;
  };

export async function hasDatasetOperand(
  paths: readonly string[],
  flags: DiffFlags,
): Promise<boolean> {
  if (flags.split !== undefined) return true;
  for (const path of paths) if (await runWithFileContext(path, () => isDataset(path))) return true;
  return false;
}

export function isComparedByStatistics(hasDataset: boolean, flags: DiffFlags): boolean {
  const { by = hasDataset || flags.threshold !== undefined ? "statistics" : "records" } = flags;
  if (by === "statistics" && (flags.atol ?? flags.rtol) !== undefined) {
    throw new UsageError("--atol and --rtol need --by records");
  }
  if (by === "records" && flags.threshold !== undefined)
    throw new UsageError("--threshold needs --by statistics");
  return by === "statistics";
}

/** Opens both datasets before either is read, so that an invalid operand fails at once. */
export async function openDiffDatasets(
  paths: readonly string[],
  flags: DiffFlags,
): Promise<Dataset[]> {
  const splits = flags.split?.split(",") ?? [];
  if (splits.length > 2) throw new UsageError("--split takes one name, or two with a comma");
  const datasets = [];
  for (const [index, path] of paths.entries()) {
    const split = splits.at(index) ?? splits.at(0);
    datasets.push(
      await openDatasetOperands([path], { ...flags, split: split === "" ? undefined : split }),
    );
  }
  return datasets;
}

export async function diffStatistics(paths: readonly string[], flags: DiffFlags): Promise<void> {
  const statistics: DatasetStatistics[] = [];
  for (const [index, dataset] of (await openDiffDatasets(paths, flags)).entries()) {
    statistics.push(
      await runWithFileContext(getDatasetName([paths[index]]), () => dataset.computeStatistics()),
    );
  }
  const differences = compareStatistics(statistics[0], statistics[1], {
    threshold: flags.threshold,
  });
  if (differences.length > 0) process.exitCode = ExitCode.different;
  if (flags.quiet) return;
  if (flags.json) await printJson(differences);
  else
    await printLines(
      differences.map(({ feature, description }) => `${escapeText(feature)}: ${description}`),
    );
}
