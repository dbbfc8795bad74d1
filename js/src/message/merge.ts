// Merging works on the objects themselves, so that it costs the size of the source, and the
// caller's references into the target stay valid.
import { checkNotDetached } from "../base/bytes.js";
import { getTypeTag, formatValue, TensorProtoError } from "../base/errors.js";
import { setEntry } from "../marshal/read.js";
import type { Properties } from "../marshal/write.js";
import type { Options } from "../base/options.js";
import type { FieldModel, TypeModel } from "../schema/model.js";
import { cloneMessage } from "./clone.js";

type List = unknown[] | Uint8Array;

export function mergeMessage(
  type: TypeModel,
  target: unknown,
  source: unknown,
  options?: Options,
): object {
  return mergeOwned(type, target, cloneMessage(type, source, options) as Properties);
}

/** `source` is a private copy, so its values can be moved. */
function mergeOwned(type: TypeModel, target: unknown, source: Properties): Properties {
  const merged = requireObject(target);
  const { fields, isSingleOneof } = type.getLayout();
  for (const field of fields) {
    const value = source[field.property];
    if (!isSet(field, value)) continue;
    for (const { property } of field.members) {
      if (property === field.property) continue;
      if (isSingleOneof) Reflect.deleteProperty(merged, property);
      else merged[property] = undefined;
    }
    const existing = Object.hasOwn(merged, field.property) ? merged[field.property] : undefined;
    merged[field.property] =
      existing === undefined || existing === null ? value : mergeField(field, existing, value);
  }
  if (source.$unknown) {
    merged.$unknown = concatenateLists(
      merged.$unknown ?? new Uint8Array(0),
      source.$unknown as List,
    );
  }
  return merged;
}

function isSet({ info }: FieldModel, value: unknown): boolean {
  if (info.label === "repeated" || (info.label === "singular" && info.type === "bytes")) {
    return (value as List).length > 0;
  }
  return info.label === "singular" ? !Object.is(value, info.default) : value !== undefined;
}

function mergeField(field: FieldModel, existing: unknown, value: unknown): unknown {
  if (field.isRepeated) return concatenateLists(existing, value as List);
  if (field.key) {
    const entries = requireObject(existing);
    const added = value as Properties;
    for (const key of Object.keys(added)) setEntry(entries, key, added[key]);
    return entries;
  }
  const model = field.value;
  return model.storage === "message"
    ? mergeOwned(model.message, existing, value as Properties)
    : value;
}

function concatenateLists(existing: unknown, added: List): List {
  if (Array.isArray(existing)) {
    checkExtensible(existing);
    for (const item of added) existing.push(item);
    return existing as unknown[];
  }
  if (!ArrayBuffer.isView(existing)) throwTargetError("an array", existing);
  const first = existing as Uint8Array;
  checkNotDetached(first);
  if (getTypeTag(first) !== getTypeTag(added)) return [...first, ...added];
  const joined = new (added.constructor as Uint8ArrayConstructor)(first.length + added.length);
  joined.set(first);
  joined.set(added as Uint8Array, first.length);
  return joined;
}

function requireObject(value: unknown): Properties {
  if (getTypeTag(value) !== "Object") throwTargetError("a plain object", value);
  checkExtensible(value as object);
  return value as Properties;
}

function checkExtensible(target: object): void {
  if (Object.isExtensible(target)) return;
  const reason = "merge changes its target, and this one is frozen or sealed; merge into a clone";
  throw new TensorProtoError("INVALID_VALUE", reason);
}

function throwTargetError(expected: string, value: unknown): never {
  const reason = `expected ${expected} to merge into, but got ${formatValue(value)}`;
  throw new TensorProtoError("INVALID_VALUE", reason);
}
