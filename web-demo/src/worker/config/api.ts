import {
  type AnyMessageType,
  applyFix,
  type ByteLanguage,
  byteLanguages,
  type Finding,
  formatBytes,
  formatText,
  guessByteLanguage,
  lintText,
  listUnknownFields,
  type OpenedFile,
  parseBytes,
  showUnknown,
  suggestTextFixes,
  TensorProtoError,
  type TextFix,
} from "tensorproto";
import { type ErrorData, toErrorData } from "../errors.ts";
import { printParsableText } from "../message/api.ts";
import {
  addBuiltInTypes,
  encodeEdits,
  getStoredEncoding,
  listSkippedFields,
  type OpenedSource,
  requireMessage,
} from "../open-source.ts";
import type { EditedText, EditorSource, Source } from "../source.ts";
import { encodeText, readStorage } from "../storage.ts";
import { type FieldHelp, listFieldHelp } from "./help.ts";
import { readLabelMap } from "./label-map.ts";

export interface EncodedMessage {
  readonly size: number;
  readonly literals: [ByteLanguage, string][];
}

/** It has either `encoded` or `error`. */
export interface CompileResult {
  readonly encoded?: EncodedMessage;
  readonly error?: ErrorData;
  /** The unknown fields that `ignoreUnknown` omitted from `encoded`. */
  readonly warnings: readonly ErrorData[];
}

export interface PastedMessage {
  readonly language: ByteLanguage;
  /** The decoded message in text format. */
  readonly text: string;
  /** Whether the paste is also a text-format value or numbers, such as `[8, 1]` or `10 10`. */
  readonly isAmbiguous: boolean;
}

/** For a larger message, formatting nine literals on every keystroke is too slow. */
const MAX_MESSAGE_BYTES = 32_000;
const MAX_FILE_BYTES = 1_000_000;
const DECIMAL_NUMBERS = /^[\d\s,]+$/;

export function isEditable({ bytes, size = 0 }: OpenedFile): boolean {
  return size <= MAX_FILE_BYTES && bytes !== undefined && bytes.length <= MAX_MESSAGE_BYTES;
}

/** Reads a text-format file without parsing it, so that an invalid one can be repaired. */
export async function readTextSource({ files: [{ file }] }: Source): Promise<EditorSource> {
  const storage = await readStorage(file, "text");
  return { text: storage.text.replaceAll("\r\n", "\n"), storage, skippedFields: [] };
}

/** The editor's remote interface. */
export class ConfigApi {
  readonly #opened: OpenedSource;

  constructor(opened: OpenedSource) {
    this.#opened = opened;
  }

  async readEditorSource(): Promise<EditorSource> {
    const opened = this.#opened;
    const encoding = getStoredEncoding(opened);
    if (encoding === "text") return readTextSource(opened.source);
    const storage = encoding && (await readStorage(opened.source.files[0].file, encoding));
    return { text: printParsableText(opened), storage, skippedFields: listSkippedFields(opened) };
  }

  compileText(edits: EditedText): CompileResult {
    const strict = this.#encodeText(edits, false);
    if (!strict.error || !this.#opened.options.ignoreUnknown) return strict;
    const lenient = this.#encodeText(edits, true);
    if (lenient.error) return lenient;
    // The strict error is that of the first skipped field, and suggests the nearest valid name.
    return { ...lenient, warnings: [strict.error, ...lenient.warnings.slice(1)] };
  }

  /** Lints valid text. `labelMapFile` is a label map that was dropped with it. */
  async lintText(
    { text, original }: EditedText,
    labelMapFile: File | undefined,
  ): Promise<Finding[]> {
    const labelMap = labelMapFile && (await readLabelMap(labelMapFile));
    const charset = original.storage?.charset;
    const content = original.storage?.hasByteOrderMark
      ? encodeText(`\uFEFF${text}`, charset)
      : encodeEdits({ text, original });
    return lintText(content, { ...this.#documentOptions, labelMap });
  }

  /** Lists the fixes for the first error, or for the first field that `ignoreUnknown` skips. */
  suggestFixes(text: string): TextFix[] {
    const { schema, options } = this.#opened;
    const fixOptions = { type: this.#type, schema: options.schema && schema };
    const fixes = suggestTextFixes(text, { ...fixOptions, ignoreUnknown: options.ignoreUnknown });
    return fixes.length > 0 || !options.ignoreUnknown ? fixes : suggestTextFixes(text, fixOptions);
  }

  applyFix(edits: EditedText, finding: Finding): string {
    const bytes = applyFix(encodeEdits(edits), finding, this.#documentOptions);
    const isLatin1 = edits.original.storage?.charset === "latin1";
    return new TextDecoder(isLatin1 ? "latin1" : "utf-8").decode(bytes);
  }

  formatText(text: string): string {
    return formatText(text);
  }

  get #documentOptions() {
    return { type: this.#type, ignoreUnknown: this.#opened.options.ignoreUnknown };
  }

  #encodeText(edits: EditedText, ignoreUnknown: boolean): CompileResult {
    const warnings: ErrorData[] = [];
    try {
      const message = this.#type.fromText(encodeEdits(edits), {
        ignoreUnknown,
        onIgnored: ({ path, line, column }) =>
          warnings.push({ reason: `unknown field ${path}`, line, column }),
      });
      const bytes = this.#type.encode(message);
      const literals = byteLanguages.map((name): [ByteLanguage, string] => [
        name,
        formatBytes(bytes, name).trimEnd(),
      ]);
      return { encoded: { size: bytes.length, literals }, warnings };
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      return { error: toErrorData(error), warnings: [] };
    }
  }

  /**
   * Decodes a pasted byte literal. Returns `undefined` if `pasted` is not a literal or sets no field.
   * Throws if it is not a message of the editor's type, unless it is also a text-format value.
   */
  decodePaste(pasted: string): PastedMessage | undefined {
    const language = guessByteLanguage(pasted);
    if (!language) return undefined;
    const isAmbiguous = DECIMAL_NUMBERS.test(pasted) || isTextFormatValue(pasted);
    try {
      const message = this.#type.decode(parseBytes(pasted, language));
      const path = listUnknownFields(this.#type, message).at(0);
      if (path) throw new TensorProtoError("UNKNOWN_FIELD", `field ${path} is not in the schema`);
      const text = this.#type.toText(message);
      return text === "" ? undefined : { language, text, isAmbiguous };
    } catch (error) {
      if (isAmbiguous && error instanceof TensorProtoError) return undefined;
      throw error;
    }
  }

  /** Lists the fields of the nested message that the field names in `path` lead to. */
  listFieldHelp(path: readonly string[]): FieldHelp[] {
    return listFieldHelp(addBuiltInTypes(this.#opened.schema), this.#type, path);
  }

  get #type(): AnyMessageType {
    return requireMessage(this.#opened.file).type;
  }
}

function isTextFormatValue(text: string): boolean {
  try {
    return showUnknown(`value: ${text}`).encoding === "text";
  } catch (error) {
    if (error instanceof TensorProtoError) return false;
    throw error;
  }
}
