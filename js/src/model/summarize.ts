import { runWithShapeCheck, throwArgumentError } from "../base/arguments.js";
import { getTypeTag } from "../base/errors.js";
import { getDtype, getShape } from "../tensor/facts.js";
import type {
  GraphDef,
  MetaGraphDef,
  SavedModel,
  SignatureDef,
  TensorInfo,
} from "../generated/messages.js";
import type { AnyMessage } from "../message/message-type.js";
import type { Dtype } from "../tensor/dtypes.js";

export interface ModelSummary {
  /** One for each MetaGraphDef of a SavedModel; otherwise one. */
  graphs: GraphSummary[];
}

export interface GraphSummary {
  tags: string[];
  /** The release that saved the model, such as "2.19.1". */
  tensorflowVersion: string | undefined;
  /** The GraphDef version of the writer. */
  producer: number | undefined;
  signatures: SignatureSummary[];
  /** The number of nodes outside functions. */
  nodeCount: number;
  functionCount: number;
  functionNodeCount: number;
  /** The ops of all nodes, including those in functions, most frequent first. */
  ops: { op: string; count: number }[];
}

export interface SignatureSummary {
  name: string;
  method: string;
  inputs: TensorSummary[];
  outputs: TensorSummary[];
}

export interface TensorSummary {
  /** The name in requests and responses. */
  name: string;
  /** The name in the graph. A sparse or composite tensor has none. */
  tensorName: string | undefined;
  dtype: Dtype | undefined;
  /** -1 for a size that is not known, and `undefined` where the rank is not. */
  shape: number[] | undefined;
}

/** Lists the signatures and ops of a decoded GraphDef, MetaGraphDef or SavedModel. */
export function summarizeModel(
  model: GraphDef | MetaGraphDef | SavedModel | AnyMessage,
): ModelSummary {
  const expected = "a decoded GraphDef, MetaGraphDef or SavedModel";
  const graphs = getMetaGraphs(model) ?? throwArgumentError(expected, model);
  return runWithShapeCheck(expected, () => ({ graphs: graphs.map(summarizeGraph) }));
}

function getMetaGraphs(model: object): Partial<MetaGraphDef>[] | undefined {
  if (getTypeTag(model) !== "Object") return undefined;
  if ("metaGraphs" in model) return (model as SavedModel).metaGraphs;
  if ("signatureDef" in model) return [model as MetaGraphDef];
  return "node" in model && "version" in model ? [{ graphDef: model as GraphDef }] : undefined;
}

function summarizeGraph(metaGraph: Partial<MetaGraphDef>): GraphSummary {
  const { metaInfoDef: info, graphDef: graph, signatureDef = {} } = metaGraph;
  const nodes = graph?.node ?? [];
  const functions = graph?.library?.function ?? [];
  const functionNodes = functions.flatMap(({ nodeDef }) => nodeDef);
  const counts = new Map<string, number>();
  for (const { op } of nodes.concat(functionNodes)) counts.set(op, (counts.get(op) ?? 0) + 1);
  return {
    tags: [...(info?.tags ?? [])],
    tensorflowVersion: info?.tensorflowVersion || undefined,
    producer: graph?.versions?.producer || undefined,
    signatures: sortByName(Object.entries(signatureDef)).map(summarizeSignature),
    nodeCount: nodes.length,
    functionCount: functions.length,
    functionNodeCount: functionNodes.length,
    ops: sortByName([...counts])
      .map(([op, count]) => ({ op, count }))
      .sort((a, b) => b.count - a.count),
  };
}

export function summarizeSignature([name, signature]: [string, SignatureDef]): SignatureSummary {
  return {
    name,
    method: signature.methodName,
    inputs: sortByName(Object.entries(signature.inputs)).map(summarizeTensor),
    outputs: sortByName(Object.entries(signature.outputs)).map(summarizeTensor),
  };
}

function summarizeTensor([name, info]: [string, TensorInfo]): TensorSummary {
  const { dtype, tensorShape: shape } = info;
  return {
    name,
    tensorName: info.name,
    dtype: getDtype(dtype),
    shape: shape && !shape.unknownRank ? getShape(shape) : undefined,
  };
}

/** The order of map entries in a file is arbitrary. */
function sortByName<T>(entries: [string, T][]): [string, T][] {
  return entries.sort(([a], [b]) => (a < b ? -1 : 1));
}
