// Opens the two sides of a comparison as files, datasets or log directories.
import {
  type Dataset,
  listSplits,
  type LogDirectory,
  openDataset,
  type OpenedFile,
  openLogDirectory,
  TensorProtoError,
} from "tensorproto";
import { splitRoot } from "../logs/open-logs.ts";
import { openRequest } from "../open-source.ts";
import type { ProgressTracker } from "../progress.ts";
import type { SourceContext } from "../source-api.ts";
import type { Source } from "../source.ts";

export type Pair<T> = readonly [T, T];

export interface Operand {
  readonly source: Source;
  /** A log directory or a dataset has none. */
  readonly file: OpenedFile | undefined;
}

/** What is compared. Two operands may allow several methods. */
export type Method = "Contents" | "Series" | "Records" | "Statistics";

/** The page's heading names only the first source, so an error must name its own. */
export async function runWithSourceName<T>(source: Source, operation: () => Promise<T>) {
  try {
    return await operation();
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    const path = source.isDirectory && error.file ? `${source.name}: ${error.file}` : source.name;
    throw Object.assign(error, { file: error.file?.startsWith(source.name) ? error.file : path });
  }
}

export async function openOperands(
  { source, other, file, options }: SourceContext,
  tracker: ProgressTracker,
): Promise<Pair<Operand>> {
  if (!other) throw new Error("expected a second source to compare with, got none");
  const first = { source, file };
  if (other.kind !== "file") return [first, { source: other, file: undefined }];
  const openAs = async (type: string | undefined) =>
    (await openRequest({ source: other, options: { ...options, type } }, tracker)).file;
  // Detection fails for an empty or very small message, which is valid as the first file's type.
  const otherFile = await runWithSourceName(other, () =>
    openAs(options.type).catch(() => openAs(file?.type)),
  );
  return [first, { source: other, file: otherFile }];
}

function isLog({ source, file }: Operand): boolean {
  const hasEvents = file?.kind === "records" && file.type === "tensorflow.Event";
  return source.kind === "logDirectory" || hasEvents;
}

function hasRecords({ source, file }: Operand): boolean {
  return source.kind === "dataset" || file?.kind === "records";
}

function mayHaveFeatures({ file }: Operand): boolean {
  return !file || /^tensorflow\.(Sequence)?Example$/.test(file.type ?? "");
}

function describeOperand(operand: Operand): string {
  const { source, file } = operand;
  if (isLog(operand)) return "a training log";
  if (!file) return source.kind === "dataset" ? "a dataset" : "a directory";
  const descriptions = {
    message: `a ${file.type ?? "message"}`,
    savedModel: "a SavedModel",
    checkpoint: "a checkpoint",
    weights: "a file of weights",
    records: `a file of ${file.type ?? "untyped"} records`,
  };
  return descriptions[file.kind];
}

export function createIncomparableError(operands: Pair<Operand>): Error {
  const [a, b] = operands.map((each) => `${each.source.name} is ${describeOperand(each)}`);
  return new Error(
    `These cannot be compared: ${a}, and ${b}. Comparable pairs are messages of one type, ` +
      "tensors, files with weights, records or datasets of one type, and training logs.",
  );
}

/** The first method is the default. */
export function listMethods(operands: Pair<Operand>): Method[] {
  const areFiles = operands.every(({ file }) => file);
  if (operands.every(isLog)) return areFiles ? ["Series", "Records"] : ["Series"];
  if (operands.every(hasRecords) && !operands.some(isLog)) {
    if (!operands.every(mayHaveFeatures)) return ["Records"];
    return areFiles ? ["Records", "Statistics"] : ["Statistics", "Records"];
  }
  if (!areFiles) throw createIncomparableError(operands);
  return ["Contents"];
}

/** Returns no names unless there is a choice. A training split is first. */
export async function listOperandSplits({ source }: Operand): Promise<string[]> {
  const names = source.kind === "dataset" ? await listSplits(source.files) : [];
  const isTraining = (name: string) => Number(/^train/i.test(name));
  return names.length > 1 ? names.sort((a, b) => isTraining(b) - isTraining(a)) : [];
}

export function openOperandDataset({ source }: Operand, split?: string): Promise<Dataset> {
  return runWithSourceName(source, () => openDataset(source.files, { split }));
}

export function openOperandLogs(
  { source }: Operand,
  { taskOptions }: ProgressTracker,
): Promise<LogDirectory> {
  const files = source.kind === "file" ? source.files[0].file : splitRoot(source).files;
  return runWithSourceName(source, () => openLogDirectory(files, taskOptions));
}
