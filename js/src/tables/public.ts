export { exportDataset } from "./export.js";
export { importDataset } from "./import.js";
export type {
  ExportDatasetOptions,
  ImportDatasetOptions,
  ImportedDataset,
  ImportedFeature,
  TableFormat,
} from "./types.js";
