import type { Children } from "./node.ts";

export const MAX_MATCHES = 10_000;
/** Longer lists of numbers are tensors' values, which would take minutes to print. */
const MAX_SEARCHED_NUMBERS = 1000;
const MAX_SEARCHED_LENGTH = 1000;

/** Returns the index path of each node whose name or value contains `query`. */
export function searchTree(root: Children, query: string, withDefaults: boolean): number[][] {
  const searchText = query.toLowerCase();
  const matches: number[][] = [];
  const indexPath: number[] = [];

  function visitChildren(children: Children) {
    const count = children.getCount(withDefaults);
    if (children.areNumbers && count > MAX_SEARCHED_NUMBERS) return;
    for (let i = 0; i < count && matches.length < MAX_MATCHES; i++) {
      const node = children.getChild(i);
      const name = /^\[\d+\]$/.test(node.name) ? "" : node.name;
      const text = node.children ? name : `${name}: ${node.formatText(MAX_SEARCHED_LENGTH)}`;
      indexPath.push(i);
      if (text.toLowerCase().includes(searchText)) matches.push([...indexPath]);
      if (node.children) visitChildren(node.children);
      indexPath.pop();
    }
  }

  visitChildren(root);
  return matches;
}
