// TensorFlow numbers its traced functions and captured tensors from a counter of the process, so two
// saves of one model differ in those numbers. This gives one graph the numbers of the other.
import { decodeText, encodeText } from "../base/utf8.js";
import type {
  AttrValue,
  FunctionDef,
  GraphDef,
  MetaGraphDef,
  NameAttrList,
  NodeDef,
  SavedObjectGraph,
} from "../generated/messages.js";

type Graph = Partial<Pick<MetaGraphDef, "graphDef" | "objectGraphDef">>;
type Attributes = Record<string, AttrValue>;
type Renames = ReadonlyMap<string, string>;

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** The attributes whose strings contain an id. */
const ID_ATTRIBUTES = [
  "_gradient_op_type",
  "_user_specified_name",
  "api_implements",
  "shared_name",
];

/** Renames in `graph`, which it modifies, what `reference` names equally except for an id. */
export function adoptGeneratedNames(graph: Graph, reference: Graph): void {
  if (!graph.graphDef || !reference.graphDef) return;
  const [functions, referenceFunctions] = [graph, reference].map(
    ({ graphDef }) => graphDef?.library?.function ?? [],
  );
  const renames = matchFunctionNames(functions.map(getName), referenceFunctions.map(getName));
  const referencesByName = new Map(referenceFunctions.map((each) => [getName(each), each]));
  renameInNodes(graph.graphDef.node, reference.graphDef.node, renames);
  for (const definition of functions) {
    const name = rename(getName(definition), renames);
    if (definition.signature) definition.signature.name = name;
    renameInFunction(definition, referencesByName.get(name), renames);
  }
  renameInLibrary(graph.graphDef, reference.graphDef, renames);
  if (graph.objectGraphDef) renameInObjectGraph(graph.objectGraphDef, renames);
}

const getName = ({ signature }: FunctionDef) => signature?.name ?? "";
const rename = (name: string, renames: Renames) => renames.get(name) ?? name;

/** Replaces each id, as in `while_body_12_grad_345`, by a placeholder. */
function maskIds(name: string): string {
  return name.replace(UUID, "#").replace(/(?<=^|[_-]|key_value_init)\d+(?=$|[_/-])/g, "#");
}

/** A function's own id ends its name. Other numbers may be part of a layer's name, as in `dense_1`. */
function getStem(name: string): string {
  return name.replace(/(?:_\d+(?:_grad|_rewritten)*)+$/, maskIds);
}

/** Functions with one stem correspond in the order of their ids, which is the order of tracing. */
function matchFunctionNames(names: string[], referenceNames: string[]): Renames {
  const referenceGroups = Map.groupBy(referenceNames, getStem);
  const compareIds = (a: string, b: string) => a.length - b.length || (a < b ? -1 : 1);
  const renames = new Map<string, string>();
  for (const [stem, group] of Map.groupBy(names, getStem)) {
    let [own, other] = [new Set(group), new Set(referenceGroups.get(stem))];
    if (own.size !== other.size) [own, other] = [own.difference(other), other.difference(own)];
    const sortedNames = [...own].sort(compareIds);
    for (const [index, name] of [...other].sort(compareIds).slice(0, own.size).entries()) {
      renames.set(sortedNames[index], name);
    }
  }
  return renames;
}

function renameInFunction(
  definition: FunctionDef,
  reference: FunctionDef | undefined,
  renames: Renames,
): void {
  if (reference) adoptLocalNames(definition, reference);
  renameInAttributes(definition.attr, reference?.attr, renames);
  for (const [index, { attr }] of Object.entries(definition.argAttr)) {
    const referenceArgument = reference?.argAttr[Number(index)];
    renameInAttributes(attr, referenceArgument?.attr, renames);
  }
  renameInNodes(definition.nodeDef, reference?.nodeDef ?? [], renames);
}

/** An argument that captures a tensor has the tensor's id, and a table's initializer has its own. */
function adoptLocalNames(definition: FunctionDef, reference: FunctionDef): void {
  const { signature, nodeDef } = definition;
  const inputs = signature?.inputArg ?? [];
  const referenceInputs = reference.signature?.inputArg ?? [];
  const isSameList =
    inputs.length === referenceInputs.length &&
    inputs.every(({ name }, i) => maskIds(name) === maskIds(referenceInputs[i].name));
  if (!signature || !isSameList) return;
  const renames = new Map(inputs.map(({ name }, i) => [name, referenceInputs[i].name]));
  const listInitializers = ({ nodeDef: nodes }: FunctionDef) =>
    nodes.map(({ name }) => name).filter((name) => name.startsWith("key_value_init"));
  const referenceInitializers = listInitializers(reference);
  for (const [index, name] of listInitializers(definition).entries()) {
    const referenceName = referenceInitializers.at(index) ?? "";
    if (maskIds(name) === maskIds(referenceName)) renames.set(name, referenceName);
  }
  // An input is `argument`, `node:output:0` or `^node`.
  const renameInput = (input: string) => input.replace(/[^^:]+/, (name) => rename(name, renames));
  for (const item of [...inputs, ...nodeDef]) item.name = renameInput(item.name);
  for (const node of nodeDef) node.input = node.input.map(renameInput);
  signature.controlOutput = signature.controlOutput.map(renameInput);
  definition.controlRet = Object.fromEntries(
    Object.entries(definition.controlRet).map(([key, node]) => [
      renameInput(key),
      renameInput(node),
    ]),
  );
  definition.ret = Object.fromEntries(
    Object.entries(definition.ret).map(([output, input]) => [output, renameInput(input)]),
  );
}

