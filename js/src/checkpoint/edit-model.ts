// Makes the graphs of a SavedModel agree with an edited copy of its variables.
import { formatName } from "../base/errors.js";
import type {
  MetaGraphDef,
  SavedObject,
  SavedObjectGraph,
  TensorInfo,
} from "../generated/messages.js";
import { getNodeName } from "../model/node-names.js";
import {
  findReachableNodes,
  isOptimizer,
  matchNodes,
  removeEdgesTo,
} from "../model/object-nodes.js";
import { toTensorProto } from "../tensor/encode.js";
import type { CopyPlan } from "./copy.js";
import { throwEditError } from "./edit-object-graph.js";
import { editSaverOps } from "./edit-saver-ops.js";
import { OBJECT_GRAPH_KEY } from "./object-graph.js";

/** Throws for an edit that no change to the graph's saver can make loadable. */
export function checkModelEdits({ variables, sourceGraph, graphBytes }: CopyPlan): void {
  if (sourceGraph && !graphBytes)
    throwEditError("drop", OBJECT_GRAPH_KEY, "the model's loader requires it");
  for (const { entry, key, dtype, replacement } of variables) {
    const hasSameShape = (replacement ?? entry).shape.join() === entry.shape.join();
    if (key === undefined || (dtype === entry.dtype && hasSameShape)) continue;
    const type = `${entry.dtype}[${entry.shape.join()}]`;
    const cause = `the model's graph declares it as ${type}, and could not load another; copy only the variables`;
    throwEditError(hasSameShape ? "cast" : "replace", entry.name, cause);
  }
}

export function editMetaGraph(metaGraph: MetaGraphDef, plan: CopyPlan): void {
  const { graphDef, objectGraphDef, saverDef } = metaGraph;
  if (objectGraphDef) dropSavedObjects(objectGraphDef, plan);
  if (!graphDef) return;
  const newKeys = new Map(plan.keyChanges.map(({ oldKey, newKey }) => [oldKey, newKey]));
  const unrestoredNodes = editSaverOps(graphDef, newKeys);
  const usedNodes = findSignatureNodes(metaGraph);
  for (const [node, key] of unrestoredNodes) {
    if (usedNodes.has(node)) throwEditError("drop", key, "a signature of the model uses it");
  }
  if (!objectGraphDef || !plan.graphBytes) return;
  // The last input of the save function is the object graph that it writes.
  const findNode = (input = "") => graphDef.node.find(({ name }) => name === getNodeName(input));
  const constant = findNode(findNode(saverDef?.saveTensorName)?.input.at(-1));
  if (constant?.op === "Const") {
    constant.attr.value = { tensor: toTensorProto({ shape: [], data: [plan.graphBytes] }) };
  }
}

function dropSavedObjects({ nodes, concreteFunctions }: SavedObjectGraph, plan: CopyPlan): void {
  const savedIds = matchNodes(plan.sourceGraph?.nodes ?? [], nodes);
  const keysById = new Map<number, string>();
  for (const [id, key] of plan.droppedNodes) {
    const savedId = savedIds.get(id);
    if (savedId === undefined) continue;
    if (!nodes[savedId].variable)
      throwEditError("drop", key, "the model requires the object that it restores");
    keysById.set(savedId, key);
  }
  // An optimizer's own functions are of no use without its state.
  const modelNodes = findReachableNodes(nodes, { skipsOptimizerState: true });
  for (const id of modelNodes) {
    const { function: polymorphic, bareConcreteFunction: bare } = nodes[id];
    for (const name of polymorphic?.concreteFunctions ??
      (bare ? [bare.concreteFunctionName] : [])) {
      const inputs = Object.hasOwn(concreteFunctions, name)
        ? concreteFunctions[name].boundInputs
        : [];
      const key = keysById.get(inputs.find((input) => keysById.has(input)) ?? -1);
      if (key !== undefined)
        throwEditError("drop", key, `the model's function ${formatName(name)} uses it`);
    }
  }
  const optimizers = [...modelNodes].filter((id) => mustDropOptimizer(nodes, id, keysById));
  removeEdgesTo(nodes, new Set([...keysById.keys(), ...optimizers]));
}

/** Keras 2 revives an optimizer with a step counter of its own, for which the loader needs a value. */
function mustDropOptimizer(nodes: SavedObject[], id: number, keysById: Map<number, string>) {
  const findChild = (name: string) =>
    nodes[id].children.find(({ localName }) => localName === name);
  const counterKey = keysById.get(findChild("_iterations")?.nodeId ?? -1);
  // Keras 3 has no such revival, and its optimizer leads to the model's weights.
  if (counterKey === undefined || !isOptimizer(nodes[id]) || findChild("_trainable_variables"))
    return false;
  const state = findReachableNodes(nodes, { skipsOptimizerState: false, root: id });
  if ([...state].every((each) => !nodes[each].variable || keysById.has(each))) return true;
  throwEditError(
    "drop",
    counterKey,
    "the optimizer loads only with it, unless all of its state is dropped",
  );
}

/** Returns the names of the nodes that the signatures and the initializers depend on. */
function findSignatureNodes({ graphDef, signatureDef, collectionDef }: MetaGraphDef): Set<string> {
  const inputsByName = new Map(graphDef?.node.map(({ name, input }) => [name, input]));
  const collections = collectionDef as Partial<typeof collectionDef>;
  const roots = [
    ...Object.values(signatureDef).flatMap(({ outputs }) =>
      Object.values(outputs).flatMap(listTensorNames),
    ),
    ...(collections.saved_model_main_op?.nodeList?.value ?? []),
    ...(collections.legacy_init_op?.nodeList?.value ?? []),
  ];
  const names = new Set(roots.map(getNodeName));
  for (const name of names) {
    for (const input of inputsByName.get(name) ?? []) names.add(getNodeName(input));
  }
  return names;
}

function listTensorNames({ name, cooSparse, compositeTensor }: TensorInfo): string[] {
  if (compositeTensor) return compositeTensor.components.flatMap(listTensorNames);
  if (!cooSparse) return [name ?? ""];
  return [cooSparse.valuesTensorName, cooSparse.indicesTensorName, cooSparse.denseShapeTensorName];
}
