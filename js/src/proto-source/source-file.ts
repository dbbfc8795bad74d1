// Parses one .proto file with protobufjs, and adds the locations that its syntax tree lacks.
import type * as Protobuf from "protobufjs";
import { formatName, TensorProtoError } from "../base/errors.js";
import { replaceUnprintable } from "../base/unprintable.js";
import { encodeText } from "../base/utf8.js";
import { qualifyName } from "./descriptor.js";

export type Parser = Pick<typeof Protobuf, "parse" | "tokenize">;

const MAX_EXCERPT_LENGTH = 200;

export class SourceFile {
  readonly tree: Protobuf.IParserResult;
  /** `"proto2"`, `"proto3"` or an edition's year. */
  edition = "proto2";
  /** The token after `default =`, by field. The syntax tree rounds 64-bit integers. */
  readonly defaultTokens = new Map<string, string>();
  /** By quoted import path, or by the name of a declaration without its package. */
  readonly #lineNumbers = new Map<string, number>();
  readonly #lines: string[];

  constructor(
    parser: Parser,
    readonly path: string | undefined,
    bytes: Uint8Array,
  ) {
    const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
    this.#lines = text.split(/\r\n?|\n/);
    const asciiLines = this.#lines.map(escapeUnicode);
    const result = tryParse(parser, asciiLines);
    if (result instanceof Error) throw this.#createSyntaxError(parser, asciiLines, result);
    this.tree = result;
    this.#scanTokens(parser.tokenize(asciiLines.join("\n"), false));
  }

  /** `subject` is a quoted import path, or the name of a declaration without its package. */
  createError(subject: string, reason: string): TensorProtoError {
    return this.#createErrorAt(this.#lineNumbers.get(subject) ?? 1, reason);
  }

  #createErrorAt(line: number, reason: string): TensorProtoError {
    const text = this.#lines[line - 1].slice(0, MAX_EXCERPT_LENGTH).replaceAll("\t", " ");
    const indent = Math.max(text.search(/\S/), 0);
    return new TensorProtoError("INVALID_SCHEMA", reason, {
      ...(this.path !== undefined && { file: this.path }),
      line,
      column: indent + 1,
      excerpt: `${replaceUnprintable(text, () => "\uFFFD")}\n${" ".repeat(indent)}^`,
    });
  }

  /** The parser's errors have no line property, so this finds the shortest prefix with the error. */
  #createSyntaxError(parser: Parser, lines: string[], error: Error): TensorProtoError {
    let [low, high] = [1, lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const result = tryParse(parser, lines.slice(0, middle));
      if (result instanceof Error && result.message === error.message) high = middle;
      else low = middle + 1;
    }
    const cause = error.message
      .replace(/ \(line \d+\)$/, "")
      .replace(/^illegal [^']*'null'/, "unexpected end of file");
    return this.#createErrorAt(low, `invalid .proto source: ${formatName(cause).slice(1, -1)}`);
  }

  #scanTokens(tokenizer: Protobuf.ITokenizerHandle): void {
    const scopes = [""];
    let statement: string[] = [];
    let member = "";
    const addDeclaration = (name: string): string => {
      const fullName = qualifyName(scopes.at(-1), name);
      if (!this.#lineNumbers.has(fullName)) this.#lineNumbers.set(fullName, tokenizer.line);
      // The parser omits a declaration of this name without an error.
      if (name === "__proto__")
        throw this.createError(fullName, "the name __proto__ is unsupported");
      return fullName;
    };
    for (let token; (token = tokenizer.next()) !== null;) {
      if (token === '"' || token === "'") {
        const value = tokenizer.next() ?? "";
        tokenizer.next();
        if (statement[0] === "import") this.#lineNumbers.set(`"${value}"`, tokenizer.line);
        if (scopes.length === 1 && /^(syntax|edition)$/.test(statement[0])) this.edition = value;
      } else if (token === "{") {
        const index = statement.findIndex((word) => /^(message|enum|group)$/.test(word));
        const name = index < 0 ? undefined : statement.at(index + 1);
        scopes.push(name === undefined ? scopes[scopes.length - 1] : addDeclaration(name));
      } else if (token === "}") {
        scopes.pop();
      } else if (token === "=" && !statement.includes("=")) {
        member = addDeclaration(statement.at(-1) ?? "");
      } else if (statement.at(-1) === "=" && statement.at(-2) === "default") {
        this.defaultTokens.set(member, token);
      }
      if (/^[{};]$/.test(token)) statement = [];
      else statement.push(token);
    }
  }
}

function tryParse(parser: Parser, lines: string[]): Protobuf.IParserResult | Error {
  try {
    return parser.parse(lines.join("\n"), { keepCase: true });
  } catch (error) {
    return error as Error;
  }
}

/** Rewrites characters and `\u` escapes as UTF-8 escapes, so that every parsed string is bytes. */
function escapeUnicode(line: string): string {
  const pattern = /\\\\|\\u([\da-fA-F]{4})|\\U00(0[\da-fA-F]{5}|10[\da-fA-F]{4})|[^\0-\x7f]+/g;
  return line.replace(pattern, (match, shortDigits?: string, longDigits?: string) => {
    if (match === "\\\\") return match;
    const digits = shortDigits ?? longDigits;
    const text = digits === undefined ? match : String.fromCodePoint(Number.parseInt(digits, 16));
    return Array.from(encodeText(text), escapeByte).join("");
  });
}

export function escapeByte(byte: number): string {
  return `\\${byte.toString(8).padStart(3, "0")}`;
}