function renameInNodes(nodes: NodeDef[], referenceNodes: NodeDef[], renames: Renames): void {
  const referencesByName = new Map(referenceNodes.map((node) => [node.name, node]));
  for (const node of nodes) {
    node.op = rename(node.op, renames);
    renameInAttributes(node.attr, referencesByName.get(node.name)?.attr, renames);
  }
}

function renameInAttributes(
  attributes: Attributes,
  reference: Partial<Attributes> | undefined,
  renames: Renames,
): void {
  const renameCallee = (callee: NameAttrList) => {
    callee.name = rename(callee.name, renames);
    renameInAttributes(callee.attr, undefined, renames);
  };
  for (const [key, value] of Object.entries(attributes)) {
    if (value.func) renameCallee(value.func);
    value.list?.func.forEach(renameCallee);
    if (!value.s) continue;
    if (key.endsWith("_function_name")) {
      const newName = renames.get(decodeText(value.s));
      if (newName !== undefined) value.s = encodeText(newName);
    }
    const referenceBytes = ID_ATTRIBUTES.includes(key) ? reference?.[key]?.s : undefined;
    if (referenceBytes && differOnlyById(key, decodeText(value.s), decodeText(referenceBytes))) {
      value.s = referenceBytes;
    }
  }
}

function differOnlyById(key: string, a: string, b: string): boolean {
  if (key !== "shared_name") return maskIds(a) === maskIds(b);
  // A variable's shared name is its own. A table's has a UUID or a counter.
  const maskTableId = (name: string) =>
    name.replace(UUID, "#").replace(/^(table_)?\d+(_load_\d+_\d+)*$/, "#");
  return maskTableId(a) === maskTableId(b);
}

function renameInLibrary({ library }: GraphDef, reference: GraphDef, renames: Renames): void {
  if (!library) return;
  const referenceTypes = new Map(
    reference.library?.registeredGradients.map((each) => [
      each.gradientFunc,
      each.registeredOpType,
    ]),
  );
  for (const gradient of library.gradient) {
    gradient.functionName = rename(gradient.functionName, renames);
    gradient.gradientFunc = rename(gradient.gradientFunc, renames);
  }
  for (const gradient of library.registeredGradients) {
    gradient.gradientFunc = rename(gradient.gradientFunc, renames);
    const type = referenceTypes.get(gradient.gradientFunc);
    if (type && maskIds(type) === maskIds(gradient.registeredOpType))
      gradient.registeredOpType = type;
  }
  // The library's order is that of a hash table over the names.
  sortLike(library.function, reference.library?.function ?? [], getName);
  const referenceGradients = reference.library?.registeredGradients ?? [];
  sortLike(library.registeredGradients, referenceGradients, ({ gradientFunc }) => gradientFunc);
}

/** Gives `items` the order of their keys in `reference`, with the other items last. */
export function sortLike<T>(items: T[], reference: T[], getKey: (item: T) => string): void {
  const indices = new Map(reference.map((item, index) => [getKey(item), index]));
  const getIndex = (item: T) => indices.get(getKey(item)) ?? indices.size;
  items.sort((a, b) => getIndex(a) - getIndex(b));
}

function renameInObjectGraph(graph: SavedObjectGraph, renames: Renames): void {
  graph.concreteFunctions = Object.fromEntries(
    Object.entries(graph.concreteFunctions).map(([name, value]) => [rename(name, renames), value]),
  );
  for (const { function: polymorphic, bareConcreteFunction: bare, capturedTensor } of graph.nodes) {
    if (polymorphic) {
      polymorphic.concreteFunctions = polymorphic.concreteFunctions.map((name) =>
        rename(name, renames),
      );
    }
    if (bare) bare.concreteFunctionName = rename(bare.concreteFunctionName, renames);
    if (capturedTensor)
      capturedTensor.concreteFunction = rename(capturedTensor.concreteFunction, renames);
  }
}
