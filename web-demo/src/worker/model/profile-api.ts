import { escapeText, type OpTiming, safeFileNames, summarizeOps, toChromeTrace } from "tensorproto";
import type { Export } from "../exports.ts";
import { type OpenedSource, requireMessage } from "../open-source.ts";
import { type RowPage, type RowRange, RowTable, type TableOrder } from "../row-table.ts";

const MAX_NAME_LENGTH = 1000;

/** The page's remote interface to a RunMetadata, a StepStats or an XSpace. */
export class ProfileApi {
  readonly #opened: OpenedSource;
  #table: RowTable<OpTiming> | undefined;

  constructor(opened: OpenedSource) {
    this.#opened = opened;
  }

  getRows(order: TableOrder, range: RowRange): RowPage<OpTiming> {
    this.#table ??= new RowTable(summarizeOps(requireMessage(this.#opened.file).message), {
      getName: ({ name, op = "", device }) => `${name} ${op} ${device}`,
      sortKeys: {
        name: ({ name }) => name,
        op: ({ op = "" }) => op,
        device: ({ device }) => device,
        count: ({ count }) => count,
        totalMicros: ({ totalMicros }) => totalMicros,
        maxMicros: ({ maxMicros }) => maxMicros,
      },
    });
    const page = this.#table.getPage(order, range);
    const rows = page.rows.map((row) => {
      const [name, op, device] = [row.name, row.op ?? "", row.device].map((text) =>
        escapeText(text, { maxLength: MAX_NAME_LENGTH }),
      );
      return { ...row, name, op, device };
    });
    return { ...page, rows };
  }

  exportTrace(): Export {
    const { file, source } = this.#opened;
    const [name] = safeFileNames([source.name.replace(/.*\/|\.[^.]*$/g, "")], ".trace.json");
    const trace = toChromeTrace(requireMessage(file).message);
    return { file: new File([trace], name), omissions: [], renames: [] };
  }
}
