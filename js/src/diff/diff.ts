import { throwOptionError } from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { limits } from "../wasm/instance.js";
import { checkResult, copyBytesToWasm, readJsonResult } from "../wasm/transfer.js";
import { copyError } from "../base/error-context.js";
import { checkOptions } from "../wasm/check-options.js";
import { TensorProtoError } from "../base/errors.js";
import { writeMessage } from "../marshal/write.js";
import { type MessageInit, type MessageType, getTypeModel } from "../message/message-type.js";
import { type Limits, checkMessageSize } from "../base/options.js";
import type { TaskOptions } from "../io/types.js";
import type { Tensor } from "../tensor/types.js";
import type { TypeModel } from "../schema/model.js";

/** Two numbers are equal within the tolerance if |a - b| <= absoluteTolerance + relativeTolerance * |b|. */
export interface DiffOptions extends Limits {
  absoluteTolerance?: number;
  relativeTolerance?: number;
}

export interface Tolerance {
  readonly absolute: number;
  readonly relative: number;
}

/** A field, element or entry that differs. `a` and `b` are short texts for people to read. */
export type FieldDifference =
  | { path: string; kind: "added"; a?: undefined; b: string }
  | { path: string; kind: "removed"; a: string; b?: undefined }
  | { path: string; kind: "changed"; a: string; b: string };

/** Two tensors of one shape whose values differ. */
export interface ValuesDifference {
  path: string;
  kind: "values";
  /** The elements at `index`. */
  a: string;
  b: string;
  /** How many of the `total` elements differ by more than the tolerance. */
  count: number;
  total: number;
  /** The largest |a - b| among those. Strings, resources and variants have none. */
  maxError?: number;
  /** The row-major index of the first element with that error. */
  index: number;
  /** The index of that element in each dimension. */
  position: number[];
  /** The positions of the first elements that differ, in row-major order: at most 3. */
  firstPositions: number[][];
  /**
   * Reads both tensors, for `compareTensors`. `diffFiles` and `diffLogDirectories` set it for
   * numbers and strings. It is not enumerable.
   */
  readTensors?: (options?: TaskOptions) => Promise<ComparedTensors>;
}

export interface ComparedTensors {
  readonly a: Tensor;
  readonly b: Tensor;
  /** For two series of scalars, the step of each element. */
  readonly steps?: BigInt64Array;
}

/** `diffFiles` sets these for a variable. */
export interface DifferenceNames {
  /** The name that its author gave it. */
  variableName?: string;
  /** Its `name` in the second file, if `path` has another. */
  nameInB?: string;
}

export type Difference = (FieldDifference | ValuesDifference) & DifferenceNames;

/** Lists what differs between two messages, each given as an object or as binary protobuf. */
export function diff<T extends object>(
  type: MessageType<T>,
  a: NoInfer<MessageInit<T>> | BytesLike,
  b: NoInfer<MessageInit<T>> | BytesLike,
  options?: DiffOptions,
): Difference[] {
  checkOptions(options);
  const model = getTypeModel(type);
  const { absolute, relative } = getTolerance(options);
  return runFullCall(options, () => {
    const left = runWithSideContext("first", () => writeOperand(model, a));
    const right = runWithSideContext("second", () => writeOperand(model, b));
    const result = getFullCore().diff(model.getAddressWithAny(), left, right, absolute, relative);
    return readJsonResult(result) as Difference[];
  });
}

export function getTolerance(options: DiffOptions | undefined): Tolerance {
  const [absolute, relative] = (["absoluteTolerance", "relativeTolerance"] as const).map((name) => {
    const value: unknown = options?.[name] ?? 0;
    if (typeof value === "number" && value >= 0 && value < Infinity) return value;
    throwOptionError(`${name} must be a finite number from 0`, value);
  });
  return { absolute, relative };
}

function writeOperand(type: TypeModel, message: unknown): Address {
  const bytes = viewBytes(message);
  if (!bytes) return writeMessage(type, message, "comparer", undefined);
  checkMessageSize(bytes.length, limits);
  return checkResult(
    getFullCore().decodeResident(type.getAddress(), copyBytesToWasm(bytes), bytes.length),
  );
}

/** Adds to an error which of the two messages has it. */
function runWithSideContext(side: string, operation: () => Address): Address {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    throw copyError(error, { reason: `in the ${side} message, ${error.reason}` });
  }
}
