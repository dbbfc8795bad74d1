// Renames and removes keys in the SaveV2 and RestoreV2 ops of a graph. TensorFlow Serving and
// TensorFlow 1 restore a model by running those, and do not read its object graph.
import { TensorProtoError, formatName } from "../base/errors.js";
import { decodeText } from "../base/utf8.js";
import type { AttrValue, GraphDef, NodeDef } from "../generated/messages.js";
import { getNodeName } from "../model/node-names.js";
import { decodeTensor } from "../tensor/decode.js";
import { toTensorProto } from "../tensor/encode.js";

/** A key that is dropped maps to `undefined`. */
type NewKeys = ReadonlyMap<string, string | undefined>;

/** Both ops take a prefix, the keys and the slice specifications. SaveV2 then takes the tensors. */
const FIRST_TENSOR_INPUT = 3;
const V1_OPS = ["Save", "SaveSlices", "Restore", "RestoreSlice"];

/** Returns the key of each variable node of `graph` that is no longer restored, by node name. */
export function editSaverOps(graph: GraphDef, newKeys: NewKeys): Map<string, string> {
  for (const definition of graph.library?.function ?? []) {
    const removed = editNodes(definition.nodeDef, newKeys);
    definition.nodeDef = removeNodes(definition.nodeDef, removed);
    const controlOutputs = Object.entries(definition.controlRet).filter(
      ([, node]) => !removed.has(node),
    );
    definition.controlRet = Object.fromEntries(controlOutputs);
    if (definition.signature) {
      const { signature } = definition;
      signature.controlOutput = signature.controlOutput.filter((name) =>
        Object.hasOwn(definition.controlRet, name),
      );
    }
  }
  const removed = editNodes(graph.node, newKeys);
  const assignments = graph.node.filter(
    ({ name, op }) => removed.has(name) && op.startsWith("Assign"),
  );
  graph.node = removeNodes(graph.node, removed);
  return new Map(
    assignments.map(({ name, input }) => [getNodeName(input[0]), removed.get(name) as string]),
  );
}

/** Returns the nodes that depend on the value of a dropped key, with that key. */
function editNodes(nodes: NodeDef[], newKeys: NewKeys): Map<string, string> {
  const removed = new Map<string, string>();
  const legacyNode = nodes.find(({ op }) => V1_OPS.includes(op));
  if (legacyNode) throwUnsupportedSaverError(legacyNode);
  const saverNodes = nodes.filter(({ op }) => op === "SaveV2" || op === "RestoreV2");
  if (saverNodes.length === 0) return removed;
  const nodesByName = new Map(nodes.map((node) => [node.name, node]));
  const consumers = new Map<string, Set<NodeDef>>(nodes.map(({ name }) => [name, new Set()]));
  for (const node of nodes) {
    for (const input of node.input)
      if (!input.startsWith("^")) consumers.get(getNodeName(input))?.add(node);
  }
  // Two ops may share a constant, so all are read before one changes.
  const operations = saverNodes.map((node) => {
    const constants = [1, 2].map((index) =>
      nodesByName.get(getNodeName(node.input.at(index) ?? "")),
    );
    const [keys, slices] = constants.map(
      (constant) => readStrings(constant) ?? throwUnsupportedSaverError(node),
    );
    return { node, constants: constants as NodeDef[], keys, slices };
  });
  for (const { node, constants, keys, slices } of operations) {
    if (!keys.some((key) => newKeys.has(key))) continue;
    const editedKeys = keys.map((key) => (newKeys.has(key) ? newKeys.get(key) : key));
    const keep = <T>(items: T[]) =>
      items.filter((_, i) => i >= keys.length || editedKeys[i] !== undefined);
    writeStrings(constants[0], keep(editedKeys) as string[]);
    writeStrings(constants[1], keep(slices));
    for (const name of ["dtypes", "_output_shapes"]) {
      const list = (node.attr[name] as AttrValue | undefined)?.list;
      if (list) [list.type, list.shape] = [keep(list.type), keep(list.shape)];
    }
    if (editedKeys.every((key) => key === undefined)) removed.set(node.name, keys[0]);
    if (node.op === "SaveV2") {
      node.input = [
        ...node.input.slice(0, FIRST_TENSOR_INPUT),
        ...keep(node.input.slice(FIRST_TENSOR_INPUT)),
      ];
    } else {
      const newIndices = new Map(
        keep(keys.map((_, i) => i)).map((index, newIndex) => [index, newIndex]),
      );
      for (const consumer of consumers.get(node.name) ?? []) {
        const droppedIndex = renumberInputs(consumer, node.name, newIndices);
        if (droppedIndex !== undefined) removed.set(consumer.name, keys[droppedIndex]);
      }
    }
  }
  for (const [name, key] of removed) {
    for (const consumer of consumers.get(name) ?? []) {
      if (!removed.has(consumer.name)) removed.set(consumer.name, key);
    }
  }
  return removed;
}

/** Returns the index of an output of `producer` that `node` takes and that no longer exists. */
function renumberInputs(node: NodeDef, producer: string, newIndices: ReadonlyMap<number, number>) {
  let droppedIndex: number | undefined;
  node.input = node.input.map((input) => {
    if (input.startsWith("^") || getNodeName(input) !== producer) return input;
    const [, stem, digits] = /^(.*):(\d+)$/s.exec(input) ?? [input, input, "0"];
    const newIndex = newIndices.get(Number(digits));
    if (newIndex === undefined) droppedIndex = Number(digits);
    return newIndex === Number(digits) ? input : `${stem}:${newIndex}`;
  });
  return droppedIndex;
}

function removeNodes(nodes: NodeDef[], removed: ReadonlyMap<string, string>): NodeDef[] {
  if (removed.size === 0) return nodes;
  const kept = nodes.filter(({ name }) => !removed.has(name));
  for (const node of kept)
    node.input = node.input.filter((input) => !removed.has(getNodeName(input)));
  return kept;
}

function readStrings(node: NodeDef | undefined): string[] | undefined {
  const proto =
    node?.op === "Const" ? (node.attr.value as AttrValue | undefined)?.tensor : undefined;
  const tensor = proto && decodeTensor(proto);
  return tensor?.dtype === "string" ? Array.from(tensor.data, decodeText) : undefined;
}

function writeStrings(constant: NodeDef, data: string[]): void {
  constant.attr.value = { tensor: toTensorProto({ dtype: "string", data }) };
  delete constant.attr._output_shapes;
}

function throwUnsupportedSaverError({ name, op }: NodeDef): never {
  const reason = `cannot change the keys of the model's ${op} node ${formatName(name)}; expected SaveV2 or RestoreV2 with constant keys`;
  throw new TensorProtoError("UNSUPPORTED_FILE", reason);
}
