import type { TensorProtoError } from "../base/errors.js";
import type { ParseOptions } from "../base/options.js";
import type { Compression, TaskOptions } from "../io/types.js";
import type { AnyMessage, AnyMessageType } from "../message/message-type.js";
import type { CompileOptions, SchemaSource } from "../proto-source/compile-schema.js";
import type { RecordOptions, Records } from "../records/types.js";
import type { Schema } from "../registry/load-schema.js";
import type { TensorEntry, TensorKind } from "../tensor/entry.js";

/** `"bundle"` is a checkpoint. */
export type FileEncoding =
  "binary" | "text" | "json" | "npy" | "tfrecord" | "bundle" | OpenedWeights["encoding"];

/** The limits and `ignoreUnknown` also apply to the file's records and tensors. */
export interface OpenOptions extends ParseOptions, TaskOptions, CompileOptions {
  /** The type of the message or of each record, or its name. By default it is detected. */
  type?: string | { readonly typeName: string } | undefined;
  /** The file name, for a source that has none. It is used in errors, and to break ties. */
  name?: string | undefined;
  /** Your own types, or the `.proto` files or the descriptor set that define them. */
  schema?: Schema | SchemaSource | undefined;
}

export interface ListTensorsOptions extends Pick<TaskOptions, "signal"> {
  /** Lists only this kind. `"variable"` avoids the traversal of a model's graph. */
  kind?: TensorKind | undefined;
  /**
   * Reads a checkpoint's object graph from its shard, for each entry's `variableName`. It is the
   * default, except for a URL.
   */
  variableNames?: boolean | undefined;
}

/** The result of `open`. `kind` says which members have a value. */
export type OpenedFile =
  OpenedMessage | OpenedSavedModel | OpenedCheckpoint | OpenedWeights | OpenedRecords;

export interface OpenedFileBase {
  /** The base name of the file or directory. */
  readonly name: string | undefined;
  /** The path that was opened, on disk or within a list of files. */
  readonly path: string | undefined;
  /** For a file or a model inside an archive: the format, and the path within the archive. */
  readonly archive:
    { readonly format: "zip" | "tar" | "tar.gz"; readonly path: string } | undefined;
  /** The stored size in bytes, with a checkpoint's shards. It is unknown for a stream of records. */
  readonly size: number | undefined;
  readonly encoding: FileEncoding;
  readonly compression: Compression;
  /** The language of a byte literal, such as `"hex"` or `"go"`. `encoding` is that of its bytes. */
  readonly literal: string | undefined;
  /** The full type name of the message or of each record, if one matches. */
  readonly type: string | undefined;
  /** The functions of `type`. */
  readonly messageType: AnyMessageType | undefined;
  /** Other types that match equally well, best first. */
  readonly alternatives: readonly string[];
  /** False if another type ties with `type`, or if `type` matches only partially. */
  readonly isCertain: boolean;
  /** `open` validates the message. Unless the source is bytes, its objects are created on first access. */
  readonly message: AnyMessage | undefined;
  /** `message` as binary protobuf: the file's own bytes, or for other encodings their conversion. */
  readonly bytes: Uint8Array | undefined;
  /** Lists every TensorProto in `message`, then every variable. Only `read` reads the values. */
  readonly tensors: (options?: ListTensorsOptions) => AsyncIterable<TensorEntry>;
  /**
   * Reads the records in order, in constant memory. Each call restarts at the first record, except
   * that a stream can be read only once. It throws unless `kind` is `"records"`.
   */
  readonly records: {
    (options: RecordOptions & { raw: true }): Records<Uint8Array>;
    /** If `type` is `undefined`, the records are bytes. */
    <T = AnyMessage>(options?: RecordOptions & { raw?: false }): Records<T>;
    (options?: RecordOptions): Records<AnyMessage | Uint8Array>;
  };
  /** Cancels a stream of records that will not be read. No other source stays open. */
  readonly close: () => Promise<void>;
}

interface DecodedFile extends OpenedFileBase {
  readonly type: string;
  readonly messageType: AnyMessageType;
  readonly message: AnyMessage;
  readonly bytes: Uint8Array;
}

/** A file that holds one message. */
export interface OpenedMessage extends DecodedFile {
  readonly kind: "message";
  /** Parses the same content as another type. */
  readonly parseAs: (type: NonNullable<OpenOptions["type"]>) => OpenedMessage;
  /** For a `saved_model.pb` or `.pbtxt`, which is only the graph: opens the complete model. */
  readonly openModel?: (() => Promise<OpenedSavedModel>) | undefined;
}

/** A SavedModel directory. `message` is its `saved_model.pb`. */
export interface OpenedSavedModel extends DecodedFile {
  readonly kind: "savedModel";
  /** The files in `assets` and `assets.extra`, and `keras_metadata.pb`. */
  readonly assets: readonly ModelAsset[];
  /** The files that the graph requires but that are absent, relative to the model's directory. */
  readonly missingFiles: readonly string[];
}

export interface ModelAsset {
  /** Relative to the model's directory, such as `assets/vocabulary.txt`. */
  readonly path: string;
  readonly size: number;
  /** Reads `size` bytes from `offset`: by default, the complete file. */
  readonly read: (offset?: number, size?: number) => Promise<Uint8Array>;
}

export interface OpenedCheckpoint extends OpenedFileBase {
  readonly kind: "checkpoint";
}

/** A safetensors file, a .npz file, or a TensorFlow.js model or manifest. Its tensors are variables. */
export interface OpenedWeights extends OpenedFileBase {
  readonly kind: "weights";
  readonly encoding: "safetensors" | "npz" | "tfjs";
  /** The `__metadata__` of safetensors, or the strings of a model.json, such as `format`. */
  readonly metadata: Readonly<Record<string, string>>;
  /** The shards that a manifest lists but that are absent, relative to its directory. */
  readonly missingFiles: readonly string[];
  /** What reading will throw because a shard is missing or has the wrong size: one for each group. */
  readonly shardErrors: readonly TensorProtoError[];
}

/** A TFRecord file. */
export interface OpenedRecords extends OpenedFileBase {
  readonly kind: "records";
}
