// Opens the input files of every command.
import { relative } from "node:path";
import {
  type AnyMessage,
  type AnyMessageType,
  type IgnoredField,
  type Limits,
  open,
  type OpenedFile,
  parseBytes,
  type RecordOptions,
  type Schema,
} from "tensorproto";
import { printDamageNote } from "./datasets.js";
import { CommandError, runWithFileContext, toCommandError } from "./errors.js";
import { type CorruptionFlags, getMergeOption, type InputFlags } from "./flags.js";
import { type Format, isLiteral } from "./formats.js";
import { isDirectory } from "./io/file-identity.js";
import { createSource, isEmptySource, type Source } from "./io/source.js";
import { printNote, showProgress } from "./io/stderr.js";
import { findType, readSchema } from "./schema.js";
import { describeUnknownFields, dropUnknownFields } from "./unknown-fields.js";
import { formatAlternatives } from "./view/text.js";

export interface Input {
  /** The name to use in messages. */
  readonly name: string;
  readonly source: Source;
  readonly file: OpenedFile;
  /** The language of a byte literal, or else `file.encoding`. */
  readonly format: string;
  /** Why `file.type` may be wrong. It is undefined if the type is certain or was given. */
  readonly ambiguityWarning: string | undefined;
  /** True if --ignore-unknown dropped a field of the message. */
  readonly hasIgnoredFields: boolean;
}

export interface MessageInput extends Input {
  readonly type: AnyMessageType;
  /** The message as binary protobuf. */
  readonly bytes: Uint8Array;
}

/** Opens files with the options that the flags give. */
export class InputReader {
  readonly limits: Limits;
  readonly schema: Schema | undefined;
  readonly ignoreUnknown: boolean;
  readonly skipDamaged: boolean;
  readonly mergeDuplicates: boolean | undefined;
  readonly #type: AnyMessageType | undefined;
  readonly #from: Format | undefined;

  constructor(flags: InputFlags & CorruptionFlags & { from?: Format }) {
    this.limits = {
      maxDepth: flags["max-depth"],
      maxMessageBytes: flags["max-message-bytes"],
      maxTensorBytes: flags["max-tensor-bytes"],
    };
    this.schema = readSchema(flags.schema);
    this.mergeDuplicates = getMergeOption(flags);
    this.ignoreUnknown = flags["ignore-unknown"] ?? false;
    this.skipDamaged = flags["skip-damaged"] ?? false;
    this.#type = flags.type === undefined ? undefined : findType(flags.type, this.schema);
    this.#from = flags.from;
  }

  /** Opens a path. For a saved_model.pb, the result is the graph alone. */
  async open(path: string): Promise<Input> {
    return this.openSource(await runWithFileContext(path, () => createSource(path)));
  }

  /** Opens a path that should hold records. Returns undefined if it is empty, whatever its name. */
  async openRecords(path: string): Promise<Input | undefined> {
    const source = await runWithFileContext(path, () => createSource(path));
    const input = await this.openSource(source).catch(async (error: unknown) => {
      const isUnrecognized = toCommandError(error).details.code === "UNSUPPORTED_FILE";
      if (!isUnrecognized || !(await isEmptySource(source))) throw error;
    });
    if (input?.file.kind === "records") return input;
    if (!input || (await isEmptySource(source))) return undefined;
    throw createKindError(input, "a file of records");
  }

