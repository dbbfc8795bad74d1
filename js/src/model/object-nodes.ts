// The edges that a checkpoint's object graph and a SavedModel's have in common. Node 0 is the root.
import type { SavedObject } from "../generated/messages.js";

export type ObjectNode = Pick<SavedObject, "children" | "slotVariables">;

/** The attributes of Keras's current optimizers, and of its legacy ones. */
const OPTIMIZER_ATTRIBUTES = [
  ["_iterations", "_variables"],
  ["iter", "decay"],
];

export function isOptimizer({ children, slotVariables }: ObjectNode): boolean {
  const hasChild = (name: string) => children.some(({ localName }) => localName === name);
  return slotVariables.length > 0 || OPTIMIZER_ATTRIBUTES.some((names) => names.every(hasChild));
}

/** With `skipsOptimizerState`, an optimizer leads only to the weights that it trains. */
export function findReachableNodes(
  nodes: readonly ObjectNode[],
  { skipsOptimizerState, root = 0 }: { skipsOptimizerState: boolean; root?: number },
): Set<number> {
  const reached = new Set(root in nodes ? [root] : []);
  for (const id of reached) {
    const { children, slotVariables } = nodes[id];
    const targets =
      skipsOptimizerState && isOptimizer(nodes[id])
        ? children
            .filter(({ localName }) => localName === "_trainable_variables")
            .map(({ nodeId }) => nodeId)
        : [
            ...children.map(({ nodeId }) => nodeId),
            ...slotVariables.map((slot) => slot.slotVariableNodeId),
          ];
    for (const target of targets) if (target in nodes) reached.add(target);
  }
  return reached;
}

/** Makes the nodes `ids` unreachable. They stay in the list, so that no node's id changes. */
export function removeEdgesTo(nodes: readonly ObjectNode[], ids: ReadonlySet<number>): void {
  for (const node of nodes) {
    node.children = node.children.filter(({ nodeId }) => !ids.has(nodeId));
    node.slotVariables = node.slotVariables.filter(
      (slot) => !ids.has(slot.slotVariableNodeId) && !ids.has(slot.originalVariableNodeId),
    );
  }
}

/** Maps each node of `nodes` to the one that the same path leads to in `otherNodes`. */
export function matchNodes(nodes: readonly ObjectNode[], otherNodes: readonly ObjectNode[]) {
  const matches = new Map<number, number>();
  const addMatch = (id: number, otherId: number | undefined) => {
    const isValid = id in nodes && otherId !== undefined && otherId in otherNodes;
    if (isValid && !matches.has(id)) matches.set(id, otherId);
  };
  addMatch(0, 0);
  for (const [id, otherId] of matches) {
    const others = new Map(
      otherNodes[otherId].children.map((child) => [child.localName, child.nodeId]),
    );
    for (const { nodeId, localName } of nodes[id].children) addMatch(nodeId, others.get(localName));
  }
  for (const [id, otherId] of matches) {
    const others = new Map(
      otherNodes[otherId].slotVariables.map((slot) => [
        `${slot.originalVariableNodeId}/${slot.slotName}`,
        slot.slotVariableNodeId,
      ]),
    );
    for (const { originalVariableNodeId, slotName, slotVariableNodeId } of nodes[id]
      .slotVariables) {
      addMatch(
        slotVariableNodeId,
        others.get(`${matches.get(originalVariableNodeId)}/${slotName}`),
      );
    }
  }
  return matches;
}
