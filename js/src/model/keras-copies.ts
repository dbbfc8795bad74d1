// Keras 3 lists the copies of its weights in the order of their Python ids, so two exports of one
// model differ in that order, and in the save and restore functions that are generated from it.
import type { MetaGraphDef, NodeDef, SavedObjectGraph } from "../generated/messages.js";
import { getNodeName } from "./node-names.js";
import { KERAS_COPY_LIST } from "../tensor/select.js";
import { sortLike } from "./generated-names.js";

type Graph = Partial<MetaGraphDef>;

/**
 * If the copies in `graph`, which this modifies, are a permutation of those in `reference`, gives
 * them its order. Functions must already have the names that they have in `reference`.
 */
export function adoptCopyOrder(graph: Graph, reference: Graph): void {
  const { graphDef, objectGraphDef } = graph;
  if (!graphDef?.library || !objectGraphDef || !reference.objectGraphDef) return;
  const newIds = matchCopies(objectGraphDef, reference.objectGraphDef);
  if (!newIds || [...newIds].every(([id, newId]) => id === newId)) return;
  const objects = [...objectGraphDef.nodes];
  for (const [id, newId] of newIds) objectGraphDef.nodes[newId] = objects[id];
  for (const concrete of Object.values(objectGraphDef.concreteFunctions)) {
    concrete.boundInputs = concrete.boundInputs.map((id) => newIds.get(id) ?? id);
  }

  // The saver only repeats what the object graphs say, and those are compared.
  const referenceNodes = new Map(reference.graphDef?.node.map((node) => [node.name, node]));
  const { saveTensorName = "", restoreOpName = "" } = reference.saverDef ?? {};
  const calls = [saveTensorName, restoreOpName].map((name) =>
    referenceNodes.get(getNodeName(name)),
  );
  const objectGraphConstant = referenceNodes.get(calls[0]?.input.at(-1) ?? "");
  const saverNodes = new Map([...calls, objectGraphConstant].map((node) => [node?.name, node]));
  graphDef.node = graphDef.node.map((node) => saverNodes.get(node.name) ?? node);
  sortLike(graphDef.node, reference.graphDef?.node ?? [], ({ name }) => name);
  const callees = calls.map(
    (call) => (call?.attr as Partial<NodeDef["attr"]> | undefined)?.f?.func?.name,
  );
  graphDef.library.function = graphDef.library.function.map((definition) => {
    const name = definition.signature?.name;
    const definitions = callees.includes(name) ? reference.graphDef?.library?.function : undefined;
    return definitions?.find(({ signature }) => signature?.name === name) ?? definition;
  });
}

/** Maps the id of each copy to that of the reference's copy with its name. */
function matchCopies(...graphs: [SavedObjectGraph, SavedObjectGraph]) {
  const [own, other] = graphs.map(({ nodes }) => {
    const list = nodes.at(0)?.children.find(({ localName }) => localName === KERAS_COPY_LIST);
    const ids = (list && nodes.at(list.nodeId)?.children.map(({ nodeId }) => nodeId)) ?? [];
    return new Map(ids.map((id) => [nodes.at(id)?.variable?.name, id]));
  });
  const newIds = new Map([...own].map(([name, id]) => [id, other.get(name) ?? -1]));
  const targets = new Set(newIds.values());
  const isPermutation = own.size === other.size && targets.isSupersetOf(newIds);
  return isPermutation ? newIds : undefined;
}
