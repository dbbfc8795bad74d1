import { TensorProtoError } from "../base/errors.js";
import { decodeText, tryDecodeText } from "../base/utf8.js";
import { ENCODING_TEXT, SOURCE_SPAN_WORDS } from "../constants.js";
import { getTypeModel } from "../message/message-type.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore } from "../wasm/full.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { Document, type DocumentInit } from "./document.js";
import { listStringNodes } from "./string-paths.js";
import { readSyntaxTree } from "./syntax-tree.js";
import type { FieldLocation, StringLocation, TextDocument, TextSpan } from "./types.js";
import { writeText } from "./write-value.js";

export class TextFormatDocument extends Document<"text"> implements TextDocument {
  readonly hasByteOrderMark: boolean;

  constructor(init: DocumentInit<"text">) {
    super(init);
    this.hasByteOrderMark = init.byteOrderMark !== undefined;
  }

  locate(path: string): FieldLocation | undefined {
    const bytes = this.getContent();
    const [words] = this.runCall(() => {
      const core = getFullCore();
      const type = this.type ? getTypeModel(this.type).getAddressWithAny() : 0;
      const document = core.createDocument(
        ENCODING_TEXT,
        type,
        copyBytesToWasm(bytes),
        bytes.length,
        0,
        0,
      );
      return readColumns(core.locateValue(document, ...writeText(path, "a path")), [Uint32Array]);
    });
    if (words.length === 0) return undefined;
    const readSpan = this.#createSpanReader(bytes);
    return { name: readSpan(words), value: readSpan(words.subarray(SOURCE_SPAN_WORDS)) };
  }

  listStrings(): StringLocation[] {
    const bytes = this.getContent();
    const readSpan = this.#createSpanReader(bytes);
    return this.runCall(() => {
      const tree = readSyntaxTree(copyBytesToWasm(bytes), bytes.length);
      const strings = listStringNodes(tree, this.type && getTypeModel(this.type));
      return strings.map(([path, node]) => ({ path, span: readSpan(node.span) }));
    });
  }

  override toString(): string {
    const text = tryDecodeText(this.getContent());
    if (text !== undefined) return this.hasByteOrderMark ? `\uFEFF${text}` : text;
    const reason = "a comment or a literal is not UTF-8, so only bytes can hold the document";
    throw new TensorProtoError("INVALID_UTF8", reason);
  }

  /** The result converts the words of C++ `SourceSpan`s, which must be in ascending order. */
  #createSpanReader(bytes: Uint8Array): (words: Uint32Array) => TextSpan {
    let [position, offset] = [0, this.hasByteOrderMark ? 1 : 0];
    return ([start, size, line, column]) => {
      offset += decodeText(bytes.subarray(position, start)).length;
      position = start;
      const text = decodeText(bytes.subarray(start, start + size));
      return { line, column, offset, length: text.length, text };
    };
  }
}
