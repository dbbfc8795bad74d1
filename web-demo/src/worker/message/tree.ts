import type { AnyMessage, AnyMessageType, Schema } from "tensorproto";
import { describe } from "tensorproto/descriptions";
import { createRange } from "../../ui/format.ts";
import { Branch, type Expansion } from "./branch.ts";
import type { Token, TreeNode } from "./node.ts";
import { NodeFactory } from "./nodes.ts";
import { type ByteRange, mergeSpans, createRootSpan } from "./spans.ts";
import { formatDeclaredType } from "./scalars.ts";
import { MAX_MATCHES, searchTree } from "./search.ts";

export interface TreeRow extends Pick<TreeNode, "name" | "mark"> {
  readonly depth: number;
  readonly parentRow: number;
  /** The row's position among its siblings, from 1. */
  readonly position: number;
  readonly siblingCount: number;
  readonly text: string;
  readonly token: Token;
  readonly description: string | undefined;
  /** It is `undefined` for a leaf. */
  readonly isExpanded: boolean | undefined;
}

export interface TreePage {
  readonly start: number;
  readonly rows: TreeRow[];
  readonly count: number;
}

export interface FieldDetails extends Pick<TreeNode, "mark"> {
  readonly path: string;
  readonly declaration: string | undefined;
  readonly description: string | undefined;
  readonly value: string | undefined;
  readonly ranges: ByteRange[];
}

/** A message opens with as many levels expanded as fit in this many rows. */
const INITIAL_ROW_COUNT = 60;
const MAX_ROW_LENGTH = 200;
const MAX_DETAIL_LENGTH = 2000;
const MAX_RANGES = 1000;

/** A message as expandable rows. */
export class Tree {
  readonly #root: Branch;
  readonly #bytes: Uint8Array;
  #withDefaults = false;
  #matches: number[][] = [];

  constructor(schema: Schema, type: AnyMessageType, message: AnyMessage, bytes: Uint8Array) {
    const content = new NodeFactory(schema).createMessageContent(type, message);
    this.#root = new Branch({ name: "", findSpans: () => [createRootSpan(bytes)], ...content });
    this.#bytes = bytes;
    this.#expandInitialRows();
  }

  getRows(start: number, end: number, withDefaults: boolean): TreePage {
    this.#withDefaults = withDefaults;
    const count = this.#root.countRows(withDefaults);
    return {
      start,
      count,
      rows: createRange(start, Math.min(end, count)).map((row) => this.#createRow(row)),
    };
  }

  toggleRow(row: number): void {
    const { branch, index } = this.#root.findRow(row, this.#withDefaults);
    if (branch.isExpanded(index)) branch.collapseChild(index);
    else branch.expandChild(index);
  }

  getExpansion(): Expansion {
    return this.#root.getExpansion();
  }

  setExpansion(expansion: Expansion): void {
    this.#root.setExpansion(expansion);
  }

  getDetails(row: number, withDefaults: boolean): FieldDetails | undefined {
    this.#withDefaults = withDefaults;
    if (row >= this.#root.countRows(withDefaults)) return undefined;
    const { branch, index } = this.#root.findRow(row, this.#withDefaults);
    const node = branch.node.children.getChild(index);
    const { field, mark } = node;
    const spans = node.findSpans(this.#bytes, branch.getChildSpans(this.#bytes));
    return {
      path: branch.getPath(node),
      declaration: field && `${formatDeclaredType(field)} ${field.name} = ${field.number}`,
      description: getDescription(node),
      value: node.token === "note" ? undefined : node.formatText(MAX_DETAIL_LENGTH),
      mark,
      ranges: mergeSpans(spans).slice(0, MAX_RANGES),
    };
  }

  findMatches(query: string, withDefaults: boolean): { count: number; hasMore: boolean } {
    this.#withDefaults = withDefaults;
    this.#matches = searchTree(this.#root.node.children, query, withDefaults);
    return { count: this.#matches.length, hasMore: this.#matches.length === MAX_MATCHES };
  }

  /** Expands the ancestors of one match of the last search, and returns its row index. */
  revealMatch(match: number): number {
    const indexPath = this.#matches.at(match) ?? [];
    let branch: Branch | undefined = this.#root;
    let row = -1;
    for (const [depth, index] of indexPath.entries()) {
      row += 1 + (branch?.countRows(this.#withDefaults, index) ?? 0);
      if (depth < indexPath.length - 1) branch = branch?.expandChild(index);
    }
    return row;
  }

  #createRow(row: number): TreeRow {
    const { branch, index, depth, parentRow } = this.#root.findRow(row, this.#withDefaults);
    const node = branch.node.children.getChild(index);
    const { name, mark, token, children } = node;
    const isExpanded = children?.getCount(this.#withDefaults)
      ? branch.isExpanded(index)
      : undefined;
    return {
      name,
      mark,
      token,
      depth,
      parentRow,
      isExpanded,
      position: index + 1,
      siblingCount: branch.node.children.getCount(this.#withDefaults),
      text: isExpanded ? "" : node.formatText(MAX_ROW_LENGTH),
      description: name === node.field?.name ? getDescription(node) : undefined,
    };
  }

  #expandInitialRows(): void {
    let rows = this.#root.countRows(false);
    const queue = [this.#root];
    for (const branch of queue) {
      const { children } = branch.node;
      const count = children.getCount(false);
      for (let i = 0; i < count && rows < INITIAL_ROW_COUNT; i++) {
        const inner = children.getChild(i).children;
        // An only child is expanded regardless of its size.
        if (!inner || inner.areNumbers) continue;
        if (count > 1 && rows + inner.getCount(false) > INITIAL_ROW_COUNT) continue;
        rows += inner.getCount(false);
        const expanded = branch.expandChild(i);
        if (expanded) queue.push(expanded);
      }
    }
  }
}

function getDescription({ field, owner = "" }: TreeNode): string | undefined {
  return field && (describe(owner, field.name) ?? describe(field.typeName ?? ""));
}
