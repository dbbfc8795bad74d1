// Writes an event log. Nothing is buffered, because a training loop may never yield to a timer.
import { toFilePath } from "#files";
import { createAppendFile } from "#output";
import { requireString, throwArgumentError } from "../base/arguments.js";
import { TensorProtoError } from "../base/errors.js";
import { Event } from "../generated/messages.js";
import { type ByteSink, createStreamSink } from "../io/sink.js";
import type { MessageInit } from "../message/message-type.js";
import { frameRecords } from "../records/batch.js";
import type { TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import {
  createHistogramValue,
  createHparamsValue,
  createImageValue,
  createScalarValue,
  createTextValue,
  type HparamsInit,
  type ImageInit,
  type SummaryValueInit,
} from "./writer-values.js";

export interface SummaryOptions {
  /** Seconds since 1970. The default is the current time. */
  wallTime?: number | undefined;
}

export interface HistogramOptions extends SummaryOptions {
  /** The maximum number of bins: 30 by default. */
  bins?: number | undefined;
}

type Add<Value, Options = SummaryOptions> = (
  tag: string,
  value: Value,
  step: number | bigint,
  options?: Options,
) => void;

/** After a write error, every later call throws it or rejects with it. */
export interface SummaryWriter {
  /** The event file, if the destination is a directory. */
  readonly path: string | undefined;
  /** TensorBoard stores and shows a scalar as float32. */
  readonly addScalar: Add<number | bigint>;
  readonly addHistogram: Add<ArrayLike<number | bigint> | TensorInit, HistogramOptions>;
  readonly addImage: Add<ImageInit>;
  /** TensorBoard renders the text as Markdown. */
  readonly addText: Add<string>;
  /** TensorBoard shows them beside the last value of each of the run's scalars. */
  readonly addHparams: (hparams: HparamsInit, options?: SummaryOptions) => void;
  /** Resolves when the destination has accepted everything that was added. */
  readonly flush: () => Promise<void>;
  /** Flushes and closes the file or the stream. It may be called repeatedly. */
  readonly close: () => Promise<void>;
}

/** `AsyncDisposable`, in a form that also compiles where TypeScript's library lacks it. */
type AsyncDisposer = SymbolConstructor extends { readonly asyncDispose: infer Key extends symbol }
  ? Record<Key, () => Promise<void>>
  : unknown;

let fileCount = 0;

/** TensorBoard reads a run's files in name order, so the name has the milliseconds too. */
function createFileName(): string {
  const [seconds, milliseconds] = (Date.now() / 1000).toFixed(3).split(".");
  const sequence = String(fileCount++).padStart(4, "0");
  const suffix = Math.random().toString(36).slice(2, 10);
  return `events.out.tfevents.${seconds}.${milliseconds}.${sequence}.${suffix}`;
}

function openSink(destination: unknown): ByteSink {
  const directory = destination instanceof URL ? toFilePath(destination) : destination;
  if (typeof directory === "string" && directory !== "")
    return createAppendFile(directory, createFileName());
  if (destination instanceof WritableStream)
    return createStreamSink(destination as WritableStream<Uint8Array>);
  throwArgumentError("a directory path or a WritableStream", destination);
}

function requireStep(step: unknown): number | bigint {
  if (typeof step === "bigint" || Number.isSafeInteger(step)) return step as number | bigint;
  throwArgumentError("an integer step", step);
}

function requireTag(tag: string): string {
  return requireString(tag, "a tag") || throwArgumentError("a non-empty tag", tag);
}

function getWallTime(options: SummaryOptions | undefined): number {
  return checkOptions(options)?.wallTime ?? Date.now() / 1000;
}

/** Starts a new event file in a directory, which is created if it is missing, or in a stream. */
export async function createSummaryWriter(
  destination: string | URL | WritableStream<Uint8Array>,
): Promise<SummaryWriter & AsyncDisposer> {
  const [png, dimensions] = await Promise.all([import("fast-png"), import("image-dimensions")]);
  const codecs = { encodePng: png.encode, readDimensions: dimensions.imageDimensionsFromData };
  const sink = openSink(destination);
  let closed: Promise<void> | undefined;

  function writeEvent(event: MessageInit<Event>): void {
    if (closed) throw new TensorProtoError("INVALID_ARGUMENT", "the summary writer is closed");
    const bytes = Event.encode(event);
    sink.write(frameRecords(bytes, [bytes.length]));
  }

  function writeValue(value: SummaryValueInit, step: unknown, wallTime: number): void {
    writeEvent({ wallTime, step: requireStep(step), summary: { value: [value] } });
  }

  const close = () => (closed ??= sink.close());
  try {
    writeEvent({ wallTime: getWallTime(undefined), fileVersion: "brain.Event:2" });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    path: sink.path,
    addScalar(tag, value, step, options) {
      writeValue(createScalarValue(requireTag(tag), value), step, getWallTime(options));
    },
    addHistogram(tag, values, step, options) {
      const wallTime = getWallTime(options);
      writeValue(createHistogramValue(requireTag(tag), values, options?.bins), step, wallTime);
    },
    addImage(tag, image, step, options) {
      writeValue(createImageValue(requireTag(tag), image, codecs), step, getWallTime(options));
    },
    addText(tag, text, step, options) {
      writeValue(createTextValue(requireTag(tag), text), step, getWallTime(options));
    },
    addHparams(hparams, options) {
      const wallTime = getWallTime(options);
      writeValue(createHparamsValue(hparams, wallTime), 0, wallTime);
    },
    flush: () => closed ?? sink.flush(),
    close,
    [Symbol.asyncDispose]: close,
  };
}
