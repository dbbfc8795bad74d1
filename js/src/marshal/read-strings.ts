// Makes the strings that C++ has interned during a call.
import {
  EXPORTED_STRING_CACHE_INDEX,
  EXPORTED_STRING_LENGTH,
  EXPORTED_STRING_WORDS,
  EXPORTED_STRINGS_COUNT,
  EXPORTED_STRINGS_STRINGS,
  EXPORTED_STRINGS_TEXT,
  EXPORTED_STRINGS_TEXT_SIZE,
} from "../constants.js";
import { I32, refreshViews, U32 } from "../wasm/heap.js";
import { core } from "../wasm/instance.js";
import { readText } from "../wasm/transfer.js";
import { allocateList, countItem } from "./heap-guard.js";

export const NO_STRINGS: readonly string[] = [];

export function takeStrings(): readonly string[] {
  const exported = core.exportStrings() >>> 2;
  refreshViews();
  if (exported === 0) return NO_STRINGS;
  const count = I32[exported + EXPORTED_STRINGS_COUNT];
  const text = readText(
    U32[exported + EXPORTED_STRINGS_TEXT],
    U32[exported + EXPORTED_STRINGS_TEXT_SIZE],
  );
  const { cachedStrings } = core;
  const strings = allocateList<string>(count);
  let entry = I32[exported + EXPORTED_STRINGS_STRINGS] >>> 2;
  for (let i = 0, start = 0; i < count; i++, entry += EXPORTED_STRING_WORDS) {
    countItem();
    strings[i] = text.substring(start, (start += I32[entry + EXPORTED_STRING_LENGTH]));
    const cacheIndex = I32[entry + EXPORTED_STRING_CACHE_INDEX];
    if (cacheIndex >= 0) cachedStrings[cacheIndex] = strings[i];
  }
  return strings;
}
