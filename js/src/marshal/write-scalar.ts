// Checks a caller's number, bool or enum, and stores it in the flat form.
import { F32, F64, I32, I64, U8 } from "../wasm/heap.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { formatValue } from "../base/errors.js";
import type { EnumModel, ValueModel } from "../schema/model.js";
import * as check from "./check-scalar.js";
import { throwValueError } from "./value-errors.js";

/** `address` is in bytes, since a list's bools are one byte each. */
export function writeScalar(model: ValueModel, address: number, value: unknown): void {
  const slot = address >>> 2;
  const { storage, type } = model;
  if (storage === "int32") storeInt32(slot, check.requireInt32(value, type));
  else if (storage === "float") storeFloat(slot, check.requireFloat(value));
  else if (storage === "int64") storeInt64(slot, check.requireInt64(value, type));
  else if (storage === "enum") storeInt32(slot, resolveEnumNumber(model.enumeration, value));
  else if (storage === "bool") U8[address] = Number(check.requireBool(value));
  else if (storage === "uint32") storeInt32(slot, check.requireUint32(value, type));
  else if (storage === "uint64") storeInt64(slot, check.requireUint64(value, type));
  else storeDouble(slot, check.requireDouble(value));
}

export function storeInt32(slot: number, value: number): void {
  I32[slot] = value;
}

export function storeInt64(slot: number, value: bigint | number): void {
  if (typeof value === "bigint") {
    I64[slot >>> 1] = value;
  } else {
    I32[slot] = value;
    I32[slot + 1] = Math.floor(value / 0x1_0000_0000);
  }
}

export function storeFloat(slot: number, value: number): void {
  F32[slot] = value;
}

export function storeDouble(slot: number, value: number): void {
  F64[slot >>> 1] = value;
}

function resolveEnumNumber(model: EnumModel, value: unknown): number {
  if (typeof value === "string") return model.numbers.get(value) ?? throwEnumError(model, value);
  if (typeof value !== "number" || (value | 0) !== value) throwEnumError(model, value);
  if (model.isClosed && model.names[value] === undefined) throwEnumError(model, value);
  return value;
}

function throwEnumError({ typeName, numbers }: EnumModel, value: unknown): never {
  const names = [...numbers.keys()];
  const suggestion = typeof value === "string" ? formatSuggestion(value, names) : "";
  const valueList = `; its values are ${names.slice(0, 34).join(", ")}${names.length > 34 ? ", …" : ""}`;
  throwValueError(`${formatValue(value)} is not a value of ${typeName}${suggestion || valueList}`);
}

/** Parses a map key. Only the canonical spelling is accepted, so distinct keys are distinct entries. */
export function parseKey({ storage, type }: ValueModel, key: string): unknown {
  if (storage === "bool" && (key === "true" || key === "false")) return key === "true";
  if (storage === "bool" || !/^(?:0|-?[1-9]\d{0,19})$/.test(key)) {
    throwValueError(`expected a map key of type ${type}, but got ${formatValue(key)}`);
  }
  return storage === "int64" || storage === "uint64" ? BigInt(key) : Number(key);
}
