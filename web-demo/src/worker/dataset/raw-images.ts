// Renders features of raw pixels: lists of numbers, bytes, and serialized tensors.
import { decodeTensor, type NumberDtype, type Tensor, TensorProtoError } from "tensorproto";
import { formatQuantity } from "../../ui/format.ts";
import { rasterizeImage } from "../tensor/rasterize.ts";
import { createPlane } from "../tensor/slice.ts";
import type { RecordFeatures } from "./features.ts";
import {
  findStatedDimensions,
  fitPixelShape,
  guessPixelShape,
  parseDimensions,
  type PixelShape,
  type PixelValues,
} from "./pixel-shape.ts";

const BYTE_VIEWS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type ByteDtype = keyof typeof BYTE_VIEWS;
export type RawValues = Uint8Array | Float32Array | BigInt64Array;

/** The user's settings. Each is guessed if it is empty. */
export interface RawImageOptions {
  readonly shape: string;
  readonly dtype: ByteDtype | "";
}

export interface RawImages {
  readonly tensor: Tensor<NumberDtype>;
  readonly shape: PixelShape;
  /** The number of consecutive images of `shape` in `tensor`. */
  readonly imageCount: number;
}

/** A small serialized tensor can expand to any size. */
const MAX_TENSOR_BYTES = 256e6;
const PROBED_VALUE_COUNT = 4096;
/** Other bytes that are read as floats soon have a magnitude outside this range. */
const [MIN_FLOAT_PIXEL, MAX_FLOAT_PIXEL] = [1e-12, 1e6];

function createVector(dtype: NumberDtype, data: PixelValues): Tensor<NumberDtype> {
  return { dtype, shape: [data.length], data } as Tensor<NumberDtype>;
}

function viewBytes(bytes: Uint8Array, dtype: ByteDtype): Tensor<NumberDtype> {
  const View = BYTE_VIEWS[dtype];
  // The copy is aligned.
  const { buffer } = bytes.slice(0, bytes.length - (bytes.length % View.BYTES_PER_ELEMENT));
  return createVector(dtype, new View(buffer));
}

/** Returns the result of `tf.io.serialize_tensor`, if `bytes` are one with at least two dimensions. */
function decodeSerializedTensor(bytes: Uint8Array): Tensor<NumberDtype> | undefined {
  try {
    const tensor = decodeTensor(bytes, { maxTensorBytes: MAX_TENSOR_BYTES });
    const isImage = tensor.shape.length >= 2 && ArrayBuffer.isView(tensor.data);
    return isImage ? (tensor as Tensor<NumberDtype>) : undefined;
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}

function hasFloatPixels(bytes: Uint8Array, dtype: "float32" | "float64"): boolean {
  if (bytes.length % BYTE_VIEWS[dtype].BYTES_PER_ELEMENT !== 0) return false;
  const data = viewBytes(bytes, dtype).data as Float32Array;
  // At every second index, a float64 with few digits has a float32 zero.
  const sample = data.values().filter((value, i) => value !== 0 && i % 2 === 0);
  const magnitudes = sample.take(PROBED_VALUE_COUNT).map(Math.abs).toArray();
  return (
    magnitudes.length > 0 &&
    magnitudes.every((magnitude) => magnitude > MIN_FLOAT_PIXEL && magnitude < MAX_FLOAT_PIXEL)
  );
}

function guessByteDtype(bytes: Uint8Array, dimensions: readonly number[] = []): ByteDtype {
  const bytesPerValue = bytes.length / dimensions.reduce((product, size) => product * size, 1);
  if (bytesPerValue === 1 || (bytesPerValue === 3 && dimensions.length === 2)) return "uint8";
  if (hasFloatPixels(bytes, "float32")) return "float32";
  if (hasFloatPixels(bytes, "float64")) return "float64";
  if (bytesPerValue === 2 || bytesPerValue === 6) return "uint16";
  if (bytesPerValue === 4 && dimensions.length === 3) return "int32";
  return bytesPerValue === 8 || bytesPerValue === 24 ? "int64" : "uint8";
}

/** Reads one feature. Records with equally many values get the same guessed shape. */
export class RawImageReader {
  readonly #name: string;
  readonly #shapesByValueCount = new Map<number, PixelShape | undefined>();

  constructor(name: string) {
    this.#name = name;
  }

  /** Returns a message for the user if no shape fits `values`. */
  readImages(
    values: RawValues,
    features: RecordFeatures,
    options: RawImageOptions,
  ): RawImages | string {
    const statedDimensions = findStatedDimensions(features, this.#name);
    const tensor = this.#createTensor(values, options, statedDimensions);
    const { length } = tensor.data;
    const isGuessed = options.shape.trim() === "";
    const shape = isGuessed
      ? this.#findShape(tensor, statedDimensions)
      : fitPixelShape(parseDimensions(options.shape), length);
    if (shape)
      return { tensor, shape, imageCount: length / shape.height / shape.width / shape.depth };
    const subject = formatQuantity(length, `${tensor.dtype} value`);
    return isGuessed ? `Enter a shape for ${subject}` : `The shape does not fit ${subject}`;
  }

  #createTensor(values: RawValues, { dtype }: RawImageOptions, dimensions: number[] | undefined) {
    if (values instanceof Float32Array) return createVector("float32", values);
    if (values instanceof BigInt64Array) return createVector("int64", values);
    if (dtype !== "") return viewBytes(values, dtype);
    return decodeSerializedTensor(values) ?? viewBytes(values, guessByteDtype(values, dimensions));
  }

  #findShape({ shape, data }: Tensor<NumberDtype>, statedDimensions: number[] = []) {
    const statedShape =
      fitPixelShape(shape.slice(-3), data.length) ??
      fitPixelShape(shape.slice(-2), data.length) ??
      fitPixelShape(statedDimensions, data.length);
    if (statedShape) return statedShape;
    const shapes = this.#shapesByValueCount;
    if (!shapes.has(data.length)) shapes.set(data.length, guessPixelShape(data));
    return shapes.get(data.length);
  }
}

/** Encodes image `imageIndex` as a PNG, so that it is displayed like an encoded image. */
export function renderRawImage({ tensor, shape, imageCount }: RawImages, imageIndex: number) {
  const { height, width, depth, isChannelsFirst } = shape;
  const dimensions = isChannelsFirst ? [depth, height, width] : [height, width, depth];
  const [rows, columns, channels] = isChannelsFirst ? [2, 3, 1] : [1, 2, 3];
  const slice = { rows, columns, channels, indexes: [imageIndex] };
  const { pixels } = rasterizeImage(tensor, createPlane([imageCount, ...dimensions], slice));
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(pixels, 0, 0);
  return canvas.convertToBlob();
}
