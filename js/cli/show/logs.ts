// The report on a log directory: the files, hyperparameters and tags of each run.
import { escapeText, type LogRun, type SeriesInfo, summarizeSeries } from "tensorproto";
import type { InputReader } from "../input.js";
import { printJson, printLines } from "../io/stdout.js";
import { LogSet } from "../logs/log-set.js";
import { formatCell } from "../logs/print-table.js";
import { formatTagTable, type TagSummary } from "../view/tags.js";
import { escapeLineFeeds, formatCount, formatOmission, indentLines } from "../view/text.js";
import type { ReportStyle } from "./report.js";

const MAX_RUNS = 20;
const MAX_ITEMS_PER_RUN = 50;

export async function showLogDirectory(
  path: string,
  reader: InputReader,
  style: ReportStyle,
): Promise<void> {
  const { runs } = await LogSet.open([path], reader, {});
  if (style.json) {
    const runsJson = await Array.fromAsync(runs, getRunJson);
    return printJson({ file: path, kind: "logDirectory", runs: runsJson });
  }
  const [maxRuns, maxItems] = style.all ? [Infinity, Infinity] : [MAX_RUNS, MAX_ITEMS_PER_RUN];
  const sections = await Array.fromAsync(runs.slice(0, maxRuns), (run) => formatRun(run, maxItems));
  return printLines([
    escapeLineFeeds(`# ${path}: log directory, ${formatCount(runs.length, "run")}`),
    ...sections.flat(),
    ...formatOmission(runs.length - maxRuns, "run", "--all or `tensorproto runs` shows them"),
  ]);
}

async function getRunJson(run: LogRun): Promise<object> {
  const { name, files, hparams, series } = run;
  const tags = await Array.fromAsync(series, (info) => summarizeTag(run, info));
  return {
    name,
    files,
    hparams,
    tags: tags.map(({ scalars, ...tag }) => ({ ...tag, ...scalars })),
  };
}

async function formatRun(run: LogRun, maxItems: number): Promise<string[]> {
  const limitLines = (lines: string[], noun: string) => [
    ...lines.slice(0, maxItems),
    ...formatOmission(lines.length - maxItems, noun),
  ];
  const files = run.files.map((file) => `file ${escapeLineFeeds(file)}`);
  const hparams = Object.entries(run.hparams).map(
    ([name, value]) => `hparam ${escapeText(name)} = ${formatCell(value)}`,
  );
  const tags = await Array.fromAsync(run.series.slice(0, maxItems), (info) =>
    summarizeTag(run, info),
  );
  const lines = [
    ...limitLines(files, "file"),
    ...limitLines(hparams, "hyperparameter"),
    ...(tags.length > 0 ? ["", ...formatTagTable(tags)] : []),
    ...formatOmission(run.series.length - maxItems, "tag"),
  ];
  return ["", `Run ${escapeText(run.name)}`, ...indentLines(lines)];
}

/** `count` includes preempted points, and the other properties do not. */
async function summarizeTag(run: LogRun, info: SeriesInfo): Promise<TagSummary> {
  const { tag, kind, pointCount: count } = info;
  const { steps } = await run.readSteps(tag, { kind, skipPreempted: true });
  const [firstStep, lastStep] = [steps[0], steps[steps.length - 1]];
  const summary = { tag, kind, firstStep, lastStep, count, preemptedCount: count - steps.length };
  if (kind !== "scalar") return summary;
  const series = await run.readScalarSeries(tag);
  const { last, minimum, maximum } = summarizeSeries(series);
  const scalars = {
    dtype: series.dtype,
    last: last?.value ?? NaN,
    minimum: minimum?.value ?? NaN,
    maximum: maximum?.value ?? NaN,
  };
  return { ...summary, scalars };
}
