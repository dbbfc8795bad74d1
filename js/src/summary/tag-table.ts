// Holds the state of a TagTable of src/summary/tag_table.h between calls.
import { SLOT_WORDS } from "../constants.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore } from "../wasm/full.js";
import { U32, viewHeap } from "../wasm/heap.js";
import { generation } from "../wasm/instance.js";
import { checkResult, copyBytesToWasm, readText } from "../wasm/transfer.js";

let tableCount = 0;
/** The table of which the instance of that generation has a copy. */
let cachedTableId = -1;
let cachedGeneration = 0;

export class TagTable {
  /** The names of tags and plugins, by the indices that C++ returns. */
  readonly names = [""];
  readonly #id = tableCount++;
  #journal = new Uint8Array(0);
  #journalSize = 0;

  /** Makes this the table that the bindings use. For use inside `runFullCall`. */
  restore(): void {
    if (cachedTableId === this.#id && cachedGeneration === generation) return;
    const journal = this.#journal.subarray(0, this.#journalSize);
    getFullCore().restoreTagTable(copyBytesToWasm(journal), journal.length);
    cachedTableId = this.#id;
    cachedGeneration = generation;
  }

  /** Saves the first two columns of a binding's result, and returns the address of the third. */
  saveChanges(result: Address): Address {
    const journalSlot = checkResult(result) >>> 2;
    const namesSlot = journalSlot + SLOT_WORDS;
    if (U32[journalSlot + 1] > 0) {
      this.#appendJournal(viewHeap(U32[journalSlot], U32[journalSlot + 1]));
      const end = (U32[namesSlot] + U32[namesSlot + 1]) >>> 2;
      for (let slot = U32[namesSlot] >>> 2; slot < end; slot += SLOT_WORDS) {
        this.names.push(readText(U32[slot], U32[slot + 1]));
      }
    }
    return 4 * (namesSlot + SLOT_WORDS);
  }

  #appendJournal(bytes: Uint8Array): void {
    const size = this.#journalSize + bytes.length;
    if (size > this.#journal.length) {
      const previous = this.#journal;
      this.#journal = new Uint8Array(2 * size);
      this.#journal.set(previous);
    }
    this.#journal.set(bytes, this.#journalSize);
    this.#journalSize = size;
  }
}
