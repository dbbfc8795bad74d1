// Text as CSV cells. src/interchange/csv_cell.cc has the rules for quotes and formulas.
import { formatValue, TensorProtoError } from "../base/errors.js";
import { viewArrayBytes } from "../tensor/normalize.js";
import { StringList } from "../tensor/string-list.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { refreshViews } from "../wasm/heap.js";
import { takeOutput } from "../wasm/host.js";
import { copyBytesToWasm, copyTextToWasm, readTextResult } from "../wasm/transfer.js";
import { type Chunk, CHUNK_CHARACTERS } from "./chunks.js";

/** Matches common names, such as tags, which need no call to C++. */
const PLAIN_CELL = /^\w[\w./-]*$/;

export function formatTextCell(text: string, column: number): string {
  if (PLAIN_CELL.test(text)) return text;
  if (!text.isWellFormed()) {
    const reason = `CSV cannot hold ${formatValue(text)}, which has an unpaired surrogate`;
    throw new TensorProtoError("INVALID_UTF8", reason);
  }
  return runFullCall(undefined, () =>
    readTextResult(getFullCore().printCsvCell(...copyTextToWasm(text), column === 0)),
  );
}

/** Throws if an element is not UTF-8, before `encodeStringRows` has produced any output. */
export function checkUtf8(strings: StringList): void {
  for (const [start, batch] of splitStrings(strings)) {
    const index = runWithStrings(batch, (...list) => getFullCore().findInvalidUtf8(...list));
    if (index === batch.length) continue;
    const reason = "CSV cannot hold a string that is not UTF-8; .npy keeps its bytes";
    throw new TensorProtoError("INVALID_UTF8", reason, { path: `data[${start + index}]` });
  }
}

export function* encodeStringRows(strings: StringList, columnCount: number): Generator<Chunk> {
  for (const [start, batch] of splitStrings(strings)) {
    yield runWithStrings(batch, (...list) => {
      getFullCore().writeCsvCells(...list, start % columnCount, columnCount);
      refreshViews();
      return takeOutput() as Chunk;
    });
  }
}

/** Splits `strings` into batches of about one chunk each, with the index of each first element. */
function* splitStrings({ bytes, offsets, length }: StringList): Generator<[number, StringList]> {
  for (let start = 0, end = 0; start < length; start = end) {
    do end++;
    while (end < length && offsets[end] - offsets[start] + end - start < CHUNK_CHARACTERS);
    yield [start, new StringList(bytes, offsets.subarray(start, end + 1))];
  }
}

function runWithStrings<T>(
  { bytes, offsets, length }: StringList,
  operation: (bytes: Address, offsets: Address, count: number) => T,
): T {
  return runFullCall(undefined, () =>
    operation(
      copyBytesToWasm(bytes.subarray(offsets[0], offsets[length])),
      copyBytesToWasm(viewArrayBytes(offsets)),
      length,
    ),
  );
}
