// Properties of a stored tensor that need no decoding, and so exist even if it is invalid.
import { REF_DTYPE_OFFSET } from "../constants.js";
import { DataType, type TensorShapeProto } from "../generated/messages.js";
import { type Dtype, DTYPE_TRAITS, dtypes } from "./dtypes.js";

export function getDtype(dataType: string | number): Dtype | undefined {
  const number = typeof dataType === "number" ? dataType : DataType[dataType as "DT_INVALID"];
  return dtypes[(number > REF_DTYPE_OFFSET ? number - REF_DTYPE_OFFSET : number) - 1];
}

export function getShape(shape: TensorShapeProto | undefined): number[] {
  return shape?.dim.map(({ size }) => Number(size)) ?? [];
}

export function getElementCount(shape: readonly number[]): number {
  return shape.includes(0) ? 0 : shape.reduce((product, size) => product * size, 1);
}

/** Returns the number of array items in one element: 2 for complex dtypes. */
export function getComponentCount(dtype: Dtype | undefined): number {
  return dtype === undefined ? 1 : DTYPE_TRAITS[dtype].componentCount;
}
