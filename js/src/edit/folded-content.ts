// The bytes of a document. Most of a large text is kept in folds, which C++ does not have to read:
// see src/edit/folds.h.
import {
  ENCODING_TEXT,
  FOLD_ELEMENT_COUNT,
  FOLD_IS_REQUIRED,
  FOLD_OFFSET,
  FOLD_WORDS,
} from "../constants.js";
import { allocateOrThrow } from "../base/errors.js";
import type { Address } from "../wasm/bindings.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore } from "../wasm/full.js";
import { refreshViews, U32 } from "../wasm/heap.js";
import { setInputBuffer } from "../wasm/host.js";
import { allocate, copyBytesToWasm, takeError } from "../wasm/transfer.js";

interface Fold {
  /** The position in the visible bytes from which `bytes` were cut. */
  offset: number;
  readonly bytes: Uint8Array;
  /** A 32-bit hash for each element. */
  readonly keyHashes: Uint8Array;
}

/** The growth of the visible bytes after which they are folded again. */
const REFOLD_BYTES = 0x1_0000;

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const size = chunks.reduce((sum, { length }) => sum + length, 0);
  const result = allocateOrThrow(() => new Uint8Array(size));
  let offset = 0;
  for (const chunk of chunks) {
    result.set(chunk, offset);
    offset += chunk.length;
  }
  return result;
}

export class FoldedContent {
  readonly #encoding: number;
  #visible: Uint8Array;
  #folds: Fold[] = [];
  /** The concatenation of the folds' hashes. */
  #keyHashes: Uint8Array | undefined;
  #maxVisibleSize = REFOLD_BYTES;
  /** The address of the folds in the current call. */
  #table = 0;

  constructor(encoding: number, bytes: Uint8Array) {
    this.#encoding = encoding;
    this.#visible = bytes;
  }

  /** Returns the complete content as chunks, which the caller must not modify. */
  listChunks(): Uint8Array[] {
    return this.#interleave(this.#folds);
  }

  getBytes(): Uint8Array {
    return this.#folds.length === 0 ? this.#visible : concatBytes(this.listChunks());
  }

  /**
   * Returns the result of a binding that takes the address of a C++ `Document`, after restoring
   * the folds that it requires. Call it inside `runFullCall`.
   */
  call(type: Address, binding: (document: Address) => Address): Address {
    if (this.#encoding === ENCODING_TEXT && this.#visible.length > this.#maxVisibleSize)
      this.#fold();
    for (;;) {
      const result = binding(this.#createDocument(type));
      refreshViews();
      if (result !== 0) return result;
      const required = this.#folds.filter(
        (_, index) => U32[this.#table + index * FOLD_WORDS + FOLD_IS_REQUIRED] !== 0,
      );
      if (required.length === 0) throw takeError();
      this.#unfold(required);
    }
  }

  /** Takes the result of the last `call`, which was an edit. */
  update(visible: Uint8Array): void {
    this.#visible = visible;
    this.#folds.forEach((fold, index) => {
      fold.offset = U32[this.#table + index * FOLD_WORDS + FOLD_OFFSET];
    });
  }

  #createDocument(type: Address): Address {
    const folds = this.#folds;
    const content = copyBytesToWasm(this.#visible);
    const table = (this.#table = allocate(4 * FOLD_WORDS * folds.length) >>> 2);
    for (let index = 0; index < folds.length; index++) {
      const word = table + index * FOLD_WORDS;
      U32[word + FOLD_OFFSET] = folds[index].offset;
      U32[word + FOLD_ELEMENT_COUNT] = folds[index].keyHashes.length >>> 2;
      U32[word + FOLD_IS_REQUIRED] = 0;
    }
    if (folds.length > 0) {
      setInputBuffer((this.#keyHashes ??= concatBytes(folds.map((fold) => fold.keyHashes))));
    }
    const size = this.#visible.length;
    return getFullCore().createDocument(
      this.#encoding,
      type,
      content,
      size,
      table * 4,
      folds.length,
    );
  }

  /** Returns the visible bytes with the bytes of `folds` between them. */
  #interleave(folds: readonly Fold[]): Uint8Array[] {
    const chunks = [];
    let position = 0;
    for (const { offset, bytes } of folds) {
      if (offset > position) chunks.push(this.#visible.subarray(position, offset));
      chunks.push(bytes);
      position = offset;
    }
    chunks.push(this.#visible.subarray(position));
    return chunks;
  }

  #unfold(required: readonly Fold[]): void {
    this.#visible = concatBytes(this.#interleave(required));
    let [nextIndex, shift] = [0, 0];
    this.#folds = this.#folds.filter((fold) => {
      const isRequired = fold === required[nextIndex];
      if (isRequired) [nextIndex, shift] = [nextIndex + 1, shift + fold.bytes.length];
      else fold.offset += shift;
      return !isRequired;
    });
    this.#keyHashes = undefined;
  }

  #fold(): void {
    const plan = getFullCore().planFolds(this.#createDocument(0));
    const [ranges, keyHashes] = readColumns(plan, [Uint32Array, Uint8Array]);
    const folds: Fold[] = [];
    const kept: Uint8Array[] = [];
    let [oldIndex, position, removedSize, hashOffset] = [0, 0, 0, 0];
    const keepOldFolds = (maxOffset: number) => {
      for (
        ;
        oldIndex < this.#folds.length && this.#folds[oldIndex].offset <= maxOffset;
        oldIndex++
      ) {
        folds.push({
          ...this.#folds[oldIndex],
          offset: this.#folds[oldIndex].offset - removedSize,
        });
      }
    };
    for (let index = 0; index < ranges.length; index += 3) {
      const [start, end, elementCount] = ranges.subarray(index, index + 3);
      keepOldFolds(start);
      kept.push(this.#visible.subarray(position, start));
      // These are copies, since a view would retain all of its buffer.
      folds.push({
        offset: start - removedSize,
        bytes: this.#visible.slice(start, end),
        keyHashes: keyHashes.slice(hashOffset, (hashOffset += 4 * elementCount)),
      });
      removedSize += end - start;
      position = end;
    }
    keepOldFolds(Infinity);
    this.#visible = concatBytes([...kept, this.#visible.subarray(position)]);
    this.#folds = folds;
    this.#keyHashes = undefined;
    this.#maxVisibleSize = 2 * this.#visible.length + REFOLD_BYTES;
  }
}
