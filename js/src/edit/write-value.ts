// Passes the value of an edit to C++. Call these inside `runFullCall`.
import { requireString } from "../base/arguments.js";
import { copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { OPERATION_SET, VALUE_FLAT } from "../constants.js";
import { throwTypeMismatchError } from "../marshal/value-errors.js";
import { type MessageWriter, runWithWriter } from "../marshal/write.js";
import type { FieldModel, TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { U32 } from "../wasm/heap.js";
import { copyTextToWasm } from "../wasm/transfer.js";

/** The last step of a path, where the schema knows it. */
export interface TypedStep {
  readonly owner: TypeModel;
  readonly field: FieldModel;
  /** The nesting depth of `owner`. */
  readonly depth: number;
  readonly hasSubscript: boolean;
}

export type WrittenValue = [form: number, address: Address, size: number];

export function writeText(text: unknown, description: string): [address: Address, size: number] {
  if (requireString(text, description).isWellFormed()) return copyTextToWasm(text as string);
  const reason = `expected ${description}, but it has an unpaired surrogate, which UTF-8 cannot encode`;
  throw new TensorProtoError("INVALID_UTF8", reason);
}

/** Checks `value` against its field, and writes it as a list in the flat form. */
export function writeTypedValue(
  step: TypedStep,
  operation: number,
  path: string,
  value: unknown,
): WrittenValue {
  const { owner, field, depth, hasSubscript } = step;
  const isCollection =
    operation === OPERATION_SET && !hasSubscript && (field.isRepeated || !!field.key);
  const fill = (writer: MessageWriter): number => {
    if (isCollection && field.key) {
      if (value === undefined || value === null) throwTypeMismatchError("a plain object", value);
      return (writer.writeMessage(owner, { [field.property]: value }, depth) >>> 2) + field.slot;
    }
    const slot = writer.allocate(2);
    writer.writeList(
      field.value,
      slot,
      isCollection ? value : [value],
      field.key ? depth + 1 : depth,
    );
    return slot;
  };
  try {
    const slot = runWithWriter("printer", value, undefined, fill);
    return [VALUE_FLAT, U32[slot], U32[slot + 1]];
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    const wrapper = !isCollection ? "[0]" : field.key ? field.property : "";
    throw copyError(error, { path: path + (error.path ?? "").slice(wrapper.length) });
  }
}
