// Reads neighboring small variables together, since one read of a file costs as much as 50 of them.
import { rejectOnAbort } from "../io/reject-on-abort.js";
import { readChunk, type StoredFile } from "../io/stored-file.js";
import { decodeTensor } from "../tensor/decode.js";
import { ARRAY_TYPES, DTYPE_TRAITS, type NumberDtype } from "../tensor/dtypes.js";
import { getDtypeNumber } from "../tensor/normalize.js";
import { viewNumbers } from "../tensor/read-chunks.js";
import type { BitsTensor, Tensor } from "../tensor/types.js";
import { extendCrc } from "./crc.js";
import { type Index, Variable } from "./read-index.js";
import type { Shard } from "./shards.js";

const PAGE_BYTES = 0x10_0000;
const MAX_VARIABLE_BYTES = 0x1_0000;
/** With fewer variables in a page, reading all of its bytes may cost more than it saves. */
const MIN_VARIABLES_PER_PAGE = 16;
/** Keys need not be in stored order, so several pages may be in use at a time. */
const MAX_LOADED_PAGES = 32;
/** A page that has been evicted this often is not loaded again. */
const MAX_LOADS_PER_PAGE = 4;

/** The range of the small variables that start in one aligned block of a shard. */
export interface Page {
  readonly file: StoredFile;
  start: number;
  end: number;
  variableCount: number;
  /** The number of reads since the page was loaded. */
  readCount: number;
  loadCount: number;
  bytes: Uint8Array | undefined;
  loading: Promise<Uint8Array> | undefined;
}

export class PageCache {
  readonly #pages: Map<number, Page>[];
  readonly #loadedPages = new Set<Page>();

  constructor(
    readonly indexFile: StoredFile,
    index: Index,
    shards: readonly Shard[],
  ) {
    this.#pages = shards.map(() => new Map<number, Page>());
    for (let i = 0; i < index.names.length; i++) {
      const { offset, size, firstShardIndex } = new Variable(index, i);
      const file = isSmall(size) ? shards[firstShardIndex].file : undefined;
      if (!file || offset + size > file.size) continue;
      const pages = this.#pages[firstShardIndex];
      const key = Math.floor(offset / PAGE_BYTES);
      let page = pages.get(key);
      if (!page) pages.set(key, (page = createPage(file, offset)));
      page.start = Math.min(page.start, offset);
      page.end = Math.max(page.end, offset + size);
      page.variableCount++;
    }
  }

  /** Returns `undefined` if `variable` should be read by itself. */
  findPage({ offset, size, firstShardIndex }: Variable): Page | undefined {
    if (!isSmall(size)) return undefined;
    const page = this.#pages[firstShardIndex].get(Math.floor(offset / PAGE_BYTES));
    if (!page || page.variableCount < MIN_VARIABLES_PER_PAGE) return undefined;
    const isAvailable = page.loading !== undefined || page.loadCount < MAX_LOADS_PER_PAGE;
    return isAvailable && offset + size <= page.end ? page : undefined;
  }

  /** `signal` cancels the load that this call starts, also for the calls that share it. */
  load(page: Page, signal: AbortSignal | undefined): Promise<Uint8Array> {
    return rejectOnAbort((page.loading ??= this.#readPage(page, signal)), signal);
  }

  /**
   * Returns the tensor of `variable`, from the bytes of its page. If they are invalid, the result is
   * `undefined`, and the ordinary read reports the cause.
   */
  takeVariable(page: Page, bytes: Uint8Array, variable: Variable, keepsBits: boolean) {
    if (++page.readCount >= page.variableCount) this.#evictPage(page);
    const start = variable.offset - page.start;
    const stored = bytes.slice(start, start + variable.size);
    if (extendCrc(0, stored) !== variable.crc) return undefined;
    return decodeStored(variable, stored, keepsBits);
  }

  async #readPage(page: Page, signal: AbortSignal | undefined): Promise<Uint8Array> {
    page.loadCount++;
    page.readCount = 0;
    try {
      await this.indexFile.checkUnchanged?.();
      page.bytes = await readChunk(page.file, page.start, page.end - page.start, undefined, signal);
    } catch (error) {
      this.#evictPage(page);
      throw error;
    }
    const { bytes } = page;
    if (this.#loadedPages.add(page).size > MAX_LOADED_PAGES) {
      const [oldest] = this.#loadedPages;
      this.#evictPage(oldest);
    }
    return bytes;
  }

  #evictPage(page: Page): void {
    page.bytes = page.loading = undefined;
    this.#loadedPages.delete(page);
  }
}

function isSmall(size: number): boolean {
  return size >= 0 && size <= MAX_VARIABLE_BYTES;
}

function createPage(file: StoredFile, offset: number): Page {
  const counts = { variableCount: 0, readCount: 0, loadCount: 0 };
  return { file, start: offset, end: offset, ...counts, bytes: undefined, loading: undefined };
}

function decodeStored(
  variable: Variable,
  stored: Uint8Array,
  keepsBits: boolean,
): Tensor | BitsTensor | undefined {
  const dtype = variable.dtype as NumberDtype;
  const shape = variable.copyShape();
  const { bits } = DTYPE_TRAITS[dtype];
  if (bits === 8 * ARRAY_TYPES[dtype].BYTES_PER_ELEMENT || (keepsBits && bits >= 8)) {
    return viewNumbers(dtype, shape, stored, keepsBits);
  }
  const tensorShape = { dim: shape.map((size) => ({ size })) };
  const message = { dtype: getDtypeNumber(dtype), tensorShape, tensorContent: stored };
  try {
    return decodeTensor(message, { bits: keepsBits, copy: false });
  } catch {
    return undefined;
  }
}
