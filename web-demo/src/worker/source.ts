// The inputs that the page passes to a worker's `open`.
import type { DiscoveredSource } from "tensorproto";
import type { Storage } from "./storage.ts";

export interface SourceFile {
  readonly path: string;
  readonly file: File;
}

/** One file, or the files of a model, a checkpoint, a log directory or a dataset. */
export interface Source {
  readonly name: string;
  /** `open` reads a `"file"`, `openLogDirectory` a `"logDirectory"`, and `openDataset` a `"dataset"`. */
  readonly kind: "file" | "logDirectory" | "dataset";
  /** What the names of its files indicate. */
  readonly discoveredKind?: DiscoveredSource<unknown>["kind"];
  readonly files: readonly SourceFile[];
  readonly isDirectory: boolean;
}

/** The user's settings for reading a source. */
export interface ReadOptions {
  readonly type?: string | undefined;
  /** One descriptor set, or .proto files. */
  readonly schema?: readonly SourceFile[] | undefined;
  readonly ignoreUnknown?: boolean;
}

/** The editor's initial content. */
export interface EditorSource {
  /** The message in text format, with LF line endings. */
  readonly text: string;
  /** It is `undefined` for a byte literal or a .npy file, which the editor cannot write back. */
  readonly storage: Storage | undefined;
  /** The paths of the file's unknown fields that `text` omits. */
  readonly skippedFields: readonly string[];
}

export interface EditedText {
  readonly text: string;
  readonly original: EditorSource;
}

export interface OpenRequest {
  readonly source: Source;
  /** A second source, to compare `source` with. */
  readonly other?: Source | undefined;
  readonly options?: ReadOptions | undefined;
  /** If present, this text is read instead of the content of `source`. */
  readonly edits?: EditedText | undefined;
}

export interface Selection extends OpenRequest {
  /** Every source in the drop, including `source`, if there is more than one. */
  readonly siblings?: readonly Source[] | undefined;
}

export function createFileSource(file: File, path = file.name): Source {
  return { name: path, kind: "file", files: [{ path, file }], isDirectory: false };
}

export function isProtoFile({ path }: SourceFile): boolean {
  return /\.proto$/i.test(path);
}

/** Returns the name of the dropped file or directory that a file belongs to. */
export function getItemName({ path }: SourceFile): string {
  return path.split("/")[0];
}
