import type { OpenedFile } from "tensorproto";

/** Selects a file's views and download formats. */
export type Layout =
  | "tensor"
  | "model"
  | "checkpoint"
  | "events"
  | "records"
  | "examples"
  | "config"
  | "message"
  | "logDirectory"
  | "dataset";

export function hasExamples(type: string | undefined): boolean {
  return type === "tensorflow.Example" || type === "tensorflow.SequenceExample";
}

export function selectLayout({ kind, type = "", archive, literal }: OpenedFile): Layout {
  if (kind === "checkpoint" || kind === "weights") return "checkpoint";
  // The dataset views read the source's file directly.
  if (kind === "records" && hasExamples(type) && !archive && !literal) return "examples";
  if (kind === "records") return type === "tensorflow.Event" ? "events" : "records";
  if (type === "tensorflow.TensorProto") return "tensor";
  if (/^tensorflow\.(GraphDef|MetaGraphDef|SavedModel)$/.test(type)) return "model";
  return /Config|Options|Parameters|LabelMap|v0\.Schema$/.test(type) ? "config" : "message";
}
