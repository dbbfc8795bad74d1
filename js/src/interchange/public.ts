export { scalarsToCsv, toCsv } from "./csv.js";
export { formatElement, formatNumber } from "./format.js";
export { safeFileNames } from "./names.js";
export type { ArchiveOptions, LazyTensor, NamedTensors } from "./named-tensors.js";
export { fromNpy, toNpy } from "./npy.js";
export { toNpz } from "./npz.js";
export { type SafetensorsOptions, toSafetensors } from "./safetensors.js";
export { type JsonLinesOptions, toJsonLines } from "./json-lines.js";
