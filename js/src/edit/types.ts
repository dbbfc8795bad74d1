import type { ParseOptions } from "../base/options.js";
import type { AnyMessage, AnyMessageType } from "../message/message-type.js";
import type { Schema } from "../registry/load-schema.js";

export interface DocumentOptions extends ParseOptions {
  /**
   * The message type or its name. By default it is detected. With `null`, or if no type matches,
   * text format is edited by syntax alone.
   */
  type?: string | { readonly typeName: string } | null | undefined;
  /** Your own types, from `loadSchema`. */
  schema?: Schema | undefined;
  /** The file name, which breaks ties between types. */
  name?: string | undefined;
}

export interface EditOptions {
  /** The value is a string of text format, such as `"1e-3"` or `"{ name: 'a' }"`. */
  raw?: boolean | undefined;
  /**
   * The value is a string that a user typed. It is the content of a string or bytes field, and is
   * text format for any other field.
   */
  coerce?: boolean | undefined;
}

export interface PrintValueOptions {
  /** Prints the value as ProtoJSON. */
  json?: boolean | undefined;
}

/** A message in any encoding, which is read and edited by paths such as `node[3].attr["T"].type`. */
export interface MessageDocument {
  readonly encoding: "text" | "json" | "binary";
  /** It is `undefined` for text format that is edited by syntax alone. */
  readonly type: AnyMessageType | undefined;
  /** Other types that match equally well, best first. */
  readonly alternatives: readonly string[];
  /** Returns the value as a decoded message has it, or `undefined` if its parent or element is absent. */
  get(path: string): unknown;
  /** Whether the document sets the value. */
  has(path: string): boolean;
  /**
   * Returns the value as lines: one for each scalar, with strings unquoted, or a message's text
   * format. An unset scalar gives its default; any other absent value gives `undefined`.
   */
  print(path: string, options?: PrintValueOptions): string | undefined;
  /** Replaces the value, and creates the messages that contain it. A failed edit changes nothing. */
  set(path: string, value: unknown, options?: EditOptions): void;
  /** Adds one element to a repeated field. */
  append(path: string, value: unknown, options?: EditOptions): void;
  /** Removes a field, an element or a map entry. Returns false if it was absent. */
  delete(path: string): boolean;
  /** Returns the entire message. */
  toMessage(): AnyMessage;
  /** Returns the content of the file, in its original character encoding. */
  toBytes(): Uint8Array<ArrayBuffer>;
}

/** A range of `TextDocument.toString()`. */
export interface TextSpan {
  /** From 1, as in errors. The column counts characters. */
  readonly line: number;
  readonly column: number;
  /** In UTF-16 code units, as `String.slice` takes them. */
  readonly offset: number;
  readonly length: number;
  readonly text: string;
}

export interface FieldLocation {
  readonly name: TextSpan;
  readonly value: TextSpan;
}

export interface StringLocation {
  readonly path: string;
  /** Includes the quotes, and any adjacent literals. */
  readonly span: TextSpan;
}

/** Text format. An edit changes no byte outside the edited values. */
export interface TextDocument extends MessageDocument {
  readonly encoding: "text";
  readonly hasByteOrderMark: boolean;
  /** Returns where the text sets the value: for a list, its first element. */
  locate(path: string): FieldLocation | undefined;
  /** Returns every string value, in document order. */
  listStrings(): StringLocation[];
  /** Throws if a comment or a `bytes` literal is not UTF-8. `toBytes` keeps such bytes. */
  toString(): string;
}
