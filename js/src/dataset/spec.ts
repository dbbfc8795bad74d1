// Checks a spec, and encodes it for src/bindings/full/dataset_columns.cc.
import { throwOptionError } from "../base/arguments.js";
import { copyError } from "../base/error-context.js";
import { formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { encodeText } from "../base/utf8.js";
import { ARRAY_TYPES, FEATURE_KINDS } from "../constants.js";
import { Feature } from "../generated/messages.js";
import type { Dtype } from "../tensor/dtypes.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { checkResult, copyBytesToWasm, formatSuggestion } from "../wasm/transfer.js";
import { type FeatureType, toExample } from "./examples.js";
import type { FeatureSpec, TensorFeatureSpec } from "./types.js";

const PROPERTIES = ["dtype", "shape", "defaultValue", "featureList", "key", "encoding"];

export interface EncodedSpec {
  /** The column count, and then the 64-bit integers that describe each column. */
  readonly numbers: Uint8Array;
  /** The key and the serialized default of each column. */
  readonly bytes: Uint8Array;
}

export interface ColumnPlan {
  readonly name: string;
  /** How the feature is stored. */
  readonly stored: FeatureSpec & { readonly key: string };
  readonly tensor?: TensorFeatureSpec;
}

export function planColumns(spec: unknown): { plans: ColumnPlan[]; encoded: EncodedSpec } {
  if (getTypeTag(spec) !== "Object") throwOptionError("spec must be an object of features", spec);
  const numbers: number[] = [];
  const parts: Uint8Array[] = [];
  const plans = Object.entries(spec as object).map(([name, feature]) => {
    try {
      const plan = planColumn(name, feature as FeatureSpec);
      const { key, dtype, shape, featureList = false } = plan.stored;
      const [keyBytes, defaultBytes] = [encodeText(key), encodeDefault(plan.stored)];
      parts.push(keyBytes, defaultBytes);
      numbers.push(keyBytes.length, defaultBytes.length, FEATURE_KINDS[dtype], Number(featureList));
      numbers.push(shape.length, ...shape);
      return plan;
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      throw copyError(error, { code: "INVALID_ARGUMENT", path: `spec[${formatValue(name)}]` });
    }
  });
  const encoded = {
    numbers: new Uint8Array(BigInt64Array.from([plans.length, ...numbers], BigInt).buffer),
    bytes: Uint8Array.from(parts.values().flatMap((part) => part)),
  };
  runFullCall(undefined, () =>
    checkResult(getFullCore().validateColumnSpecs(...copySpecToWasm(encoded))),
  );
  return { plans, encoded };
}

export function copySpecToWasm({ numbers, bytes }: EncodedSpec): [number, number] {
  return [copyBytesToWasm(numbers), copyBytesToWasm(bytes)];
}

function planColumn(name: string, feature: FeatureSpec | TensorFeatureSpec): ColumnPlan {
  if (getTypeTag(feature) !== "Object") {
    throwOptionError("a feature must be an object with dtype and shape", feature);
  }
  const unknownProperty = Object.keys(feature).find((key) => !PROPERTIES.includes(key));
  if (unknownProperty !== undefined) {
    const suggestion = runFullCall(undefined, () => formatSuggestion(unknownProperty, PROPERTIES));
    const reason = `unknown property ${formatValue(unknownProperty)}${suggestion}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const { dtype, key = name, encoding, featureList, defaultValue } = feature as FeatureSpec;
  const isDimension = (size: number) => Number.isSafeInteger(size) && size >= -1;
  if (!Array.isArray(feature.shape) || ![...feature.shape].every(isDimension)) {
    throwOptionError("shape must be an array of integers from -1", feature.shape);
  }
  const shape = [...feature.shape];
  if (typeof dtype !== "string") throwOptionError("dtype must be a string", dtype);
  if (typeof key !== "string") throwOptionError("key must be a string", key);
  if (![undefined, true, false].includes(featureList)) {
    throwOptionError("featureList must be a boolean", featureList);
  }
  if (feature.encoding === undefined) {
    if (!Object.hasOwn(FEATURE_KINDS, dtype)) {
      throwOptionError('dtype must be "float32", "int64" or "string"', dtype);
    }
    // Only a feature list can have two variable dimensions.
    const isList = featureList ?? (shape[0] === -1 && shape[1] === -1);
    return { name, stored: { dtype, shape, key, defaultValue, featureList: isList } };
  }
  if ((encoding as unknown) !== "tensor") throwOptionError('encoding must be "tensor"', encoding);
  if (dtype !== "string" && !(Object.hasOwn(ARRAY_TYPES, dtype) && ARRAY_TYPES[dtype as Dtype])) {
    throwOptionError('dtype must be a numeric dtype or "string"', dtype);
  }
  if (featureList) throwOptionError("featureList must be false for a tensor", featureList);
  return {
    name,
    stored: { dtype: "string", shape: [], key, defaultValue },
    tensor: { ...feature, shape },
  };
}

function encodeDefault({ dtype, defaultValue }: FeatureSpec): Uint8Array {
  if (defaultValue === undefined) return new Uint8Array(0);
  const types: Record<string, FeatureType> = { defaultValue: dtype };
  return Feature.encode(toExample({ defaultValue }, types).features?.feature.defaultValue ?? {});
}
