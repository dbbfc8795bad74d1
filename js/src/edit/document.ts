import { copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import type { ParseOptions } from "../base/options.js";
import {
  ENCODING_BINARY,
  ENCODING_JSON,
  ENCODING_TEXT,
  OPERATION_APPEND,
  OPERATION_DELETE,
  OPERATION_SET,
  VALUE_ARGUMENT,
  VALUE_FLAT,
  VALUE_GENERATED,
  VALUE_RAW,
} from "../constants.js";
import { readResult } from "../marshal/read.js";
import { type AnyMessage, type AnyMessageType, getTypeModel } from "../message/message-type.js";
import type { TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { U32, viewHeap } from "../wasm/heap.js";
import { copyBytes } from "../wasm/host.js";
import { copyBytesToWasm, readTextResult } from "../wasm/transfer.js";
import { type ByteOrderMark, encodeContent } from "./byte-order-mark.js";
import { FoldedContent } from "./folded-content.js";
import { convertToObject, readSyntaxTree } from "./syntax-tree.js";
import type { EditOptions, MessageDocument, PrintValueOptions } from "./types.js";
import { formatUntypedValue } from "./untyped-value.js";
import { type TypedStep, writeText, writeTypedValue, type WrittenValue } from "./write-value.js";

export interface DocumentInit<Encoding extends MessageDocument["encoding"]> {
  readonly encoding: Encoding;
  readonly type: AnyMessageType | undefined;
  readonly alternatives: readonly string[];
  /** Valid content that the document owns. Text is UTF-8 without its byte order mark. */
  readonly bytes: Uint8Array;
  readonly byteOrderMark: ByteOrderMark | undefined;
  readonly options: ParseOptions;
}

/** A binding that takes a C++ `Document` and a path. */
type PathBinding = (document: Address, path: Address, pathSize: number) => Address;

const ENCODINGS = { text: ENCODING_TEXT, json: ENCODING_JSON, binary: ENCODING_BINARY };

export class Document<Encoding extends MessageDocument["encoding"]> implements MessageDocument {
  readonly encoding: Encoding;
  readonly type: AnyMessageType | undefined;
  readonly alternatives: readonly string[];
  readonly #model: TypeModel | undefined;
  readonly #byteOrderMark: ByteOrderMark | undefined;
  readonly #options: ParseOptions;
  readonly #content: FoldedContent;

  constructor({
    encoding,
    type,
    alternatives,
    bytes,
    byteOrderMark,
    options,
  }: DocumentInit<Encoding>) {
    this.encoding = encoding;
    this.type = type;
    this.alternatives = alternatives;
    this.#model = type && getTypeModel(type);
    this.#byteOrderMark = byteOrderMark;
    this.#options = options;
    this.#content = new FoldedContent(ENCODINGS[encoding], bytes);
  }

  get(path: string): unknown {
    return this.runCall(() => this.#readValue(this.#select(path)));
  }

  has(path: string): boolean {
    return this.runCall(() => this.#select(path).isPresent);
  }

  print(path: string, options?: PrintValueOptions): string | undefined {
    const isJson = checkOptions(options)?.json === true;
    return this.runCall(() => {
      const selection = this.#select(path);
      if (!selection.isPrintable) return undefined;
      if (selection.step || !isJson) {
        return readTextResult(getFullCore().printSelection(selection.address, isJson));
      }
      return `${JSON.stringify(this.#readValue(selection), convertToJsonValue, 2)}\n`;
    });
  }

  set(path: string, value: unknown, options?: EditOptions): void {
    this.#write(OPERATION_SET, path, value, checkOptions(options));
  }

  append(path: string, value: unknown, options?: EditOptions): void {
    this.#write(OPERATION_APPEND, path, value, checkOptions(options));
  }

  delete(path: string): boolean {
    return this.runCall(() => this.#edit(OPERATION_DELETE, path, [VALUE_FLAT, 0, 0]));
  }

  toMessage(): AnyMessage {
    const { type, encoding } = this;
    if (type && encoding === "binary")
      return type.decode(this.toBytes(), { ...this.#options, ignoreUnknown: false });
    const bytes = this.getContent();
    if (type) return (encoding === "text" ? type.fromText : type.fromJson)(bytes, this.#options);
    return this.runCall(() =>
      convertToObject(readSyntaxTree(copyBytesToWasm(bytes), bytes.length)),
    );
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return encodeContent(this.#content.listChunks(), this.#byteOrderMark);
  }

  protected getContent(): Uint8Array {
    return this.#content.getBytes();
  }

  protected runCall<T>(operation: () => T): T {
    return runFullCall(this.#options, operation);
  }

  /** Returns the word index of the result. */
  #callWithPath(path: string, binding: PathBinding): number {
    const [address, size] = writeText(path, "a path");
    const type = this.#model?.getAddressWithAny() ?? 0;
    return this.#content.call(type, (document) => binding(document, address, size)) >>> 2;
  }

  /** Reads the result of `createStepResult`. */
  #readStep(word: number): TypedStep | undefined {
    if (!this.#model || U32[word] === 0) return undefined;
    const owner = this.#model.schema.findType(readTextResult(U32[word]));
    const { fields } = owner.getLayout();
    return {
      owner,
      field: fields[U32[word + 1]],
      depth: U32[word + 2],
      hasSubscript: U32[word + 3] !== 0,
    };
  }

  #select(path: string): Selection {
    const word = this.#callWithPath(path, (...args) => getFullCore().selectValue(...args));
    const step = this.#readStep(word);
    const details = U32[word + 4] >>> 2;
    return {
      step,
      isPresent: U32[details] !== 0,
      hasOwner: U32[details + 1] !== 0,
      isPrintable: U32[details + 2] !== 0,
      holder: U32[details + 3],
      source: [U32[details + 4], U32[details + 5]],
      address: U32[details + 6],
    };
  }

  #readValue({ step, hasOwner, holder, source }: Selection): unknown {
    if (!step) return Object.values(convertToObject(readSyntaxTree(...source))).at(0);
    if (!hasOwner) return undefined;
    const value = (readResult(step.owner.read, holder, {}) as AnyMessage)[step.field.property];
    return step.hasSubscript ? Object.values(value as object).at(0) : value;
  }

  #write(operation: number, path: string, value: unknown, options: EditOptions | undefined): void {
    this.runCall(() => {
      const written: WrittenValue =
        options?.raw || options?.coerce
          ? [options.raw ? VALUE_RAW : VALUE_ARGUMENT, ...writeText(value, "a string as the value")]
          : this.#writeValue(operation, path, value);
      this.#edit(operation, path, written);
    });
  }

  #writeValue(operation: number, path: string, value: unknown): WrittenValue {
    const describe: PathBinding = (document, address, size) =>
      getFullCore().describePath(document, address, size, operation);
    const step = this.#model && this.#readStep(this.#callWithPath(path, describe));
    if (step) return writeTypedValue(step, operation, path, value);
    try {
      return [VALUE_GENERATED, ...writeText(formatUntypedValue(value), "a value")];
    } catch (error) {
      throw error instanceof TensorProtoError ? copyError(error, { path }) : error;
    }
  }

  #edit(operation: number, path: string, [form, value, valueSize]: WrittenValue): boolean {
    const word = this.#callWithPath(path, (document, address, size) =>
      getFullCore().editDocument(document, address, size, operation, form, value, valueSize),
    );
    const isChanged = U32[word] !== 0;
    if (isChanged) this.#content.update(copyBytes(viewHeap(U32[word + 1], U32[word + 2])));
    return isChanged;
  }
}

/** src/edit/document.h describes the members. */
interface Selection {
  readonly step: TypedStep | undefined;
  readonly isPresent: boolean;
  readonly hasOwner: boolean;
  readonly isPrintable: boolean;
  readonly holder: Address;
  readonly source: [address: Address, size: number];
  /** The address of the C++ `Selection`. */
  readonly address: Address;
}

/** Writes the values that JSON lacks as ProtoJSON does. */
function convertToJsonValue(_key: string, value: unknown): unknown {
  if (value instanceof Uint8Array) return value.toBase64();
  const isString =
    typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
  return isString ? String(value) : value;
}
