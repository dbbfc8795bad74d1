// Prevents an output from destroying the data of an input.
import { existsSync, globSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ByteLanguage, formatBytes, type Limits, TensorProtoError } from "tensorproto";
import { CommandError } from "./errors.js";
import { type Format, isLiteral } from "./formats.js";
import type { Input } from "./input.js";
import { getFileIdentity, isDirectory, STDOUT } from "./io/file-identity.js";
import { isStdout } from "./io/output.js";

/** The files of a model or a checkpoint, relative to its directory. */
const COMPONENT_PATTERNS = [
  "{saved_model,keras_metadata,fingerprint}.pb{,txt}",
  "{variables,assets,assets.extra}/**/{,.}*",
  "{checkpoint,*.index,*.data-*-of-*}",
];

/** The bytes of white space and of the byte order mark, in UTF-8 and UTF-16. */
const BLANK_BYTES = Buffer.from(" \t\r\n\0\xef\xbb\xbf\xfe\xff", "latin1");

export class OverwriteGuard {
  #components: Set<string | undefined> | undefined;

  /** `describeLoss` names what replacing the input file would lose, or returns undefined. */
  constructor(
    readonly input: Input,
    readonly schemaPath: string | undefined,
    readonly describeLoss: () => Promise<string | undefined>,
  ) {}

  /** Throws if writing to `path` would lose data. */
  async checkOutput(path: string | undefined): Promise<void> {
    const { source } = this.input;
    const isRedirection = path === undefined || isStdout(path);
    const identity = getFileIdentity(isRedirection ? STDOUT : path);
    if (identity === undefined) return;
    const streamContent = isRedirection ? undefined : await this.#readStreamContent();
    if (identity === source.identity || (!isRedirection && hasContent(path, streamContent))) {
      const { archive, kind } = this.input.file;
      const extras = archive ? "its archive" : kind === "weights" ? "its other content" : undefined;
      const loss = extras ?? (await this.describeLoss());
      if (loss !== undefined) throwOverwriteError(path, `is the input, which would lose ${loss}`);
    } else if ((this.#components ??= await listComponents(this.input)).has(identity)) {
      throwOverwriteError(path, `is a file of the input ${source.name}`);
    }
    checkOutputIsNotInput(path, this.schemaPath === undefined ? [] : [this.schemaPath]);
    if (
      !isRedirection &&
      streamContent &&
      isBlank(streamContent, this.input) &&
      statSync(path).size > 0
    ) {
      throw new CommandError(`the input ${source.name} is empty; the output is unchanged`, path);
    }
  }

  /** A pipe has no identity, so only its content shows that it comes from the output file. */
  async #readStreamContent(): Promise<Uint8Array | undefined> {
    const { source, file } = this.input;
    return source.isStream && file.kind === "message" ? source.readBytes({}) : undefined;
  }
}

function hasContent(path: string, content: Uint8Array | undefined): boolean {
  return statSync(path).size === content?.length && readFileSync(path).equals(content);
}

function isBlank(content: Uint8Array, { file }: Input): boolean {
  // A binary message with fields can consist of the same bytes.
  return content.every((byte) => BLANK_BYTES.includes(byte)) && file.bytes?.length === 0;
}

/** Returns the identities of the files that a multi-file input consists of. */
async function listComponents({ name, source, file }: Input): Promise<Set<string | undefined>> {
  const { path } = file;
  if (source.isStream || path === undefined) return new Set();
  if (file.kind === "weights" && !file.archive) {
    const entries = await Array.fromAsync(file.tensors());
    const shards = new Set([...new Set(entries.map(({ storage }) => storage.shards))].flat());
    const shardPaths = Array.from(shards, (shard) => join(dirname(path), shard));
    return new Set([path, ...shardPaths].map(getFileIdentity));
  }
  if (file.kind === "records" || (file.kind === "message" && !file.openModel)) {
    return new Set([getFileIdentity(path)]);
  }
  // The shards of a symbolically linked index are beside its target.
  const roots = [name, path, `${path}.index`]
    .filter(existsSync)
    .flatMap((root) => [root, realpathSync(root)]);
  const directories = new Set(roots.map((root) => (isDirectory(root) ? root : dirname(root))));
  const paths = [...directories].flatMap((cwd) =>
    globSync(COMPONENT_PATTERNS, { cwd }).map((component) => join(cwd, component)),
  );
  return new Set(paths.map(getFileIdentity));
}

export function checkOutputIsNotInput(path: string | undefined, inputPaths: string[]): void {
  const identity = getFileIdentity(path === undefined || isStdout(path) ? STDOUT : path);
  const inputPath = inputPaths.find((other) => identity && identity === getFileIdentity(other));
  if (inputPath !== undefined) throwOverwriteError(path, `is the input ${inputPath}`);
}

/** Any .proto file may be an import of the schema, or be in its directory. */
export function checkOutputIsNotProtoSource(path: string | undefined): void {
  if (path !== undefined && existsSync(path) && realpathSync(path).endsWith(".proto"))
    throwOverwriteError(path, "is a .proto file, which the schema may import");
}

function throwOverwriteError(path: string | undefined, predicate: string): never {
  const reason = `the output ${predicate}; write to another file`;
  throw new CommandError(reason, path ?? "standard output");
}

/** Names what the file of `input` holds besides its decoded message, or returns undefined. */
export async function describeFileExtras(
  input: Input,
  limits: Limits,
): Promise<string | undefined> {
  const { file, source } = input;
  const format = input.format as Format | "npy";
  if (file.compression !== "none") return `its ${file.compression} compression`;
  if (input.hasIgnoredFields) return "its unknown fields";
  if (format === "binary" || format === "json" || format === "npy") return undefined;
  const content = Buffer.from(await source.readBytes(limits));
  if (isLiteral(format)) {
    return isBareLiteral(content, file, format) ? undefined : "its comments, code or layout";
  }
  return hasComments(content, input, limits) ? "its comments" : undefined;
}

function isBareLiteral(content: Buffer, { bytes }: Input["file"], language: ByteLanguage): boolean {
  const removeSpace = (text: string) => text.replace(/\s/g, "");
  return !!bytes && removeSpace(content.toString()) === removeSpace(formatBytes(bytes, language));
}

/** With `$` substituted for each `#`, text format still parses only if all were inside strings. */
function hasComments(text: Buffer, { file }: Input, limits: Limits): boolean {
  const [hash, dollar] = Buffer.from("#$");
  if (!text.includes(hash)) return false;
  try {
    file.messageType?.fromText(
      text.map((byte) => (byte === hash ? dollar : byte)),
      limits,
    );
    return false;
  } catch (error) {
    if (error instanceof TensorProtoError) return true;
    throw error;
  }
}
