export {
  type GraphSummary,
  type ModelSummary,
  type SignatureSummary,
  summarizeModel,
  type TensorSummary,
} from "./summarize.js";