  openSource(source: Source): Promise<Input> {
    const { name } = source;
    const { limits, schema, ignoreUnknown, mergeDuplicates } = this;
    const [type, from] = [this.#type, this.#from];
    let hasIgnoredFields = false;
    const onIgnored = ({ path, line, column }: IgnoredField) => {
      hasIgnoredFields = true;
      printNote(`${name}:${line}:${column}`, `ignored ${path}`);
    };
    const options = {
      ...limits,
      type,
      schema,
      ignoreUnknown,
      mergeDuplicates,
      onIgnored,
      onProgress: showProgress,
    };
    return runWithFileContext(name, async () => {
      const language = from !== undefined && isLiteral(from) ? from : undefined;
      const content = language
        ? parseBytes(await source.readBytes(limits), language, limits)
        : source.getContent();
      const file = await open(content, { ...options, name: source.isStream ? name : undefined });
      const format = language ?? file.literal ?? file.encoding;
      if (file.kind === "records") source.stopBuffering();
      if (from !== undefined && from !== format) {
        throw new CommandError(`expected ${from} input (--from), got ${format}`, name);
      }
      const dropped = ignoreUnknown ? describeUnknownFields(file, limits) : undefined;
      if (dropped !== undefined) printNote(name, `ignored ${dropped}`);
      hasIgnoredFields ||= dropped !== undefined;
      const ambiguityWarning = type ? undefined : formatAmbiguityWarning(file);
      return { name, source, file, format, ambiguityWarning, hasIgnoredFields };
    });
  }

  /** Returns the options for `file.records`. */
  getRecordOptions({ name }: Input): Omit<RecordOptions, "raw"> {
    return {
      onProgress: showProgress,
      skipDamaged: this.skipDamaged,
      onDamage: (damage) => {
        printDamageNote({ ...damage, file: name });
      },
    };
  }

  /** Yields batches of records, decoded if they have a type, and reports the fields it drops. */
  async *readDecodedBatches(input: Input): AsyncGenerator<AnyMessage[]> {
    const options = { ...this.getRecordOptions(input), ignoreUnknown: false };
    const batches = input.file.records(options).batches();
    const type = input.file.messageType;
    const onDropped = (description: string) => {
      printNote(input.name, `ignored ${description}`);
    };
    const shouldDrop = this.ignoreUnknown && type;
    yield* shouldDrop ? dropUnknownFields(batches, type, this.limits, onDropped) : batches;
  }
}

/** Replaces the graph of a saved_model.pb by the complete model, with its variables and assets. */
export async function openCompleteModel(input: Input): Promise<Input> {
  const openModel = input.file.kind === "message" && input.file.openModel;
  return openModel ? { ...input, file: await runWithFileContext(input.name, openModel) } : input;
}

function getMissingFiles({ file }: Input): readonly string[] {
  return "missingFiles" in file ? file.missingFiles : [];
}

export function printMissingFiles(input: Input): void {
  const paths = getMissingFiles(input);
  if (paths.length > 0) printNote(input.name, `missing files: ${paths.join(", ")}`);
}

export function lacksCheckpoint(input: Input): boolean {
  return getMissingFiles(input).includes("variables/variables.index");
}

export function requireMessage(input: Input): MessageInput {
  const { messageType: type, bytes } = input.file;
  if (type && bytes) return { ...input, type, bytes };
  throw createKindError(input, "one message");
}

/** Creates the error for a file of the wrong kind. It names the commands that accept the file. */
export function createKindError({ name, file }: Input, expected: string): CommandError {
  const [actual, commands] =
    file.kind === "checkpoint" || file.kind === "weights"
      ? [file.kind === "weights" ? "a file of weights" : "a checkpoint", "`tensors` or `export`"]
      : file.kind === "records"
        ? [`a file of ${file.type ?? "raw"} records`, "`records` or `export`"]
        : [`a ${file.type}`, "`show` or `convert`"];
  const reason = `the input is ${actual}, not ${expected}; try ${commands}`;
  return new CommandError(reason, name, { code: "WRONG_TYPE", expected, actual });
}

/** Reports what detection assumed, for the commands that do not print the type and encoding. */
export function printDetectionNotes(input: Input): void {
  const { name, file, ambiguityWarning } = input;
  printVersionNote(input);
  if (file.literal === "hex" || file.literal === "base64")
    printNote(name, `read as ${file.literal}`);
  if (ambiguityWarning) printNote(name, `read as ${file.type ?? ""}; ${ambiguityWarning}`);
}

/** Names the member of an archive, or the version of a Serving base path, that was selected, and invalid shards. */
export function printVersionNote({ name, file }: Input): void {
  if (file.archive?.path) printNote(name, `read ${file.archive.path} in the archive`);
  for (const { reason } of file.kind === "weights" ? file.shardErrors : []) printNote(name, reason);
  if (file.kind === "savedModel" && isDirectory(name) && relative(name, file.path ?? name) !== "") {
    printNote(name, `read the highest version, ${file.name}`);
  }
}

function formatAmbiguityWarning({ type, isCertain, alternatives }: OpenedFile): string | undefined {
  if (isCertain || type === undefined) return undefined;
  // Every Example is also a SequenceExample that has only a context, with the same features.
  if (alternatives.join() === "tensorflow.SequenceExample") return undefined;
  const names = alternatives.length > 4 ? [...alternatives.slice(0, 3), "others"] : alternatives;
  const warning =
    names.length > 0 ? `it may also be ${formatAlternatives(names)}` : "the type is uncertain";
  return `${warning} (--type chooses)`;
}
