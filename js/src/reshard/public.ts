export { type ExtractedImages, extractImages, type ExtractImagesOptions } from "./images.js";
export type { DatasetInput } from "./input.js";
export { sampleDataset, splitDataset } from "./partition.js";
export { reshardDataset } from "./reshard.js";
export { shuffleDataset } from "./shuffle.js";
export type { ReshardOptions, SampleOptions, ShuffleOptions, SplitOptions } from "./types.js";
