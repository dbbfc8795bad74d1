import { type TensorInit, toNpz, toSafetensors } from "tensorproto";
import { createWeights } from "./model.ts";

const SHAPES = {
  "conv/kernel": [3, 3, 24, 32],
  "conv/bias": [32],
  "dense/kernel": [64, 96],
  "dense/bias": [96],
};

/** Generates weights, and a float16 copy in which a band of one kernel has been trained further. */
export async function createWeightFiles(): Promise<Record<string, Blob>> {
  const original = Object.entries(SHAPES).map(
    ([name, shape]) => [name, createWeights(shape)] as const,
  );
  const tuned = original.map(([name, { shape, data }]): [string, TensorInit] => {
    const getUpdate = (i: number) => {
      const distance = Math.abs(Math.floor(i / 96) - 0.4 * (i % 96) - 12);
      return name === "dense/kernel" ? Math.sin(i) ** 2 * Math.exp(-distance / 3) * 0.05 : 0;
    };
    return [name, { dtype: "float16", shape, data: data.map((value, i) => value + getUpdate(i)) }];
  });
  const createBlob = async (chunks: AsyncIterable<Uint8Array>) =>
    new Blob(await Array.fromAsync(chunks, (chunk) => chunk.slice()));
  return {
    "original.npz": await createBlob(toNpz(original)),
    "tuned.safetensors": await createBlob(toSafetensors(tuned)),
  };
}
