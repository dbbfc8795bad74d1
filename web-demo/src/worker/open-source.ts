import {
  compileSchema,
  listUnknownFields,
  loadSchema,
  messageType,
  messageTypeNames,
  open,
  type OpenedFile,
  type Schema,
  TensorProtoError,
} from "tensorproto";
import type { ProgressTracker } from "./progress.ts";
import {
  createFileSource,
  type EditedText,
  type OpenRequest,
  type ReadOptions,
  type Source,
} from "./source.ts";
import { encodeText } from "./storage.ts";

/** An open file, with the inputs that it was opened from. */
export interface OpenedSource {
  readonly file: OpenedFile;
  readonly source: Source;
  readonly schema: Schema;
  readonly options: ReadOptions;
  /** The paths of the fields of a text or JSON file that `options.ignoreUnknown` skipped. */
  readonly skippedFields: readonly string[];
  /** If present, `file` was read from this text instead of from `source`. */
  readonly edits?: EditedText;
}

const builtInSchema: Schema = { messageType, messageTypeNames };

export async function resolveSchema(files: ReadOptions["schema"]): Promise<Schema> {
  return files ? loadSchema(await compileSchema(files)) : builtInSchema;
}

/** A file that matches no type of the user's `schema` opens as a built-in type. */
export function addBuiltInTypes(schema: Schema): Schema {
  if (schema === builtInSchema) return schema;
  const names = new Set(schema.messageTypeNames());
  return {
    messageType: (name) => (names.has(name) ? schema : builtInSchema).messageType(name),
    messageTypeNames: () => [...names.union(new Set(messageTypeNames()))],
  };
}

export async function openRequest(
  { source, options = {}, edits }: OpenRequest,
  tracker?: ProgressTracker,
): Promise<OpenedSource> {
  const context = { source, options, schema: await resolveSchema(options.schema) };
  if (!edits) return openSource(context, tracker);
  try {
    return await openText(context, edits);
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    const type = options.type ?? error.readAs?.type;
    if (type === undefined) throw error;
    // The editor displays the invalid text and its error. It needs only the type.
    const emptySource = createFileSource(new File([], "empty"));
    const empty = await openSource({ ...context, source: emptySource, options: { type } });
    return { ...empty, ...context, edits };
  }
}

type Context = Pick<OpenedSource, "source" | "schema" | "options">;

async function openSource(
  { source, schema, options }: Context,
  tracker?: ProgressTracker,
): Promise<OpenedSource> {
  const skippedFields: string[] = [];
  const file = await open(source.isDirectory ? source.files : source.files[0].file, {
    type: options.type,
    schema: schema === builtInSchema ? undefined : schema,
    ignoreUnknown: options.ignoreUnknown,
    onIgnored: ({ path }) => skippedFields.push(path),
    ...tracker?.taskOptions,
  });
  return { file, source, schema, options, skippedFields };
}

async function openText(context: Context, edits: EditedText): Promise<OpenedSource> {
  const source = createFileSource(new File([encodeEdits(edits)], context.source.name));
  return { ...(await openSource({ ...context, source })), edits };
}

/** Returns the parser's input. In a Latin-1 file, a string literal's value is its stored bytes. */
export function encodeEdits({ text, original }: EditedText): Uint8Array<ArrayBuffer> {
  return encodeText(text, original.storage?.charset === "latin1" ? "latin1" : "utf-8");
}

/** Opens an edited text as the type of `opened`. */
export async function openEdits(opened: OpenedSource, edits: EditedText): Promise<OpenedSource> {
  const { type } = requireMessage(opened.file);
  // `open` alone would also accept JSON or a byte literal, which the editor reports as invalid.
  type.fromText(encodeEdits(edits), { ignoreUnknown: opened.options.ignoreUnknown });
  return openText({ ...opened, options: { ...opened.options, type: type.typeName } }, edits);
}

/** Opens one record of `opened` as a message. */
export function openRecord(opened: OpenedSource, record: File): Promise<OpenedSource> {
  const options = { ...opened.options, type: opened.file.type };
  return openSource({ ...opened, source: createFileSource(record), options });
}

export function requireMessage(file: OpenedFile) {
  if (file.kind === "message" || file.kind === "savedModel") {
    return {
      type: file.messageType,
      bytes: file.bytes,
      // The library decodes it on first use.
      get message() {
        return file.message;
      },
    };
  }
  throw new Error(`expected a message, got a file of kind "${file.kind}"`);
}

/** Lists the fields of the user's file that `file.message` lacks because they are unknown. */
export function listSkippedFields({ file, options, skippedFields, edits }: OpenedSource): string[] {
  const { messageType: type, bytes, encoding } = file;
  if (options.ignoreUnknown && encoding === "binary" && type && bytes) {
    return listUnknownFields(type, bytes);
  }
  return [...(edits?.original.skippedFields ?? []), ...skippedFields];
}

/** Returns the encoding of the stored message, if the source is one file in a protobuf encoding. */
export function getStoredEncoding({ file, source }: OpenedSource) {
  const { encoding, literal } = file;
  const isProtobuf = encoding === "binary" || encoding === "text" || encoding === "json";
  return isProtobuf && literal === undefined && !source.isDirectory && !file.archive
    ? encoding
    : undefined;
}
