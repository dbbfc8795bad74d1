// The Summary values that TensorBoard's plugins display.
import { requireString, throwArgumentError } from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import { formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { HParamsPluginData } from "../generated/ecosystem.js";
import type { Summary } from "../generated/messages.js";
import type { MessageInit } from "../message/message-type.js";
import { toTensorProto } from "../tensor/encode.js";
import { normalizeTensor } from "../tensor/normalize.js";
import { tensorStatistics } from "../tensor/statistics.js";
import type { TensorInit } from "../tensor/types.js";

export type SummaryValueInit = MessageInit<Summary["value"][number]>;

/** Pixels in row-major order: integers from 0 to 255, or floats from 0 to 1. */
export interface PixelImage {
  /** If it is `"bool"`, 1 is white. */
  readonly dtype?: string | undefined;
  /** `[height, width]`, or `[height, width, channels]` with 1 to 4 channels. */
  readonly shape: readonly number[];
  readonly data:
    Uint8Array | Uint8ClampedArray | Int32Array | BigInt64Array | Float32Array | Float64Array;
}

/** An encoded PNG, JPEG or GIF, pixels, or a canvas's `ImageData`. */
export type ImageInit = BytesLike | PixelImage | ImageData;

export type HparamsInit = Readonly<Record<string, number | string | boolean>>;

/** Its libraries are bundled, so the type declarations cannot name them. @internal */
export interface ImageCodecs {
  readonly encodePng: typeof import("fast-png").encode;
  readonly readDimensions: typeof import("image-dimensions").imageDimensionsFromData;
}

/** TensorBoard's own default. */
const DEFAULT_BIN_COUNT = 30;
const DISPLAYED_IMAGE_TYPES = ["png", "jpeg", "gif"];

function createTensorValue(tag: string, pluginName: string, tensor: TensorInit): SummaryValueInit {
  return { tag, metadata: { pluginData: { pluginName } }, tensor: toTensorProto(tensor) };
}

export function createScalarValue(tag: string, value: number | bigint): SummaryValueInit {
  if (typeof value !== "number" && typeof value !== "bigint") throwArgumentError("a number", value);
  // A diverging loss overflows to infinity, as it does in TensorFlow, and is no error.
  return { tag, simpleValue: Math.fround(Number(value)) };
}

export function createTextValue(tag: string, text: string): SummaryValueInit {
  const data = [requireString(text, "a string").toWellFormed()];
  return createTensorValue(tag, "text", { dtype: "string", shape: [], data });
}

/** The tensor has a row for each bin: its left edge, its right edge and its count. */
export function createHistogramValue(
  tag: string,
  values: ArrayLike<number | bigint> | TensorInit,
  bins = DEFAULT_BIN_COUNT,
): SummaryValueInit {
  const isList = Array.isArray(values) || ArrayBuffer.isView(values);
  const init = isList
    ? { dtype: Array.isArray(values) ? "float64" : undefined, data: values }
    : values;
  const statistics = tensorStatistics(normalizeTensor(init as TensorInit), { bins });
  const { nanCount, positiveInfinityCount, negativeInfinityCount, histogram } = statistics;
  const infinityCount = positiveInfinityCount + negativeInfinityCount;
  if (nanCount + infinityCount > 0) {
    const reason = `histogram ${formatValue(tag)} needs finite values, but ${nanCount} are NaN and ${infinityCount} are infinite`;
    throw new TensorProtoError("INVALID_VALUE", reason);
  }
  const { edges, counts } = histogram;
  const data = [...counts].flatMap((count, index) => [edges[index], edges[index + 1], count]);
  return createTensorValue(tag, "histograms", {
    dtype: "float64",
    shape: [counts.length, 3],
    data,
  });
}

/** @internal */
export function createImageValue(
  tag: string,
  image: ImageInit,
  codecs: ImageCodecs,
): SummaryValueInit {
  const encodedImageString = viewBytes(image) ?? codecs.encodePng(toPngInput(image));
  const dimensions = codecs.readDimensions(encodedImageString);
  if (!dimensions || !DISPLAYED_IMAGE_TYPES.includes(dimensions.type)) {
    const reason = `image ${formatValue(tag)} must be PNG, JPEG or GIF bytes, or pixels as { shape, data }`;
    throw new TensorProtoError("INVALID_VALUE", reason);
  }
  return { tag, image: { width: dimensions.width, height: dimensions.height, encodedImageString } };
}

function toPngInput(image: unknown) {
  const source = (image ?? {}) as Partial<PixelImage & Pick<ImageData, "height" | "width">>;
  const { data: pixels, shape = [source.height ?? 0, source.width ?? 0, 4] } = source;
  if (!pixels) throwArgumentError("image bytes or { shape, data }", image);
  if (!ArrayBuffer.isView(pixels)) throwArgumentError("a typed array of pixels", pixels);
  if (!Array.isArray(shape)) throwArgumentError("a shape", shape);
  const [height, width, channels = 1] = shape as readonly number[];
  const isShapeValid =
    shape.length <= 3 &&
    [height, width, channels].every((size) => Number.isInteger(size) && size > 0);
  if (!isShapeValid || channels > 4 || pixels.length !== height * width * channels) {
    const reason = `expected pixels of shape [height, width, 1 to 4 channels], but got shape [${shape.map(formatValue).join(", ")}] with ${pixels.length} values`;
    throw new TensorProtoError("INVALID_VALUE", reason);
  }
  const scale = getTypeTag(pixels).startsWith("Float") || source.dtype === "bool" ? 255 : 1;
  const bytes = new Uint8ClampedArray(pixels.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = Number(pixels[index]) * scale;
  return { width, height, channels, data: bytes };
}

export function createHparamsValue(hparams: HparamsInit, wallTime: number): SummaryValueInit {
  if (getTypeTag(hparams) !== "Object") throwArgumentError("an object of hyperparameters", hparams);
  const entries = Object.entries(hparams).map(
    ([name, value]) => [name, toProtoValue(name, value)] as const,
  );
  const content = HParamsPluginData.encode({
    sessionStartInfo: { hparams: Object.fromEntries(entries), startTimeSecs: wallTime },
  });
  return {
    tag: "_hparams_/session_start_info",
    metadata: { pluginData: { pluginName: "hparams", content } },
    tensor: toTensorProto({ dtype: "float32", shape: [], data: [0] }),
  };
}

function toProtoValue(name: string, value: unknown) {
  if (typeof value === "number") return { numberValue: value };
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  throwArgumentError(`a number, a string or a boolean for ${formatValue(name)}`, value);
}
