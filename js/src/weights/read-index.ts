// The description of a file of weights. src/weights/weight.h documents the members.
import { decodeText } from "../base/utf8.js";
import type { Dtype } from "../tensor/dtypes.js";
import { getDtype } from "../tensor/facts.js";
import type { Address } from "../wasm/bindings.js";
import { readColumns } from "../wasm/columns.js";
import { createItemReader } from "../wasm/text-column.js";

export interface Weight {
  readonly name: string;
  readonly dtype: Dtype | undefined;
  /** The file's own name of a dtype that TensorFlow lacks. */
  readonly unsupportedDtype: string | undefined;
  readonly groupIndex: number;
  readonly offset: number;
  readonly size: number;
  /** An index into `QUANTIZATIONS`. */
  readonly quantization: number;
  readonly scale: number;
  readonly minimum: number;
  readonly shape: readonly number[];
}

export interface WeightIndex {
  readonly weights: Weight[];
  readonly shards: { readonly path: string; readonly groupIndex: number }[];
  readonly metadata: Record<string, string>;
}

/** Copies out the result of `IndexWriter` in src/bindings/full/weights.cc. */
export function readWeightIndex(result: Address): WeightIndex {
  const [numbers, texts, textEnds] = readColumns(result, [Float64Array, Uint8Array, Uint32Array]);
  let numberIndex = 0;
  const readNumber = () => numbers[numberIndex++];
  const readItem = createItemReader(texts, textEnds);
  const readText = () => decodeText(readItem());
  const readList = <T>(length: number, readItem: () => T) => Array.from({ length }, readItem);
  const readWeight = (): Weight => {
    const [name, dtype] = [readText(), getDtype(readNumber())];
    return {
      name,
      dtype,
      unsupportedDtype: dtype ? undefined : readText(),
      groupIndex: readNumber(),
      offset: readNumber(),
      size: readNumber(),
      quantization: readNumber(),
      scale: readNumber(),
      minimum: readNumber(),
      shape: readList(readNumber(), readNumber),
    };
  };
  const [weightCount, shardCount, metadataCount] = readList(3, readNumber);
  return {
    weights: readList(weightCount, readWeight),
    shards: readList(shardCount, () => ({ path: readText(), groupIndex: readNumber() })),
    metadata: Object.fromEntries(readList(metadataCount, () => [readText(), readText()] as const)),
  };
}
