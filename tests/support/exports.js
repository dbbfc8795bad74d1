import { decodeTensor, dtypes, encodeTensor } from "tensorproto";
import { concatBytes } from "./wire.js";

export const createTensor = (init) => decodeTensor(encodeTensor(init));

/** Parses RFC 4180 CSV whose rows end with a line feed. */
export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(
    /(?:"((?:[^"]|"")*)"|([^",\r\n]*))([,\n])/gy,
  )) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

export const smallFloats = dtypes.filter((dtype) => /float16|_e/.test(dtype));

/** Returns a tensor with each value of a small float, NaNs included, at the index of its bits. */
export function createAllValuesTensor(dtype) {
  const length = 2 ** Number(/\d+/.exec(dtype));
  return createTensor({ dtype, bits: Array.from({ length }, (_, bits) => bits) });
}

function createSampleValues(dtype) {
  if (dtype === "string")
    return ["", "a", "naïve ☃", Uint8Array.of(0, 0xff), "x".repeat(300), "\n"];
  if (dtype === "bool") return [1, 0, 0, 1, 1, 1];
  if (smallFloats.includes(dtype)) {
    const sorted = createAllValuesTensor(dtype)
      .data.filter((value) => !Number.isNaN(value))
      .sort();
    return [0, 1, sorted.length / 2 + 1, -3, -2, -1].map((index) => sorted.at(index));
  }
  const floats = [-0, 0.1, -Infinity, 1e-45, 3.4028234e38, 1 / 3];
  if (dtype.startsWith("float")) return floats;
  if (dtype.startsWith("complex")) return [...floats, ...floats.toReversed()];
  const span = 2n ** BigInt(/\d+/.exec(dtype)[0]);
  const low = dtype.includes("uint") ? 0n : -span / 2n;
  return [low, low + 1n, 0n, 1n, low + span - 2n, low + span - 1n];
}

/** A 2 by 3 tensor for each numeric dtype and for strings, with the extremes of its range. */
export const samples = dtypes
  .filter((dtype) => dtype !== "resource" && dtype !== "variant")
  .map((dtype) => createTensor({ dtype, shape: [2, 3], data: createSampleValues(dtype) }));

/** Returns the dtype that a .npy file stores `dtype` as. */
export function getNumpyDtype(dtype) {
  if (dtype !== "float16" && smallFloats.includes(dtype)) return "float32";
  return dtype.replace(/^q/, "").replace(/int[24]$/, "int8");
}

/** Assembles a .npy file without the library. */
export function encodeNpyFile(dictionary, values = [], version = 1) {
  const length = (version === 1 ? Uint16Array : Uint32Array).of(dictionary.length + 1);
  return concatBytes([0x93], "NUMPY", [version, 0], length, dictionary, "\n", values);
}
