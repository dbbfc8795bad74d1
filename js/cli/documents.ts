// Opens and writes the file of `get`, `set`, `delete` and `format`.
import { readFileSync } from "node:fs";
import { decompress, type Limits, type MessageDocument, parseDocument } from "tensorproto";
import type { Flags, FlagValues } from "./command.js";
import { CommandError, runWithFileContext, UsageError } from "./errors.js";
import { getMergeOption, inputFlags, mergeFlags, outputFlag, schemaFlags } from "./flags.js";
import { getFileIdentity, isDirectory } from "./io/file-identity.js";
import { checkBinaryOutput, writeOutput } from "./io/output.js";
import { createSource, type Source } from "./io/source.js";
import { printNote } from "./io/stderr.js";
import { checkOutputIsNotInput } from "./overwrite.js";
import { findType, readSchema } from "./schema.js";
import { formatAlternatives } from "./view/text.js";

export const limitFlags = {
  "max-depth": inputFlags["max-depth"],
  "max-message-bytes": inputFlags["max-message-bytes"],
} as const satisfies Flags;

export const documentFlags = {
  type: inputFlags.type,
  ...schemaFlags,
  "no-schema": { help: "Use the syntax of text format alone, with no type" },
  ...mergeFlags,
  ...limitFlags,
} as const satisfies Flags;

export const destinationFlags = {
  "in-place": { short: "i", help: "Replace FILE atomically" },
  output: outputFlag,
} as const satisfies Flags;

type DestinationFlags = FlagValues<typeof destinationFlags> & { readonly schema?: string };

export interface InputFile {
  readonly source: Source;
  /** The content after decompression. */
  readonly bytes: Uint8Array;
  readonly isCompressed: boolean;
}

export function getLimits(flags: FlagValues<typeof limitFlags>): Limits {
  return { maxDepth: flags["max-depth"], maxMessageBytes: flags["max-message-bytes"] };
}

export function checkDestination(path: string, flags: DestinationFlags): void {
  if (!flags["in-place"]) return;
  if (flags.output !== undefined)
    throw new UsageError("--in-place and --output name different files");
  if (path === "-") throw new UsageError("--in-place needs a file, not standard input");
}

export function readInputFile(path: string, limits: Limits): Promise<InputFile> {
  return runWithFileContext(path, async () => {
    if (isDirectory(path)) throw new CommandError("expected a file, got a directory", path);
    const source = createSource(path);
    if (source.isStream)
      return { source, bytes: await source.readBytes(limits), isCompressed: false };
    const { bytes, compression } = await decompress(readFileSync(path), limits);
    return { source, bytes, isCompressed: compression !== "none" };
  });
}

/** Fields that the schema lacks are kept and reported. */
export function openDocument(
  { source: { name }, bytes }: InputFile,
  flags: FlagValues<typeof documentFlags>,
): Promise<MessageDocument> {
  if (flags["no-schema"] && (flags.type ?? flags.schema) !== undefined) {
    throw new UsageError("--no-schema excludes --type and --schema");
  }
  const schema = readSchema(flags.schema);
  const type = flags.type === undefined ? undefined : findType(flags.type, schema);
  const mergeDuplicates = getMergeOption(flags);
  return runWithFileContext(name, () => {
    const document = parseDocument(bytes, {
      ...getLimits(flags),
      name,
      schema,
      type: flags["no-schema"] ? null : type,
      mergeDuplicates,
      ignoreUnknown: true,
      onIgnored: ({ path, line, column }) => {
        printNote(`${name}:${line}:${column}`, `the schema lacks ${path}, which is not checked`);
      },
    });
    if (!document.type && !flags["no-schema"]) {
      printNote(name, "no known type matches, so names and values are not checked");
    } else if (document.type && document.alternatives.length > 0) {
      const others = formatAlternatives(document.alternatives.slice(0, 4));
      printNote(
        name,
        `read as ${document.type.typeName}; it may also be ${others} (--type chooses)`,
      );
    }
    return document;
  });
}

/** Writes the new content of `input` to where the flags say. An unchanged file is not rewritten. */
export async function writeResult(
  { source, bytes, isCompressed }: InputFile,
  content: Uint8Array,
  flags: DestinationFlags,
): Promise<void> {
  const path = flags["in-place"] ? source.name : flags.output;
  if (flags["in-place"] && source.isStream) {
    throw new CommandError("expected a regular file to replace, got a stream", path);
  }
  if (
    path !== undefined &&
    source.identity !== undefined &&
    getFileIdentity(path) === source.identity
  ) {
    if (Buffer.compare(bytes, content) === 0) return;
    if (isCompressed)
      throw new CommandError("cannot replace a compressed file; decompress it first", path);
  }
  checkOutputIsNotInput(path, flags.schema === undefined ? [] : [flags.schema]);
  await writeOutput(path, [content]);
}

/** Applies `edit` to the document at `path`. If it throws, nothing is written. */
export async function editFile(
  path: string,
  flags: FlagValues<typeof documentFlags & typeof destinationFlags>,
  edit: (document: MessageDocument, name: string) => void,
): Promise<void> {
  checkDestination(path, flags);
  const input = await readInputFile(path, getLimits(flags));
  const document = await openDocument(input, flags);
  if (document.encoding === "binary" && !flags["in-place"]) {
    checkBinaryOutput(flags.output, "binary", " or --in-place");
  }
  const { name } = input.source;
  const content = await runWithFileContext(name, () => {
    edit(document, name);
    return document.toBytes();
  });
  await writeResult(input, content, flags);
}
