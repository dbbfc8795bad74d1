import type { FieldInfo } from "tensorproto";
import type { Span } from "./spans.ts";

/** The highlighting class of a value. `"note"` is a generated summary of a node's children. */
export type Token = "number" | "string" | "word" | "note";

/** One row of the tree. Children are created on demand. */
export interface TreeNode {
  /** A field's name, or an index or key in brackets. */
  readonly name: string;
  readonly token: Token;
  readonly formatText: (maxLength: number) => string;
  /** The field that this node is, or is an element of. `owner` is the type that declares it. */
  readonly field?: FieldInfo;
  readonly owner?: string;
  readonly mark?: "default" | "unknown";
  readonly children?: Children;
  /** Returns this node's spans, given the spans that contain its parent's children. */
  readonly findSpans: (bytes: Uint8Array, parentSpans: readonly Span[]) => readonly Span[];
  /** Returns the spans that contain this node's children, if they differ from `ownSpans`. */
  readonly findChildSpans?: (bytes: Uint8Array, ownSpans: readonly Span[]) => readonly Span[];
}

export interface Children {
  /** Defaults come last, so that showing them moves no other child. */
  readonly getCount: (withDefaults: boolean) => number;
  readonly getChild: (index: number) => TreeNode;
  /** Whether the children are numbers. Such a list has an inline preview and starts collapsed. */
  readonly areNumbers?: boolean;
}

/** The properties of a node that depend only on its value. */
export type Content = Pick<TreeNode, "token" | "formatText" | "children">;
