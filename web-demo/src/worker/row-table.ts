// The rows of a table that is too long to send to the page.

export interface TableOrder {
  /** Words that a row's name must contain. */
  readonly filter: string;
  readonly sort: { readonly id: string; readonly desc: boolean } | undefined;
}

export interface RowRange {
  readonly start: number;
  readonly end: number;
}

export interface RowPage<Row> {
  readonly start: number;
  readonly rows: Row[];
  /** The number of rows that match the filter. */
  readonly matchCount: number;
}

type SortKey = number | string;

interface Accessors<Row> {
  readonly getName: (row: Row) => string;
  /** By column id. */
  readonly sortKeys: Readonly<Record<string, (row: Row) => SortKey>>;
}

const collator = new Intl.Collator("en", { numeric: true });

function compareSortKeys(a: SortKey, b: SortKey): number {
  return typeof a === "string" ? collator.compare(a, String(b)) : Math.sign(a - Number(b)) || 0;
}

/** Filters and sorts rows, and retains the result of the latest order. */
export class RowTable<Row> {
  readonly #rows: readonly Row[];
  readonly #accessors: Accessors<Row>;
  #latest: { key: string; rows: Row[] } | undefined;

  constructor(rows: readonly Row[], accessors: Accessors<Row>) {
    this.#rows = rows;
    this.#accessors = accessors;
  }

  selectRows({ filter, sort }: TableOrder): readonly Row[] {
    const key = JSON.stringify([filter, sort]);
    if (this.#latest?.key === key) return this.#latest.rows;
    const { getName, sortKeys } = this.#accessors;
    const words = filter.toLowerCase().split(/\s+/);
    const rows = this.#rows.filter((row) => {
      const name = getName(row).toLowerCase();
      return words.every((word) => name.includes(word));
    });
    if (sort) {
      const [getKey, sign] = [sortKeys[sort.id], sort.desc ? -1 : 1];
      rows.sort((a, b) => sign * compareSortKeys(getKey(a), getKey(b)));
    }
    this.#latest = { key, rows };
    return rows;
  }

  getPage(order: TableOrder, { start, end }: RowRange): RowPage<Row> {
    const rows = this.selectRows(order);
    return { start, rows: rows.slice(start, end), matchCount: rows.length };
  }
}
