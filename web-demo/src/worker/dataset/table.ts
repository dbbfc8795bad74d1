// A page of records as the cells of a table.
import { escapeText, type FeatureValues } from "tensorproto";
import { formatQuantity, formatSize } from "../../ui/format.ts";
import { createImageBlob } from "../bytes-preview.ts";
import type { ErrorData } from "../errors.ts";
import {
  compareNames,
  type DecodedRecord,
  type FeatureValue,
  formatValue,
  isBinary,
  iterateValues,
  type RecordFeature,
} from "./features.ts";

export interface Cell {
  readonly text: string;
  /** The feature's first value, if that is an encoded image. */
  readonly image?: Blob;
}

export interface TableRow {
  readonly index: number;
  /** The cell of a missing feature is `undefined`. */
  readonly cells: (Cell | undefined)[];
  readonly error: ErrorData | undefined;
}

export interface TableColumn {
  readonly name: string;
  /** `name` with escapes. */
  readonly label: string;
  readonly isNumber: boolean;
}

export interface ColumnQuery {
  /** Comma-separated parts of the names to show. */
  readonly search: string;
  readonly start: number;
  readonly size: number;
}

export interface Table {
  readonly rows: TableRow[];
  readonly columns: TableColumn[];
  readonly columnStart: number;
  /** The number of features that match the search. */
  readonly columnCount: number;
}

const MAX_LISTED_VALUES = 8;

/** Returns a test for the names that contain any comma-separated part of `search`. */
export function createNameTest(search: string): (name: string) => boolean {
  const parts = search.toLowerCase().split(",");
  const terms = parts.map((part) => part.trim()).filter((term) => term !== "");
  return (name) => terms.length === 0 || terms.some((term) => name.toLowerCase().includes(term));
}

function formatCellValue(value: FeatureValue): string {
  const isSummarized = value instanceof Uint8Array && isBinary(value);
  return isSummarized ? `<${formatSize(value.length)}>` : formatValue(value) || '""';
}

function formatList<T>(items: ArrayLike<T>, formatItem: (item: T) => string, noun: string) {
  const length = Math.min(items.length, MAX_LISTED_VALUES);
  const text = Array.from({ length }, (_, i) => formatItem(items[i])).join(", ");
  return items.length > length
    ? `${formatQuantity(items.length, noun)}: [${text}, …]`
    : `[${text}]`;
}

function formatValues(values: FeatureValues): string {
  return values.length === 1
    ? formatCellValue(values[0])
    : formatList<FeatureValue>(values, formatCellValue, "value");
}

export function formatFeature({ steps, isList }: RecordFeature): string {
  return isList ? formatList(steps, formatValues, "step") : formatValues(steps[0]);
}

function createCell(feature: RecordFeature): Cell {
  const first: unknown = iterateValues(feature).next().value;
  const image = first instanceof Uint8Array ? createImageBlob(first) : undefined;
  if (!image) return { text: formatFeature(feature) };
  const count = feature.steps.reduce((sum, { length }) => sum + length, 0);
  return { image, text: count > 1 ? formatQuantity(count, "image") : formatSize(image.size) };
}

function isNumberOrMissing(feature: RecordFeature | undefined): boolean {
  if (!feature) return true;
  return !feature.isList && feature.steps[0].length === 1 && !Array.isArray(feature.steps[0]);
}

/** The columns are `allNames` in name order, but with `leadingNames` first. */
export function createTable(
  records: readonly DecodedRecord[],
  allNames: ReadonlySet<string>,
  leadingNames: readonly string[],
  { search, start, size }: ColumnQuery,
): Table {
  const ordered = new Set([...leadingNames, ...[...allNames].sort(compareNames)]);
  const matches = [...ordered].filter((name) => allNames.has(name)).filter(createNameTest(search));
  const columnStart = start < matches.length ? start : 0;
  const names = matches.slice(columnStart, columnStart + size);
  return {
    rows: records.map(({ index, features, error }) => {
      const cells = names.map((name) => features.get(name)).map((one) => one && createCell(one));
      return { index, cells, error };
    }),
    columns: names.map((name) => ({
      name,
      label: escapeText(name) || '""',
      isNumber: records.every(({ features }) => isNumberOrMissing(features.get(name))),
    })),
    columnStart,
    columnCount: matches.length,
  };
}
