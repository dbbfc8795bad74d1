// Finds the strings of a syntax tree, and the path of each.
import { decodeText } from "../base/utf8.js";
import { SYNTAX_BLOCK, SYNTAX_EMPTY_LIST, SYNTAX_STRING } from "../constants.js";
import type { FieldModel, TypeModel } from "../schema/model.js";
import type { SyntaxNode } from "./syntax-tree.js";

export function listStringNodes(
  tree: readonly SyntaxNode[],
  rootType: TypeModel | undefined,
): [path: string, node: SyntaxNode][] {
  const strings: [string, SyntaxNode][] = [];
  // The counts are kept by path, because the blocks of a merged message continue each other's lists.
  const elementCounts = new Map<string, number>();

  function visitValue(node: SyntaxNode, path: string, field: FieldModel | undefined): void {
    if (node.kind === SYNTAX_STRING) strings.push([path, node]);
    if (node.kind !== SYNTAX_BLOCK) return;
    visitMessage(
      node.children,
      `${path}.`,
      field?.value.storage === "message" ? field.value.message : undefined,
    );
  }

  function visitMessage(
    nodes: readonly SyntaxNode[],
    prefix: string,
    type: TypeModel | undefined,
  ): void {
    const groups = Map.groupBy(nodes, ({ name }) => name);
    for (const node of nodes) {
      if (node.kind === SYNTAX_EMPTY_LIST) continue;
      const field = type?.getLayout().fields.find(({ info }) => info.name === node.name);
      const path = prefix + node.name;
      if (field?.key) {
        const entryPath = `${path}[${formatKey(node, field)}]`;
        for (const child of node.children) visitValue(child, entryPath, field);
      } else if (field ? field.isRepeated : node.isInList || groups.get(node.name)?.length !== 1) {
        const index = elementCounts.get(path) ?? 0;
        elementCounts.set(path, index + 1);
        visitValue(node, `${path}[${index}]`, field);
      } else {
        visitValue(node, path, field);
      }
    }
  }

  visitMessage(tree, "", rootType);
  return strings;
}

function formatKey(entry: SyntaxNode, map: FieldModel): string {
  const key = entry.children.findLast(({ name }) => name === "key");
  const text = key ? decodeText(key.bytes) : "";
  return map.key?.storage === "string" ? JSON.stringify(text) : text || "0";
}
