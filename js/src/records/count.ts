import { SLOT_WORDS } from "../constants.js";
import type { TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { U32 } from "../wasm/heap.js";
import { convertBatches } from "./iterate.js";
import type { Records } from "./types.js";

/** Runs a pass over `records`, and returns their count. It decodes them, but makes no objects. */
export async function countRecords(
  records: Records<unknown>,
  type: TypeModel | undefined,
): Promise<number> {
  const batches = (type && convertBatches(records, type, readListLength)) ?? records.batches();
  let count = 0;
  for await (const batch of batches) count += typeof batch === "number" ? batch : batch.length;
  return count;
}

/** The second word of a list is its size in bytes. */
function readListLength(list: Address): number {
  return U32[(list >>> 2) + 1] / (4 * SLOT_WORDS);
}
