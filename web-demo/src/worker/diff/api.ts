import {
  type ComparedTensors,
  type DatasetStatistics,
  diffLogDirectories,
  type LogDirectory,
  type TensorEntry,
} from "tensorproto";
import { createProgressTracker, type OnProgress, type ProgressTracker } from "../progress.ts";
import type { RowRange, TableOrder } from "../row-table.ts";
import type { SourceContext } from "../source-api.ts";
import type { Slice } from "../tensor/slice.ts";
import {
  DifferenceList,
  diffOperands,
  isGraphOnly,
  listUncomparedFiles,
  type Tolerances,
} from "./differences.ts";
import {
  listMethods,
  listOperandSplits,
  type Method,
  openOperandDataset,
  openOperandLogs,
  openOperands,
  type Operand,
  type Pair,
  runWithSourceName,
} from "./operands.ts";
import { listFeatureDifferences } from "./statistics.ts";
import { ComparedValues, type ElementOrder, type ValuesSummary } from "./values.ts";

export interface ComparisonPlan {
  readonly methods: Method[];
  /** The splits that each side offers. */
  readonly splits: Pair<string[]>;
  /** Whether both sides are one tensor, so that `compareValues` needs no list of differences. */
  readonly isTensorPair: boolean;
  readonly isGraphOnly: boolean;
  readonly missingFiles: string[];
}

export type Splits = Pair<string | undefined>;

export interface DiffRequest {
  readonly method: Method;
  readonly splits: Splits;
  readonly tolerances: Tolerances;
}

export interface DiffSummary {
  readonly valuesCount: number;
  readonly fieldCount: number;
  readonly hasVariableNames: boolean;
  /** Whether the comparison stopped before the end. */
  readonly hasMore: boolean;
  /** The number of ranges of the log files that could not be read. */
  readonly corruptionCount: number;
}

/**
 * The page's remote interface to a comparison. The methods with `onProgress` do the work, and the
 * others read the result of the latest such call.
 */
export class ComparisonApi {
  readonly #context: SourceContext;
  readonly #statistics = new Map<string, DatasetStatistics>();
  #operands: Pair<Operand> | undefined;
  #tensorPair: Pair<TensorEntry> | undefined;
  #logs: Pair<LogDirectory> | undefined;
  #list: { key: string; list: DifferenceList } | undefined;
  #tensors: { key: string; tensors: ComparedTensors } | undefined;
  #values: { key: string; values: ComparedValues } | undefined;

  constructor(context: SourceContext) {
    this.#context = context;
  }

