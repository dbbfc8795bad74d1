import type { TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import type { GraphDef } from "../generated/messages.js";
import type { FileSource, TaskOptions } from "../io/types.js";
import type { LoggedContent, LoggedScalar } from "../summary/types.js";
import type { NumberDtype } from "../tensor/dtypes.js";

/** A directory, as a path, a list of files or a handle; or one event file of any name. */
export type LogSource = FileSource | FileSystemDirectoryHandle;

export type LogOptions = Limits & TaskOptions;

export interface LogDirectory {
  /** In name order. `reload` replaces the array, and updates its elements. */
  readonly runs: readonly LogRun[];
  /** Everything that could not be read. */
  readonly corruptions: readonly LogCorruption[];
  /** The number of calls of `reload` that have found a change. */
  readonly revision: number;
  /** Reads appended records and new runs. Resolves to whether anything changed. */
  readonly reload: (options?: ReloadOptions) => Promise<boolean>;
}

export interface ReloadOptions extends TaskOptions {
  /** Replaces the source. A `File` is a snapshot, so a list of files needs this to change. */
  source?: LogSource | undefined;
}

export interface LogCorruption {
  /** The event file, or a directory that cannot be listed. */
  readonly file: string;
  /** The skipped byte range, after decompression. */
  readonly offset: number;
  readonly size: number;
  /** The first error in the range. It is `TRUNCATED` for a file that may still be being written. */
  readonly error: TensorProtoError;
}

export type HparamValue = number | string | boolean;

export interface LogRun {
  /** The path relative to the log directory, with slashes, or `"."` for that directory itself. */
  readonly name: string;
  /** The paths of its event files, in the order in which their points are listed. */
  readonly files: readonly string[];
  readonly hparams: Readonly<Record<string, HparamValue>>;
  /** `hparams`, or if those are empty, the nearest parent run's, as for `trial/validation`. */
  readonly effectiveHparams: Readonly<Record<string, HparamValue>>;
  /** The tags of all kinds, in order of first occurrence. */
  readonly tags: readonly string[];
  /** One element for each tag, or several if the tag has values of several kinds. */
  readonly series: readonly SeriesInfo[];
  /** Returns every point of a scalar tag, in file order. It reads no file. */
  readonly readScalarSeries: (tag: string, options?: PreemptedOptions) => Promise<ScalarSeries>;
  /** Returns the steps of a tag of any kind. It reads no file. */
  readonly readSteps: (tag: string, options?: SeriesOptions) => Promise<SeriesSteps>;
  /** Yields the values of a tag in file order, and reads each when it is requested. */
  readonly readValues: (tag: string, options?: ReadValuesOptions) => AsyncGenerator<RunValue>;
  /** Reads the last value of a tag, or the last one that was logged at `step`. */
  readonly readValue: (tag: string, step?: number | bigint) => Promise<RunValue>;
  /** Reads the last graph that was logged, if there is one. */
  readonly readGraph: () => Promise<GraphDef | undefined>;
  /** Yields the scalars of several tags, interleaved as in the files. It reads no file. */
  readonly listScalars: (options?: ListScalarsOptions) => Generator<RunScalar>;
}

export interface SeriesInfo {
  readonly tag: string;
  readonly kind: RunValue["kind"];
  /** The name of the TensorBoard plugin, or "" if the log declares none. */
  readonly plugin: string;
  readonly pointCount: number;
}

export interface PreemptedOptions {
  /** Omits the points that a restart has preempted. */
  skipPreempted?: boolean | undefined;
}

export interface SeriesOptions extends PreemptedOptions {
  /** Selects one kind of a tag that has several. The default is the first. */
  kind?: RunValue["kind"] | undefined;
}

export interface ReadValuesOptions extends SeriesOptions {
  /** Reads only these points. They are indices into `readSteps` without `skipPreempted`. */
  indices?: readonly number[] | undefined;
}

export interface ScalarOptions extends PreemptedOptions {
  /** The scalar tags to include. The default is all. A run need not have each of them. */
  tags?: readonly string[] | undefined;
}

export interface ListScalarsOptions extends ScalarOptions {
  /** Omits the points that the log directory already had at this `revision`. */
  afterRevision?: number | undefined;
}

export interface SeriesSteps {
  readonly steps: BigInt64Array<ArrayBuffer>;
  /** In seconds since 1970. */
  readonly wallTimes: Float64Array<ArrayBuffer>;
  /** 1 where a later point has the same or an earlier step, so that TensorBoard discards it. */
  readonly preempted: Uint8Array<ArrayBuffer>;
}

export interface ScalarSeries extends SeriesSteps {
  readonly values: Float64Array<ArrayBuffer>;
  /** The dtype that the values were logged in, or `"float64"` if there were several. */
  readonly dtype: NumberDtype;
}

/** Each array has one element for each threshold. */
export interface PrCurve {
  kind: "prCurve";
  thresholds: number[];
  truePositives: number[];
  falsePositives: number[];
  trueNegatives: number[];
  falseNegatives: number[];
  precision: number[];
  recall: number[];
}

export interface LoggedGraph {
  kind: "graph";
  /** The message type of `bytes`, or `"keras"` for the JSON configuration of a Keras model. */
  format: "GraphDef" | "MetaGraphDef" | "RunMetadata" | "keras";
  bytes: Uint8Array;
}

export type RunValue = (LoggedContent | PrCurve | LoggedGraph) &
  Pick<RunScalar, "tag" | "step" | "wallTime" | "preempted">;

export type RunScalar = LoggedScalar & { preempted: boolean };
