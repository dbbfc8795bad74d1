import type { Address } from "./bindings.js";
import { U32, viewHeap } from "./heap.js";
import { copyBytes } from "./host.js";
import { checkResult } from "./transfer.js";

type ArrayType<T> = new (buffer: ArrayBuffer) => T;

/** Copies out the result of `createColumnsResult()`. `types` has the array type of each column. */
export function readColumns<const Columns extends readonly unknown[]>(
  address: Address,
  types: { readonly [Index in keyof Columns]: ArrayType<Columns[Index]> },
): Columns {
  const first = checkResult(address) >>> 2;
  return types.map((type, index) => {
    const slice = first + 2 * index;
    return new type(copyBytes(viewHeap(U32[slice], U32[slice + 1])).buffer);
  }) as unknown as Columns;
}
