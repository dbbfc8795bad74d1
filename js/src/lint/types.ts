import type { StringIntLabelMap } from "../generated/ecosystem.js";
import type { MessageInit } from "../message/message-type.js";

/** Something that parses, but that the program which reads it rejects or ignores. */
export interface Finding {
  /** The `id` of a rule of `listLintRules`. */
  readonly rule: string;
  /** What is wrong. */
  readonly reason: string;
  /** What to change, as an imperative phrase. */
  readonly fix: string;
  /** The edits that `applyFix` makes. They are absent if the fix needs the user's decision. */
  readonly edits?: readonly FieldEdit[];
  /** For a finding in a model's asset, its path within the model. */
  readonly file?: string;
  /** The field, which the config may lack. It is absent for a finding about the whole file. */
  readonly path?: string;
  /** In text format, the line and the character within it, from 1. */
  readonly line?: number;
  readonly column?: number;
}

/** Sets the field at `path`, or deletes it if there is no `value`. */
export interface FieldEdit {
  readonly path: string;
  readonly value?: unknown;
}

export interface LintRule {
  readonly id: string;
  readonly summary: string;
  /** The file of TensorFlow, Serving or the Object Detection API that shows the behavior. */
  readonly source: string;
}

export interface LintOptions {
  /** The label map that a pipeline config's `num_classes` must agree with. */
  labelMap?: MessageInit<StringIntLabelMap> | undefined;
}

export type Problem = Omit<Finding, "rule">;

/** A message within a config. */
export interface MessageNode<T> {
  readonly message: T;
  /** It is empty for the config itself. */
  readonly path: string;
  readonly typeName: string;
  readonly parent: MessageNode<unknown> | undefined;
}

/** The value of a `string` field, or of a `bytes` field that holds short text. */
export interface StringNode {
  readonly value: string;
  readonly path: string;
  readonly fieldName: string;
  readonly isBytes: boolean;
  readonly owner: MessageNode<unknown>;
}

/** What is known about a config besides its message. */
export interface LintContext {
  readonly labelMap?: StringIntLabelMap | undefined;
  /** The path from which `labelMap` was read. */
  readonly labelMapPath?: string | undefined;
}

/** What is known about a file besides its message. */
export interface FileNode {
  /** The stored content of a text-format or JSON file. */
  readonly text?: Uint8Array | undefined;
  readonly warmup?: WarmupFile | undefined;
}

export interface WarmupFile {
  /** Its path within a model, if it is not the linted file itself. */
  readonly assetPath: string | undefined;
  /** If it is not an uncompressed file of PredictionLog records, what it is. */
  readonly actual: string | undefined;
  /** It is counted only as far as the limit requires. */
  readonly recordCount: number;
}

type MessageCheck = (node: MessageNode<never>, context: LintContext) => Iterable<Problem>;

export interface Rule extends LintRule {
  /** By the full name of the type that each one checks. */
  readonly messages?: Readonly<Record<string, MessageCheck>>;
  readonly checkString?: (node: StringNode) => Iterable<Problem>;
  readonly checkFile?: (node: FileNode) => Iterable<Problem>;
}

export function getFieldPath({ path }: Pick<MessageNode<unknown>, "path">, name: string): string {
  return path === "" ? name : `${path}.${name}`;
}
