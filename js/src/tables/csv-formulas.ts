// The reversible protection against formulas, of src/interchange/csv_cell.h.
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyTextToWasm, readTextResult } from "../wasm/transfer.js";

/** Matches all text that can need an apostrophe, and little else. */
const LEADING_OPERATOR = /(?:^|[;\r\n])(?:[^\S\r\n]|['"\0])*[=+\-@\uff1d\uff0b\uff0d\uff20]/;

export function escapeFormulas(text: string): string {
  if (!LEADING_OPERATOR.test(text)) return text;
  return runFullCall(undefined, () =>
    readTextResult(getFullCore().escapeCsvFormulas(...copyTextToWasm(text))),
  );
}

export function unescapeFormulas(cell: string): string {
  if (!cell.includes("'") || !LEADING_OPERATOR.test(cell)) return cell;
  return runFullCall(undefined, () =>
    readTextResult(getFullCore().unescapeCsvFormulas(...copyTextToWasm(cell))),
  );
}
