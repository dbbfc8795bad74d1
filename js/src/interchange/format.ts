// Formats tensor elements. src/interchange/print_numbers.cc implements the rules for numbers.
import { runWithShapeCheck, throwArgumentError } from "../base/arguments.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm, readTextResult } from "../wasm/transfer.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import { ARRAY_TYPES, type NumberDtype } from "../tensor/dtypes.js";
import type { Tensor } from "../tensor/types.js";
import { type EscapeOptions, escapeText } from "../base/escape.js";
import {
  viewArrayBytes,
  isNumberDtype,
  getDtypeNumber,
  type NumberTensor,
  getComponentCount,
  requireNumberTensor,
} from "../tensor/normalize.js";

/**
 * Formats the elements from `start` to `end`. Each is followed by a comma, or by a line feed if it
 * ends a row of `columnCount` elements.
 */
export function printNumbers(
  { dtype, data }: Pick<NumberTensor, "dtype" | "data">,
  start: number,
  end: number,
  columnCount: number,
): string {
  const componentCount = getComponentCount(dtype);
  const components =
    end - start === data.length
      ? data
      : data.subarray(start * componentCount, end * componentCount);
  const bytes = viewArrayBytes(components);
  return runFullCall(undefined, () => {
    const dtypeNumber = getDtypeNumber(dtype);
    const address = copyBytesToWasm(bytes);
    return readTextResult(
      getFullCore().printNumbers(
        dtypeNumber,
        address,
        end - start,
        start % columnCount,
        columnCount,
      ),
    );
  });
}

/** Formats the element at a flat, row-major index as text that is safe to show in a terminal. */
export function formatElement(tensor: Tensor, index: number, options?: EscapeOptions): string {
  checkOptions(options);
  return runWithShapeCheck("a decoded tensor", () => formatDecodedElement(tensor, index, options));
}

function formatDecodedElement(
  tensor: Tensor,
  index: number,
  options: EscapeOptions | undefined,
): string {
  const dtype = (tensor as Partial<Tensor> | null)?.dtype;
  if (dtype !== "string" && dtype !== "resource" && dtype !== "variant")
    requireNumberTensor(tensor);
  // A StringList that came from a worker has lost its methods, so its fields are read.
  const length = tensor.dtype === "string" ? tensor.data.offsets.length - 1 : tensor.data.length;
  const count = length / getComponentCount(tensor.dtype);
  if (!Number.isInteger(index) || index < 0 || index >= count) {
    const reason = `index ${formatValue(index)} is out of range for a tensor of ${count} elements`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  switch (tensor.dtype) {
    case "string": {
      const { bytes, offsets } = tensor.data;
      return escapeText(bytes.subarray(offsets[index], offsets[index + 1]), options);
    }
    case "resource":
      return escapeText(`<resource ${tensor.data[index].name}>`, options);
    case "variant":
      return escapeText(`<variant ${tensor.data[index].typeName}>`, options);
    default:
      return printNumbers(tensor, index, index + 1, 1).trimEnd();
  }
}

let numberBuffer: ArrayBuffer | undefined;

/** Formats a number, such as a minimum or a mean, with the precision of `dtype`. */
export function formatNumber(value: number | bigint, dtype: NumberDtype): string {
  if (!isNumberDtype(dtype)) throwArgumentError("a numeric dtype", dtype);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "number") throwArgumentError("a number", value);
  if (dtype === "bool" && (value === 0 || value === 1)) return String(value === 1);
  // A new array would allocate a buffer on each call.
  const buffer = (numberBuffer ??= new ArrayBuffer(8));
  const tensor =
    ARRAY_TYPES[dtype] === Float32Array
      ? { dtype: dtype === "complex64" ? "float32" : dtype, data: new Float32Array(buffer, 0, 1) }
      : { dtype: "float64" as const, data: new Float64Array(buffer) };
  tensor.data[0] = value;
  return printNumbers(tensor, 0, 1, 1).trimEnd();
}
