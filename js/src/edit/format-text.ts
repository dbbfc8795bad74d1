import type { BytesLike } from "../base/bytes.js";
import type { Limits } from "../base/options.js";
import { putSource } from "../syntax/parse-source.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { readTextResult } from "../wasm/transfer.js";

/** Returns text format in one layout, with every comment. It needs no schema. */
export function formatText(text: string | BytesLike, options?: Limits): string {
  return runFullCall(checkOptions(options), () =>
    readTextResult(getFullCore().formatText(...putSource(text))),
  );
}