  async planComparison(onProgress: OnProgress): Promise<ComparisonPlan> {
    const operands = (this.#operands ??= await openOperands(
      this.#context,
      createProgressTracker(onProgress),
    ));
    this.#tensorPair ??= await findTensorPair(operands);
    return {
      methods: listMethods(operands),
      splits: [await listOperandSplits(operands[0]), await listOperandSplits(operands[1])],
      isTensorPair: this.#tensorPair !== undefined,
      isGraphOnly: isGraphOnly(operands),
      missingFiles: listUncomparedFiles(operands),
    };
  }

  async findDifferences(request: DiffRequest, onProgress: OnProgress): Promise<DiffSummary> {
    const key = JSON.stringify(request);
    if (this.#list?.key !== key) {
      const tracker = createProgressTracker(onProgress);
      const list = await DifferenceList.collect(await this.#diff(request, tracker), tracker);
      await requireCurrent(onProgress);
      this.#list = { key, list };
    }
    const { values, fieldCount, hasVariableNames, hasMore } = this.#list.list;
    const logs = request.method === "Series" ? (this.#logs ?? []) : [];
    const corruptionCount = logs.flatMap(({ corruptions }) => corruptions).length;
    return { valuesCount: values.size, fieldCount, hasVariableNames, hasMore, corruptionCount };
  }

  getValueRows(order: TableOrder, range: RowRange) {
    return requireResult(this.#list).list.valueRows.getPage(order, range);
  }

  getFieldRows(filter: string, range: RowRange) {
    return requireResult(this.#list).list.fieldRows.getPage({ filter, sort: undefined }, range);
  }

  /** Resolves to `undefined` if the tensors at `path` are not among the differences. */
  async compareValues(
    request: DiffRequest,
    path: string,
    onProgress: OnProgress,
  ): Promise<ValuesSummary | undefined> {
    const key = JSON.stringify([request, path]);
    if (this.#values?.key !== key) {
      this.#values = undefined;
      const tensors = await this.#readTensors(request, path, onProgress);
      if (!tensors) return undefined;
      await requireCurrent(onProgress);
      const tracker = createProgressTracker(onProgress);
      this.#values = { key, values: new ComparedValues(tensors, request.tolerances, tracker) };
    }
    return this.#values.values.summarize();
  }

  getElementRows(order: ElementOrder, range: RowRange) {
    return requireResult(this.#values).values.getRows(order, range);
  }

  getElement(index: number) {
    return requireResult(this.#values).values.getElement(index);
  }

  rasterizeErrors(slice: Slice, isLogarithmic: boolean) {
    return requireResult(this.#values).values.rasterizeErrors(slice, isLogarithmic);
  }

  async computeStatistics(splits: Splits, onProgress: OnProgress): Promise<void> {
    for (const [side, operand] of requireResult(this.#operands).entries()) {
      const key = `${side} ${splits[side] ?? ""}`;
      if (this.#statistics.has(key)) continue;
      const { taskOptions } = createProgressTracker((fraction = 0) =>
        onProgress((side + fraction) / 2),
      );
      const dataset = await openOperandDataset(operand, splits[side]);
      const compute = () => dataset.computeStatistics(taskOptions);
      this.#statistics.set(key, await runWithSourceName(operand.source, compute));
    }
  }

  getFeatureRows(splits: Splits, threshold: number | undefined, range: RowRange) {
    const [a, b] = splits.map((split, side) =>
      requireResult(this.#statistics.get(`${side} ${split ?? ""}`)),
    );
    return listFeatureDifferences([a, b], threshold, range);
  }

  async #diff({ method, splits, tolerances }: DiffRequest, tracker: ProgressTracker) {
    const operands = requireResult(this.#operands);
    const [a, b] = operands;
    const options = { ...tolerances, ...tracker.taskOptions };
    if (method === "Series") {
      this.#logs ??= [await openOperandLogs(a, tracker), await openOperandLogs(b, tracker)];
      return diffLogDirectories(...this.#logs, options);
    }
    const first = a.file ?? (await openOperandDataset(a, splits[0]));
    const second = b.file ?? (await openOperandDataset(b, splits[1]));
    const { ignoreUnknown } = this.#context.options;
    return diffOperands(operands, [first, second], { ...options, ignoreUnknown });
  }

  /** Only one pair of tensors is in memory at a time. Another tolerance does not read it again. */
  async #readTensors(request: DiffRequest, path: string, onProgress: OnProgress) {
    const key = JSON.stringify([request.method, request.splits, path]);
    if (this.#tensors?.key === key) return this.#tensors.tensors;
    this.#tensors = undefined;
    const { taskOptions } = createProgressTracker(onProgress);
    let tensors: ComparedTensors | undefined;
    if (this.#tensorPair) {
      const [operands, entries] = [requireResult(this.#operands), this.#tensorPair];
      const readSide = (side: number) =>
        runWithSourceName(operands[side].source, () =>
          entries[side].read({ ...taskOptions, copy: false }),
        );
      tensors = { a: await readSide(0), b: await readSide(1) };
    } else {
      await this.findDifferences(request, onProgress);
      tensors = await this.#list?.list.values.get(path)?.readTensors?.(taskOptions);
    }
    this.#tensors = tensors && { key, tensors };
    return tensors;
  }
}

function requireResult<T>(result: T | undefined): T {
  if (result === undefined) throw new Error("the comparison has not finished");
  return result;
}

/** A call that the page has replaced must not overwrite the result of the newer one. */
async function requireCurrent(onProgress: OnProgress): Promise<void> {
  if (!(await onProgress(undefined))) throw new Error("the comparison was canceled");
}

/** Returns the entries of two TensorProto or .npy files of numbers, if their shapes are equal. */
async function findTensorPair(operands: Pair<Operand>): Promise<Pair<TensorEntry> | undefined> {
  const entries: TensorEntry[] = [];
  for (const { file } of operands) {
    if (file?.kind !== "message" || file.type !== "tensorflow.TensorProto") return undefined;
    entries.push((await Array.fromAsync(file.tensors()))[0]);
  }
  const [a, b] = entries;
  const isNumber = ({ dtype }: TensorEntry) =>
    dtype !== undefined && !["string", "resource", "variant"].includes(dtype);
  const haveElements = entries.every(isNumber) || entries.every(({ dtype }) => dtype === "string");
  return haveElements && a.shape.join() === b.shape.join() ? [a, b] : undefined;
}
