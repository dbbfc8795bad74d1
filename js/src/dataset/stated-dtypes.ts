// In `{ feature: values }` lines, `[]` has no dtype and `["NaN"]` has two. If a feature has no other
// values, the last line states its dtype, under the key "$dtypes".
import { formatUnicodeEscape } from "../base/escape.js";
import { replaceUnprintable } from "../base/unprintable.js";
import { decodeText, encodeText } from "../base/utf8.js";
import type { FeatureType } from "./examples.js";

type Chunk = Uint8Array<ArrayBuffer>;

const NON_FINITE_NAMES = ["NaN", "Infinity", "-Infinity"];
const [OPENING_BRACE, LINE_END] = [0x7b, "}\n"];

export class StatedDtypes {
  /** For the context and for the feature lists. A name maps to `undefined` once it is evident. */
  readonly #dtypes = [0, 1].map(() => new Map<string, FeatureType | undefined>());
  #ambiguousCount = 0;

  /** Call it for the values of each line before the line is yielded. */
  addValues(name: string, isFeatureList: boolean, dtype: FeatureType, values: Iterable<unknown>) {
    const dtypes = this.#dtypes[Number(isFeatureList)];
    const wasAmbiguous = dtypes.get(name) !== undefined;
    if (!wasAmbiguous && dtypes.has(name)) return;
    const isAmbiguous = !Iterator.from(values).some(isEvident);
    dtypes.set(name, isAmbiguous ? dtype : undefined);
    this.#ambiguousCount += Number(isAmbiguous) - Number(wasAmbiguous);
  }

  /** Passes on `chunks` of complete lines, with the entry in the last line if one is needed. */
  async *addToLastLine(chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
    let withheld: Chunk | undefined;
    try {
      for await (const chunk of chunks) {
        const previous = withheld;
        withheld = undefined;
        if (previous) yield previous;
        if (this.#ambiguousCount > 0) withheld = chunk;
        else yield chunk;
      }
    } finally {
      if (withheld) yield this.#appendEntry(withheld);
    }
  }

  #appendEntry(lines: Chunk): Chunk {
    const [context, featureLists] = this.#dtypes.map((dtypes) =>
      [...dtypes]
        .flatMap(([name, dtype]) => (dtype ? `${JSON.stringify(name)}:"${dtype}"` : []))
        .sort(),
    );
    if (featureLists.length > 0) context.push(`"featureLists":{${featureLists.join()}}`);
    const end = lines.length - LINE_END.length;
    const entry = replaceUnprintable(`"$dtypes":{${context.join()}}`, formatUnicodeEscape);
    const suffix = encodeText((lines[end - 1] === OPENING_BRACE ? "" : ",") + entry + LINE_END);
    const result = new Uint8Array(end + suffix.length);
    result.set(lines);
    result.set(suffix, end);
    return result;
  }
}

function isEvident(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (!ArrayBuffer.isView(value)) return true;
  return value.byteLength > 9 || !NON_FINITE_NAMES.includes(decodeText(value as Uint8Array));
}
