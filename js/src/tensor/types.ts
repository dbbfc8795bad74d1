import type { BytesLike } from "../base/bytes.js";
import type { ResourceHandleProto, VariantTensorDataProto } from "../generated/messages.js";
import type { MessageInit } from "../message/message-type.js";
import type { Limits } from "../base/options.js";
import type { ARRAY_TYPES, Dtype, NumberDtype, SmallFloatDtype } from "./dtypes.js";
import type { StringList } from "./string-list.js";

type TensorData<D extends Dtype> = D extends NumberDtype
  ? (typeof ARRAY_TYPES)[D]["prototype"]
  : D extends "string"
    ? StringList
    : D extends "resource"
      ? ResourceHandleProto[]
      : VariantTensorDataProto[];

/** A decoded tensor. Checking `dtype` narrows `data`, which is flat and row-major. */
export type Tensor<D extends Dtype = Dtype> = D extends Dtype
  ? { dtype: D; shape: number[]; data: TensorData<D> }
  : never;

/** A tensor of small floats, as their raw bits. */
export interface BitsTensor {
  dtype: SmallFloatDtype;
  shape: number[];
  bits: Uint16Array | Uint8Array;
}

/** Arrays of equal length at each depth. */
export type NestedArray<Element> = readonly (Element | ArrayLike<Element> | NestedArray<Element>)[];

type NumberInit = number | bigint | boolean;

/** The input of `encodeTensor`. Without a shape, a tensor has the dimensions of `data`. */
export type TensorInit = { readonly shape?: ArrayLike<number | bigint> } & (
  | { readonly dtype: NumberDtype; readonly data: ArrayLike<NumberInit> | NestedArray<NumberInit> }
  | { readonly dtype?: undefined; readonly data: ArrayBufferView & ArrayLike<number | bigint> }
  | { readonly dtype: SmallFloatDtype; readonly bits: ArrayLike<number> }
  | { readonly dtype?: "string"; readonly data: StringList | NestedArray<string | BytesLike> }
  | { readonly dtype: "resource"; readonly data: readonly MessageInit<ResourceHandleProto>[] }
  | { readonly dtype: "variant"; readonly data: readonly MessageInit<VariantTensorDataProto>[] }
);

/** A tensor as a flat or nested array, whose values imply its dtype. */
export type TensorValues = NestedArray<NumberInit | string | BytesLike>;

export interface DecodeTensorOptions extends Limits {
  /** With `false`, `data` is a view of the input where no conversion or alignment needs a copy. */
  copy?: boolean;
  /** Returns float16, bfloat16, float8 and float4 as `bits` instead of `data`. */
  bits?: boolean;
}

export interface EncodeTensorOptions extends Limits {
  /** Stores numbers in `float_val`, `int_val` and the like, instead of `tensor_content`. */
  typedFields?: boolean;
  /** Casts a value beyond the range of a floating-point dtype as TensorFlow does, with no error. */
  allowOverflow?: boolean;
}
