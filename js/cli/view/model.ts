import { escapeText, type GraphSummary, type SignatureSummary } from "tensorproto";
import { getLineWidth } from "../io/stdout.js";
import { formatShape } from "./tensor.js";
import { formatColumns, formatCount, formatOmission, formatSection, wrapWords } from "./text.js";

const MAX_OPS = 30;

export function formatGraph(graph: GraphSummary, all: boolean): string[] {
  const { tags, tensorflowVersion, producer, functionCount, functionNodeCount } = graph;
  const inFunctions = `, and ${formatCount(functionNodeCount, "node")} in ${formatCount(functionCount, "function")}`;
  const properties = [
    ["Tags", tags.map((tag) => escapeText(tag)).join(", ")],
    ["TensorFlow", escapeText(tensorflowVersion ?? "")],
    ["Producer", String(producer ?? "")],
    ["Graph", formatCount(graph.nodeCount, "node") + (functionCount > 0 ? inFunctions : "")],
  ];
  return [
    "",
    ...formatColumns(properties.filter(([, value]) => value !== "")),
    ...graph.signatures.flatMap(formatSignature),
    ...formatSection("Ops", formatOps(graph.ops, all ? Infinity : MAX_OPS)),
  ];
}

function formatSignature({ name, method, inputs, outputs }: SignatureSummary): string[] {
  // This signature is internal: it names the op that initializes the model.
  if (name === "__saved_model_init_op") return [];
  const rows = Object.entries({ input: inputs, output: outputs }).flatMap(([role, tensors]) =>
    tensors.map((tensor) => [
      role,
      escapeText(tensor.name),
      tensor.dtype ?? "?",
      formatShape(tensor.shape),
      escapeText(tensor.tensorName ?? ""),
    ]),
  );
  const title = `Signature ${escapeText(name)}${method && ` (${escapeText(method)})`}`;
  return formatSection(title, rows.length > 0 ? formatColumns(rows) : ["no inputs or outputs"]);
}

function formatOps(ops: GraphSummary["ops"], maxCount: number): string[] {
  const words = ops
    .slice(0, maxCount)
    .map(
      ({ op, count }, i, visibleOps) =>
        `${escapeText(op)} ${count}${i + 1 < visibleOps.length ? "," : ""}`,
    );
  return [...wrapWords(words, getLineWidth() - 2), ...formatOmission(ops.length - maxCount, "op")];
}
