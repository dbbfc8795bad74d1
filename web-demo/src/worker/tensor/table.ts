import type { TensorEntry, TensorKind } from "tensorproto";
import { type RowPage, type RowRange, RowTable, type TableOrder } from "../row-table.ts";
import { type DisplayNames, getDisplayNames, joinNames, removeKeySuffix } from "./names.ts";

export interface TensorRow extends DisplayNames, Pick<TensorEntry, "kind" | "dtype" | "shape"> {
  /** The tensor's index in the file's list. */
  readonly index: number;
  readonly count: number;
  /** They are absent until they have been counted, and for a dtype that cannot hold a NaN. */
  nonFinite?: { readonly nanCount: number; readonly infinityCount: number } | "unreadable";
}

export interface TensorOrder extends TableOrder {
  readonly kind: TensorKind | undefined;
}

export interface TensorPage extends RowPage<TensorRow> {
  /** The total element count of the rows that match. */
  readonly elementCount: number;
}

export function countElements(shape: readonly number[]): number {
  return shape.includes(0) ? 0 : shape.reduce((product, size) => product * size, 1);
}

/** An unreadable tensor sorts before any count, since it needs attention too. */
function getCountKey({ nonFinite }: TensorRow, name: "nanCount" | "infinityCount"): number {
  return nonFinite === "unreadable" ? Infinity : (nonFinite?.[name] ?? -1);
}

const SORT_KEYS: Record<string, (row: TensorRow) => number | string> = {
  name: ({ name }) => name,
  kind: ({ kind }) => kind,
  dtype: ({ dtype }) => dtype ?? "",
  shape: ({ shape }) => `${shape.length} ${shape.join()}`,
  count: ({ count }) => count,
  nanCount: (row) => getCountKey(row, "nanCount"),
  infinityCount: (row) => getCountKey(row, "infinityCount"),
};

/** A file's tensors, filtered and sorted. */
export class TensorTable {
  readonly rows: TensorRow[];
  readonly #tablesByKind = new Map<TensorKind | undefined, RowTable<TensorRow>>();

  constructor(entries: readonly TensorEntry[]) {
    this.rows = entries.map(({ name, variableName, kind, dtype, shape }, index) => {
      const count = countElements(shape);
      return { ...getDisplayNames(name, variableName), index, kind, dtype, shape, count };
    });
  }

  getPage({ kind, filter, sort }: TensorOrder, range: RowRange): TensorPage {
    const table =
      this.#tablesByKind.get(kind) ??
      new RowTable(
        this.rows.filter((row) => kind === undefined || row.kind === kind),
        { getName: joinNames, sortKeys: SORT_KEYS },
      );
    this.#tablesByKind.set(kind, table);
    const order = { filter: removeKeySuffix(filter), sort };
    const elementCount = table.selectRows(order).reduce((sum, { count }) => sum + count, 0);
    return { ...table.getPage(order, range), elementCount };
  }

  /** Call it after a change of `rows`. */
  clearOrder(): void {
    this.#tablesByKind.clear();
  }
}
