// The download formats. exports.ts writes them.
import type { ByteLanguage } from "tensorproto";
import type { FileSummary } from "./file.ts";
import { hasExamples } from "./layout.ts";
import type { TensorRow } from "./tensor/table.ts";

const LITERAL_FORMATS = {
  hex: { label: "Hex", extension: ".hex" },
  base64: { label: "Base64", extension: ".b64" },
  c: { label: "C", extension: ".h" },
  go: { label: "Go", extension: ".go" },
  rust: { label: "Rust", extension: ".rs" },
  java: { label: "Java", extension: ".java" },
  csharp: { label: "C#", extension: ".cs" },
  javascript: { label: "JavaScript", extension: ".js" },
  python: { label: "Python", extension: ".py" },
} satisfies Record<ByteLanguage, object>;

export const FORMATS = {
  npy: { label: "NumPy array", extension: ".npy" },
  csv: { label: "Values as CSV", extension: ".csv" },
  tensor: { label: "TensorProto", extension: ".pb" },
  npz: { label: "All tensors for NumPy", extension: ".npz" },
  safetensors: { label: "All tensors", extension: ".safetensors" },
  features: { label: "Features as JSON Lines", extension: ".jsonl" },
  records: { label: "Records as JSON Lines", extension: ".jsonl" },
  binary: { label: "Binary", extension: ".pb" },
  text: { label: "Text format", extension: ".pbtxt" },
  json: { label: "JSON", extension: ".json" },
  ...LITERAL_FORMATS,
};

export type Format = keyof typeof FORMATS;

export const MESSAGE_FORMATS: Format[] = ["binary", "text", "json"];
const LITERALS = Object.keys(LITERAL_FORMATS) as Format[];

/** Returns the formats in the groups of the download menu. */
export function listFileFormats({ layout, type, tensorCount }: FileSummary): Format[][] {
  if (layout === "events") return [["records"]];
  if (layout === "records" || layout === "examples")
    return [hasExamples(type) ? ["features", "records"] : ["records"]];
  const archives: Format[] = tensorCount > 0 ? ["npz", "safetensors"] : [];
  if (layout === "checkpoint") return [archives];
  return [layout === "tensor" ? ["npy", "csv", ...archives] : archives, MESSAGE_FORMATS, LITERALS];
}

export function listTensorFormats({ dtype }: TensorRow): Format[][] {
  return [dtype === "resource" || dtype === "variant" ? ["tensor"] : ["npy", "csv", "tensor"]];
}
