import { convertMessage, listUnknownFields, TensorProtoError } from "tensorproto";
import { addBuiltInTypes, requireMessage, type OpenedSource } from "../open-source.ts";
import type { Expansion } from "./branch.ts";
import { type LineMatch, type Lines, printLines, searchLines, sliceLines } from "./lines.ts";
import { Tree } from "./tree.ts";

export type TextEncoding = "text" | "json";

export function printMessage(
  { file, options: { ignoreUnknown } }: OpenedSource,
  encoding: TextEncoding,
): string {
  const { type, bytes } = requireMessage(file);
  const text = convertMessage(type, bytes, { to: encoding, ignoreUnknown, indent: 2 });
  return encoding === "text" ? text : `${text}\n`;
}

/** Prints text format that can be parsed again. Throws if the message has unknown fields. */
export function printParsableText(opened: OpenedSource): string {
  const { type, bytes } = requireMessage(opened.file);
  const path = opened.options.ignoreUnknown ? undefined : listUnknownFields(type, bytes).at(0);
  if (path === undefined) return printMessage(opened, "text");
  const reason = `the message has an unknown field (${path}), which only the binary encoding can hold`;
  throw new TensorProtoError("UNKNOWN_FIELD", reason, { hint: "ignoreUnknown" });
}

/** A file's message, as a tree, as text and as bytes. */
export class MessageApi {
  readonly #opened: OpenedSource;
  #cachedTree: Tree | undefined;
  #printed: { encoding: TextEncoding; lines: Promise<string[]> } | undefined;

  constructor(opened: OpenedSource) {
    this.#opened = opened;
  }

  getRows(start: number, end: number, withDefaults: boolean) {
    return this.#tree.getRows(start, end, withDefaults);
  }

  toggleRow(row: number) {
    this.#tree.toggleRow(row);
  }

  getExpansion() {
    return this.#tree.getExpansion();
  }

  setExpansion(expansion: Expansion) {
    this.#tree.setExpansion(expansion);
  }

  getDetails(row: number, withDefaults: boolean) {
    return this.#tree.getDetails(row, withDefaults);
  }

  findMatches(query: string, withDefaults: boolean) {
    return this.#tree.findMatches(query, withDefaults);
  }

  revealMatch(match: number) {
    return this.#tree.revealMatch(match);
  }

  getBytes(start: number, end: number) {
    const { bytes } = requireMessage(this.#opened.file);
    return { start, bytes: bytes.slice(start, end), count: bytes.length };
  }

  async getText(encoding: TextEncoding): Promise<string> {
    return `${(await this.#printLines(encoding)).join("\n")}\n`;
  }

  async getLines(
    encoding: TextEncoding,
    start: number,
    end: number,
    match?: LineMatch,
  ): Promise<Lines> {
    return sliceLines(await this.#printLines(encoding), start, end, match);
  }

  async findLineMatches(encoding: TextEncoding, query: string) {
    return searchLines(await this.#printLines(encoding), query);
  }

  #printLines(encoding: TextEncoding): Promise<string[]> {
    if (this.#printed?.encoding !== encoding) {
      const size = requireMessage(this.#opened.file).bytes.length;
      this.#printed = {
        encoding,
        lines: printLines(size, () => printMessage(this.#opened, encoding)),
      };
    }
    return this.#printed.lines;
  }

  get #tree(): Tree {
    const { type, message, bytes } = requireMessage(this.#opened.file);
    return (this.#cachedTree ??= new Tree(
      addBuiltInTypes(this.#opened.schema),
      type,
      message,
      bytes,
    ));
  }
}
