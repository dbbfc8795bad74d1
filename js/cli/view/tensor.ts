import {
  escapeText,
  formatElement,
  formatNumber,
  type Tensor,
  type TensorEntry,
  tensorStatistics,
} from "tensorproto";
import { showProgress } from "../io/stderr.js";
import { getLineWidth } from "../io/stdout.js";
import { getElementCount, formatGrid, isTruncated } from "./grid.js";
import { formatColumns, formatCount } from "./text.js";

const MAX_STRING_LENGTH = 80;

/** Formats a shape. An unknown size is `?`, and so is a shape of unknown rank. */
export function formatShape(shape: readonly number[] | undefined): string {
  return shape ? `[${shape.map((size) => (size < 0 ? "?" : size)).join(", ")}]` : "?";
}

export function toEntryJson(entry: TensorEntry): object {
  const { name, variableName, kind, dtype, shape, path } = entry;
  return { name, variableName, kind, dtype: dtype ?? null, shape, path };
}

export function formatEntryTable(entries: readonly TensorEntry[]): string[] {
  return formatColumns(
    entries.map(({ name, variableName = "", kind, dtype = "?", shape }) => [
      escapeText(name),
      dtype,
      formatShape(shape),
      kind === "objectGraph" ? "(object graph)" : escapeText(variableName),
    ]),
  );
}

/** Returns a summary such as "3 variables, 1,024 values". */
export function formatEntryTotals(entries: readonly TensorEntry[], noun: string): string {
  const values = entries.reduce((sum, { shape }) => sum + Math.max(getElementCount(shape), 0), 0);
  return `${formatCount(entries.length, noun)}, ${formatCount(values, "value")}`;
}

export function readEntry(entry: TensorEntry): Promise<Tensor> {
  return entry.read({ onProgress: showProgress });
}

export async function* formatEntryValues(
  entries: TensorEntry[],
  all: boolean,
): AsyncGenerator<string> {
  for (const [index, entry] of entries.entries()) {
    if (index > 0) yield "";
    const { name, variableName } = entry;
    yield* formatTensor(
      await readEntry(entry),
      all,
      variableName ? `${name} (${variableName})` : name,
    );
  }
}

/** Yields the dtype and shape, the range of the values, and the values. */
export function* formatTensor(tensor: Tensor, all: boolean, name?: string): Generator<string> {
  const { dtype, shape } = tensor;
  const count = getElementCount(shape);
  const label = name === undefined ? "" : `${escapeText(name)}: `;
  yield `${label}${dtype} ${formatShape(shape)}${count > 1 ? `, ${formatCount(count, "value")}` : ""}`;
  if (count > 1) yield* formatRange(tensor);
  const options = { maxLength: all ? Infinity : MAX_STRING_LENGTH };
  const formatCell = (index: number): string => {
    const text = formatElement(tensor, index, options);
    return dtype === "string" ? quoteEscaped(text) : text;
  };
  yield* formatGrid(shape, formatCell, {
    all,
    width: getLineWidth(),
    isAligned: dtype !== "string",
  });
  if (!all && isTruncated(shape)) yield "(--all shows every value)";
}

/** Quotes a result of `escapeText`. */
export function quoteEscaped(escaped: string): string {
  return `"${escaped.replaceAll('"', '\\"')}"`;
}

export function computeStatistics(tensor: Tensor) {
  const { dtype } = tensor;
  if (dtype === "string" || dtype === "resource" || dtype === "variant") return undefined;
  const { minimum, maximum, mean, ...counts } = tensorStatistics(tensor, { bins: 1 });
  const infinityCount = counts.positiveInfinityCount + counts.negativeInfinityCount;
  const { zeroCount, nanCount } = counts;
  return { dtype, minimum, maximum, mean, zeroCount, nanCount, infinityCount };
}

function formatRange(tensor: Tensor): string[] {
  const statistics = computeStatistics(tensor);
  if (!statistics || tensor.dtype === "bool") return [];
  const { dtype, minimum, maximum, mean, nanCount, infinityCount } = statistics;
  const parts = [
    minimum !== undefined && `min ${formatNumber(minimum, dtype)}`,
    maximum !== undefined && `max ${formatNumber(maximum, dtype)}`,
    mean !== undefined && `mean ${formatNumber(Number(mean.toPrecision(6)), "float64")}`,
    nanCount > 0 && formatCount(nanCount, "NaN"),
    infinityCount > 0 && formatCount(infinityCount, "infinite value"),
  ];
  return [parts.filter(Boolean).join(", ") + (dtype.startsWith("complex") ? " (magnitudes)" : "")];
}
