import type { Children, TreeNode } from "./node.ts";
import type { Span } from "./spans.ts";

/** Identifies a row by its expanded parent and its child index. */
export interface Position {
  readonly branch: Branch;
  readonly index: number;
  readonly depth: number;
  /** The row of its parent, or -1 at the top. */
  readonly parentRow: number;
}

/** The expanded children of a node by index, each with its own. */
export type Expansion = readonly (readonly [number, Expansion])[];

/**
 * An expanded node. Only expanded nodes are stored, so memory does not depend on the length of a
 * list. A row is located by counting the rows of the expanded children before it.
 */
export class Branch {
  readonly #expanded = new Map<number, Branch>();
  #spans: readonly Span[] | undefined;

  constructor(
    readonly node: TreeNode & { children: Children },
    readonly parent?: Branch,
  ) {}

  isExpanded(index: number): boolean {
    return this.#expanded.has(index);
  }

  /** Expands the child at `index`. Returns `undefined` if it is a leaf. */
  expandChild(index: number): Branch | undefined {
    if (!this.isExpanded(index)) {
      const { children, ...node } = this.node.children.getChild(index);
      if (children) this.#expanded.set(index, new Branch({ ...node, children }, this));
    }
    return this.#expanded.get(index);
  }

  collapseChild(index: number): void {
    this.#expanded.delete(index);
  }

  getExpansion(): Expansion {
    return Array.from(this.#expanded, ([index, branch]) => [index, branch.getExpansion()]);
  }

  /** An edit may have removed some of the children in `expansion`. */
  setExpansion(expansion: Expansion): void {
    this.#expanded.clear();
    const count = this.node.children.getCount(true);
    for (const [index, inner] of expansion) {
      if (index < count) this.expandChild(index)?.setExpansion(inner);
    }
  }

  /** Counts the rows of the first `end` children and of their expanded descendants. */
  countRows(withDefaults: boolean, end = this.node.children.getCount(withDefaults)): number {
    let count = end;
    for (const [index, branch] of this.#expanded) {
      if (index < end) count += branch.countRows(withDefaults);
    }
    return count;
  }

  /** `row` counts from this branch's first child. */
  findRow(row: number, withDefaults: boolean, depth = 0, parentRow = -1): Position {
    let expandedRowCount = 0;
    for (const [index, branch] of [...this.#expanded].sort(([a], [b]) => a - b)) {
      const ownRow = index + expandedRowCount;
      if (row <= ownRow) break;
      const size = branch.countRows(withDefaults);
      if (row <= ownRow + size) {
        return branch.findRow(row - ownRow - 1, withDefaults, depth + 1, parentRow + 1 + ownRow);
      }
      expandedRowCount += size;
    }
    return { branch: this, index: row - expandedRowCount, depth, parentRow };
  }

  /** Returns the spans whose payloads contain this node's children. */
  getChildSpans(bytes: Uint8Array): readonly Span[] {
    if (this.#spans) return this.#spans;
    const ownSpans = this.node.findSpans(bytes, this.parent?.getChildSpans(bytes) ?? []);
    return (this.#spans = this.node.findChildSpans?.(bytes, ownSpans) ?? ownSpans);
  }

  /** Returns the field path of a child, such as `node[3].attr["T"]`. */
  getPath({ name }: TreeNode): string {
    if (!this.parent) return name;
    return this.parent.getPath(this.node) + (name.startsWith("[") ? name : `.${name}`);
  }
}
