// Everything here derives from the table in src/include/tensorproto/data_type.h.
import { ARRAY_TYPES, DTYPE_TRAITS } from "../constants.js";

export { ARRAY_TYPES, DTYPE_TRAITS };

/** TensorFlow's Python name for an element type. */
export type Dtype = keyof typeof DTYPE_TRAITS;

type DtypeOfFamily<Family> = {
  [D in Dtype]: (typeof DTYPE_TRAITS)[D]["family"] extends Family ? D : never;
}[Dtype];

export type NumberDtype = Exclude<Dtype, DtypeOfFamily<"string" | "message">>;
/** The floats under 32 bits, which are decoded to a Float32Array. */
export type SmallFloatDtype = DtypeOfFamily<"smallFloat">;

/** Every dtype. The index of each is its number in `DataType` minus 1. */
export const dtypes = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ Object.keys(DTYPE_TRAITS) as Dtype[],
);

/** Returns the array type of a small float's raw bits, or `undefined` for any other dtype. */
export function getBitsArrayType(dtype: Dtype): typeof Uint16Array | typeof Uint8Array | undefined {
  const { family, bits } = DTYPE_TRAITS[dtype];
  if (family !== "smallFloat") return undefined;
  return bits > 8 ? Uint16Array : Uint8Array;
}
