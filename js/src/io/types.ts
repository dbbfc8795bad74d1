import type { BytesLike } from "../base/bytes.js";

/** A file in a directory, with its path relative to that directory or to any ancestor. */
export interface FolderFile {
  readonly path: string;
  readonly file: Blob | BytesLike;
}

/**
 * What `open` takes. A string or a `file:` URL is the path of a file, a directory or a
 * checkpoint prefix. An http(s) `URL` is read by range requests. An async iterable of bytes, such as a Node stream, counts as a stream. A list is
 * a directory, unless it has exactly one file.
 */
export type FileSource =
  | string
  | URL
  | BytesLike
  | Blob
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>
  | Iterable<File | FolderFile>;

/** `"snappy"` is TensorFlow's block format for records. */
export type Compression = "none" | "gzip" | "zlib" | "snappy";

export interface Progress {
  /** The number of bytes read, before decompression. */
  readonly bytesRead: number;
  /** The stored size, or `undefined` for a stream. */
  readonly totalBytes: number | undefined;
}

/** Options of a long-running call. Those passed to `open` apply only until `open` returns. */
export interface TaskOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called after each chunk that is read. A chunk of a file is at most 4 MiB. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** A path or a `file:` URL, which is created if it is missing; in a browser, a directory handle. */
export type OutputDirectory = string | URL | FileSystemDirectoryHandle;
