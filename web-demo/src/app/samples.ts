// The samples of the welcome screen. worker/samples generates their files.
import type { SampleName } from "../worker/samples/index.ts";
import type { ViewName } from "./views.ts";

interface Sample {
  name: SampleName;
  title: string;
  detail: string;
  view: ViewName;
}

export const SAMPLES: Sample[] = [
  { name: "events", title: "Training log", detail: "a sweep of 4 runs", view: "Charts" },
  { name: "examples", title: "Dataset", detail: "shards with images and boxes", view: "Table" },
  { name: "model", title: "Model", detail: "SavedModel", view: "Model" },
  { name: "pair", title: "Two files", detail: "their differences", view: "Differences" },
  {
    name: "weights",
    title: "Two sets of weights",
    detail: "float32 and float16",
    view: "Differences",
  },
  { name: "config", title: "Session config", detail: "ConfigProto", view: "Editor" },
  { name: "waves", title: "Tensor", detail: "float32 [8, 48, 64]", view: "Tensor" },
  { name: "image", title: "Image tensor", detail: "uint8 [1, 96, 128, 3]", view: "Tensor" },
  { name: "request", title: "Serving request", detail: "PredictRequest", view: "Tensors" },
];
