// Collects the differences between two operands, and presents them as rows.
import {
  diff,
  type Difference,
  type DifferenceNames,
  diffFiles,
  type DiffOptions,
  escapeText,
  type OpenedFile,
  TensorProtoError,
  type ValuesDifference,
} from "tensorproto";
import { requireMessage } from "../open-source.ts";
import type { ProgressTracker } from "../progress.ts";
import { RowTable } from "../row-table.ts";
import { type DisplayNames, getDisplayNames, joinNames } from "../tensor/names.ts";
import { createIncomparableError, type Operand, type Pair } from "./operands.ts";

export type Tolerances = Pick<DiffOptions, "absoluteTolerance" | "relativeTolerance">;

/** Two tensors, or two series of scalars, whose values differ. */
export interface ValuesRow
  extends DisplayNames, Pick<ValuesDifference, "path" | "count" | "total" | "maxError"> {}

export type Differences = AsyncIterable<Difference> | Iterable<Difference>;

/** Only fields and records count toward it, since their number has no bound. */
const MAX_DIFFERENCES = 5000;
const VARIABLE_PATH = /^variables\[(".*")\]$/s;

export class DifferenceList {
  /** The differences whose tensors can be opened, by path. */
  readonly values: ReadonlyMap<string, ValuesDifference>;
  readonly valueRows: RowTable<ValuesRow>;
  /** All other differences. */
  readonly fieldRows: RowTable<Difference>;
  readonly fieldCount: number;
  readonly hasVariableNames: boolean;

  private constructor(
    differences: Difference[],
    readonly hasMore: boolean,
  ) {
    const hasTensors = (each: Difference): each is ValuesDifference =>
      each.kind === "values" && each.readTensors !== undefined;
    const values = differences.filter(hasTensors);
    const fields = differences.filter((each) => !hasTensors(each)).map(escapeDifference);
    this.values = new Map(values.map((each) => [each.path, each]));
    const rows = values.map(createValuesRow);
    this.hasVariableNames = rows.some(({ storedName }) => storedName !== undefined);
    this.valueRows = new RowTable(rows, {
      getName: joinNames,
      sortKeys: {
        name: ({ name }) => name,
        count: ({ count }) => count,
        total: ({ total }) => total,
        maxError: ({ maxError }) => maxError ?? -1,
      },
    });
    this.fieldRows = new RowTable(fields, {
      getName: ({ path, variableName = "" }) => `${path} ${variableName}`,
      sortKeys: {},
    });
    this.fieldCount = fields.length;
  }

  static async collect(differences: Differences, tracker: ProgressTracker) {
    const collected: Difference[] = [];
    let boundedCount = 0;
    for await (const difference of differences) {
      if (!VARIABLE_PATH.test(difference.path) && ++boundedCount > MAX_DIFFERENCES) break;
      collected.push(difference);
      await tracker.checkCanceled();
    }
    return new DifferenceList(collected, boundedCount > MAX_DIFFERENCES);
  }
}

function escapeDifference(difference: Difference): Difference {
  const { variableName } = difference;
  return { ...difference, variableName: variableName && escapeText(variableName) };
}

function createValuesRow(difference: ValuesDifference & DifferenceNames): ValuesRow {
  const { path, count, total, maxError, variableName } = difference;
  const quotedKey = VARIABLE_PATH.exec(path)?.[1];
  const key = quotedKey === undefined ? path || "values" : (JSON.parse(quotedKey) as string);
  return { ...getDisplayNames(key, variableName), path, count, total, maxError };
}

/** Whether the files are SavedModels of which at least one was opened without its directory. */
export function isGraphOnly(operands: Pair<Operand>): boolean {
  return (
    operands.every(
      ({ file }) => file?.kind !== "records" && file?.type === "tensorflow.SavedModel",
    ) && operands.some(({ file }) => file?.kind === "message")
  );
}

/** Lists the files that a SavedModel lacks, and that therefore are not compared. */
export function listUncomparedFiles(operands: Pair<Operand>): string[] {
  const paths = operands.flatMap(({ file }) =>
    file?.kind === "savedModel" ? file.missingFiles : [],
  );
  return [...new Set(paths)];
}

export async function* diffOperands(
  operands: Pair<Operand>,
  [a, b]: Pair<Parameters<typeof diffFiles>[0]>,
  options: Parameters<typeof diffFiles>[2],
): AsyncGenerator<Difference> {
  try {
    if (isGraphOnly(operands)) {
      const [first, second] = [a, b].map((file) => requireMessage(file as OpenedFile));
      yield* diff(first.type, first.bytes, second.bytes, options);
    } else yield* diffFiles(a, b, options);
  } catch (error) {
    // An error of one file has its name, and one of the pair has the two types.
    const isOfPair =
      error instanceof TensorProtoError && error.code === "WRONG_TYPE" && error.file === undefined;
    throw isOfPair && error.record === undefined ? createIncomparableError(operands) : error;
  }
}
