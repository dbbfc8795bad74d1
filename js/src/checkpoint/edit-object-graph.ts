// Keeps an object graph true to the variables that a checkpoint has.
import { formatName, TensorProtoError } from "../base/errors.js";
import { TrackableObjectGraph } from "../generated/messages.js";
import { removeEdgesTo } from "../model/object-nodes.js";
import { VARIABLE_SUFFIX } from "../tensor/select.js";
import { getObjectPath } from "./object-graph.js";

type Node = TrackableObjectGraph["nodes"][number];

export interface KeyChange {
  readonly oldKey: string;
  /** `undefined` for a tensor that is dropped. */
  readonly newKey: string | undefined;
  readonly newVariableName?: string | undefined;
}

const SLOT_SEPARATOR = "/.OPTIMIZER_SLOT/";

export function throwEditError(action: string, key: string, cause: string): never {
  throw new TensorProtoError("INVALID_ARGUMENT", `cannot ${action} ${formatName(key)}: ${cause}`);
}

/** Returns the graph that `keys` spell out, or `undefined` if none of them is an object's. */
export function inferObjectGraph(keys: readonly string[]): TrackableObjectGraph | undefined {
  const graph: TrackableObjectGraph = { nodes: [createNode()] };
  const paths = new PathEditor(graph.nodes);
  for (const key of keys) {
    const path = getObjectPath(key);
    if (path === undefined) continue;
    const name = key.slice(key.lastIndexOf("/") + 1);
    graph.nodes[paths.resolve(path)].attributes.push({ name, fullName: "", checkpointKey: key });
  }
  return graph.nodes.length > 1 ? graph : undefined;
}

/**
 * Applies the changes of all `keys`, and returns the ids of the dropped nodes. With `addsPaths`, a new
 * key is also a path to its variable, so that objects with either attribute name can restore it.
 */
export function editObjectGraph(
  { nodes }: TrackableObjectGraph,
  keys: readonly string[],
  changes: readonly KeyChange[],
  { addsPaths }: { addsPaths: boolean },
): Map<number, string> {
  const nodeIds = new Map<string | undefined, number>();
  nodes.forEach(({ attributes }, id) => {
    for (const { checkpointKey } of attributes) nodeIds.set(getObjectPath(checkpointKey), id);
  });
  nodeIds.delete(undefined);
  const hasRegisteredSaver = nodes.some(({ registeredSaver }) => registeredSaver?.name);
  const dropped = new Map<number, string>();
  const renamed = new Map<number, string>();
  for (const { oldKey, newKey, newVariableName } of changes) {
    const action = newKey === undefined ? "drop" : "rename";
    const id = nodeIds.get(getObjectPath(oldKey));
    if (id === undefined) {
      if (hasRegisteredSaver)
        throwEditError(action, oldKey, "a registered saver may require that key");
    } else if (newKey === undefined) {
      dropped.set(id, oldKey);
    } else {
      const attribute = nodes[id].attributes.find(({ checkpointKey }) => checkpointKey === oldKey);
      if (!attribute || !oldKey.endsWith(VARIABLE_SUFFIX) || nodes[id].attributes.length > 1) {
        throwEditError(
          action,
          oldKey,
          "it is part of an object other than a variable, which requires that key",
        );
      }
      attribute.checkpointKey = newKey;
      attribute.fullName = newVariableName ?? attribute.fullName;
      renamed.set(id, newKey);
    }
  }
  const droppedKeys = new Set(
    changes.filter(({ newKey }) => newKey === undefined).map(({ oldKey }) => oldKey),
  );
  for (const key of keys) {
    const sibling = dropped.get(nodeIds.get(getObjectPath(key)) ?? -1);
    if (sibling === undefined || droppedKeys.has(key)) continue;
    throwEditError(
      "drop",
      sibling,
      `its object also has ${formatName(key)}, and restores both together`,
    );
  }
  dropNodes(nodes, new Set(dropped.keys()));
  if (addsPaths) addPaths(nodes, renamed);
  return dropped;
}

function dropNodes(nodes: Node[], ids: ReadonlySet<number>): void {
  for (const id of ids) nodes[id].attributes = [];
  // An object that has values of its own may also lead to other objects.
  removeEdgesTo(nodes, new Set([...ids].filter((id) => nodes[id].children.length === 0)));
}

function addPaths(nodes: Node[], keysById: ReadonlyMap<number, string>): void {
  const paths = new PathEditor(nodes);
  for (const [id, key] of keysById) {
    const path = getObjectPath(key) as string;
    // A slot is found through its variable and its optimizer, under whichever paths those have.
    if (path.includes(SLOT_SEPARATOR)) continue;
    const previousId = paths.link(path, id);
    if (previousId === undefined || previousId === id || keysById.has(previousId)) continue;
    throwEditError("rename a variable to", key, "that path already leads to another object");
  }
}

function createNode(): Node {
  return TrackableObjectGraph.create({ nodes: [{}] }).nodes[0];
}

/** Follows the paths in keys, and creates the nodes that they lack. */
class PathEditor {
  readonly #edges = new Map<number, Map<string, Node["children"][number]>>();

  constructor(readonly nodes: Node[]) {}

  resolve(path: string): number {
    const [variablePath, slotPath] = path.split(SLOT_SEPARATOR) as [string, string?];
    const id = this.#walk(variablePath === "" ? [] : variablePath.split("/"));
    if (slotPath === undefined) return id;
    const segments = slotPath.split("/");
    const slotName = unescapeSegment(segments.pop() as string);
    const optimizer = this.nodes[this.#walk(segments.filter(Boolean))];
    const slotVariableNodeId = this.nodes.push(createNode()) - 1;
    optimizer.slotVariables.push({ originalVariableNodeId: id, slotName, slotVariableNodeId });
    return slotVariableNodeId;
  }

  /** Makes `path` lead to the node `id`, and returns the node that it led to. */
  link(path: string, id: number): number | undefined {
    const segments = path.split("/");
    const name = segments.pop() as string;
    const edge = this.#getEdge(this.#walk(segments), name, () => id);
    const previousId = edge.nodeId;
    edge.nodeId = id;
    return previousId;
  }

  #walk(segments: readonly string[]): number {
    const addNode = () => this.nodes.push(createNode()) - 1;
    return segments.reduce((id, segment) => this.#getEdge(id, segment, addNode).nodeId, 0);
  }

  #getEdge(id: number, segment: string, getTarget: () => number) {
    const { children } = this.nodes[id];
    let edges = this.#edges.get(id);
    if (!edges) {
      const validChildren = children.filter(({ nodeId }) => nodeId in this.nodes);
      edges = new Map(validChildren.map((edge) => [edge.localName, edge]));
      this.#edges.set(id, edges);
    }
    const localName = unescapeSegment(segment);
    let edge = edges.get(localName);
    if (!edge) {
      edge = { nodeId: getTarget(), localName };
      children.push(edge);
      edges.set(localName, edge);
    }
    return edge;
  }
}

/** In a key, `..` stands for a period and `.S` for a slash. */
function unescapeSegment(segment: string): string {
  return segment.replace(/\.[.S]/g, (escape) => (escape === ".S" ? "/" : "."));
}
