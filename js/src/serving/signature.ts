// The tensors that a signature declares, and the checks against them.
import { requireString, throwArgumentError } from "../base/arguments.js";
import { copyError } from "../base/error-context.js";
import { formatName, getTypeTag, TensorProtoError } from "../base/errors.js";
import { SignatureDef } from "../generated/messages.js";
import type { MessageInit } from "../message/message-type.js";
import { type SignatureSummary, summarizeSignature } from "../model/summarize.js";
import type { TensorSummary } from "../model/summarize.js";
import { nearestName } from "../syntax/nearest-name.js";
import { type Dtype, dtypes } from "../tensor/dtypes.js";

/** A value of a MetaGraphDef's `signatureDef`, or an element of `summarizeModel`'s `signatures`. */
export type Signature = MessageInit<SignatureDef> | SignatureSummary;

export type Side = "inputs" | "outputs";

export interface ResolvedSignature extends SignatureSummary {
  /** The inputs for which the signature has a default value. */
  readonly optionalNames: readonly string[];
}

const MAX_LISTED_NAMES = 20;

export function resolveSignature(signature: unknown): ResolvedSignature {
  const { inputs, outputs } = (signature ?? {}) as Partial<SignatureSummary>;
  if (getTypeTag(signature) !== "Object" || (inputs ?? outputs) === undefined) {
    throwArgumentError("a SignatureDef, or a signature from summarizeModel", signature);
  }
  if (Array.isArray(inputs) && Array.isArray(outputs)) {
    const { name = "", method = "" } = signature as Partial<SignatureSummary>;
    const invalid = [...inputs, ...outputs].findIndex((tensor) => !isTensorSummary(tensor));
    if (invalid >= 0)
      throwArgumentError("{ name, dtype, shape }", [...inputs, ...outputs][invalid]);
    return {
      name: requireString(name, "a signature name"),
      method,
      inputs,
      outputs,
      optionalNames: [],
    };
  }
  const definition = SignatureDef.create(signature as MessageInit<SignatureDef>);
  const optionalNames = Object.keys(definition.defaults);
  return { ...summarizeSignature(["", definition]), optionalNames };
}

function isTensorSummary(tensor: unknown): boolean {
  const { name, dtype, shape = [] } = (tensor ?? {}) as Partial<TensorSummary>;
  const hasValidShape = Array.isArray(shape) && shape.every(Number.isInteger);
  return (
    typeof name === "string" && (dtype === undefined || dtypes.includes(dtype)) && hasValidShape
  );
}

export function requireDtype({ name, dtype }: TensorSummary): Dtype {
  if (dtype) return dtype;
  const reason = `the signature has no dtype for ${formatName(name)}, as for a sparse or composite tensor or in a very old model`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}

/** Throws unless `names` are inputs of the signature, and include all those without a default. */
export function checkInputNames(
  { inputs, optionalNames }: ResolvedSignature,
  names: readonly string[],
): void {
  const declared = inputs.map(({ name }) => name);
  const listNames = (list: string[]) => list.slice(0, MAX_LISTED_NAMES).map(formatName).join(", ");
  const [declaredSet, presentSet] = [new Set(declared), new Set([...names, ...optionalNames])];
  const unknown = names.find((name) => !declaredSet.has(name));
  if (unknown !== undefined) {
    const nearest = nearestName(unknown, declared);
    const advice = nearest
      ? `did you mean ${formatName(nearest)}?`
      : `it has ${listNames(declared) || "none"}`;
    const reason = `the signature has no input ${formatName(unknown)}; ${advice}`;
    throw new TensorProtoError("UNKNOWN_FIELD", reason, { path: formatPath("inputs", unknown) });
  }
  const missing = declared.filter((name) => !presentSet.has(name));
  if (missing.length === 0) return;
  const reason = `the request lacks the signature's ${missing.length === 1 ? "input" : "inputs"} ${listNames(missing)}`;
  throw new TensorProtoError("MISSING_FIELD", reason, { path: formatPath("inputs", missing[0]) });
}

export function checkDtype(declared: TensorSummary, actual: Dtype | undefined): void {
  const expected = requireDtype(declared);
  if (actual !== expected) throwMismatchError("dtype", expected, actual ?? "no dtype");
}

export function checkShape({ shape }: TensorSummary, actual: readonly number[]): void {
  const isCompatible = (size: number, axis: number) => size < 0 || size === actual[axis];
  if (!shape || (shape.length === actual.length && shape.every(isCompatible))) return;
  throwMismatchError("shape", `[${shape.join(", ")}]`, `[${actual.join(", ")}]`);
}

function throwMismatchError(property: string, expected: string, actual: string): never {
  const reason = `expected ${property} ${expected}, as in the signature, but got ${actual}`;
  throw new TensorProtoError("INVALID_VALUE", reason, { expected, actual });
}

/** Runs `operation`, and prefixes the path of its error with the tensor's map entry. */
export function runWithTensorPath<T>(side: Side, name: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    throw copyError(error, {
      path: [formatPath(side, name), error.path].filter(Boolean).join("."),
    });
  }
}

function formatPath(side: Side, name: string): string {
  return `${side}[${formatName(name)}]`;
}
