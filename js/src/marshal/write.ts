// Checks a caller's objects and writes them in the flat form. This traversal serves every type, and
// follows the object's own keys. The types that programs write most have a generated function too,
// which reads their properties by name and leaves every uncommon case to this one.
import { checkNotDetached, isNodeBuffer, viewBytes } from "../base/bytes.js";
import type { Address } from "../wasm/bindings.js";
import { I32, type NumberArray, refreshViews, U32 } from "../wasm/heap.js";
import { core, limits } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { getTypeTag, formatValue, TensorProtoError } from "../base/errors.js";
import type { Options } from "../base/options.js";
import {
  FieldForm,
  type FieldModel,
  type Layout,
  type MessageValueModel,
  type TypeModel,
  type ValueModel,
} from "../schema/model.js";
import {
  MAP_ENTRY_WORDS,
  MAP_ENTRY_KEY,
  MAP_ENTRY_UNKNOWN,
  MAP_ENTRY_VALUE,
} from "../constants.js";
import {
  formatByteArrayAmbiguity,
  isRetryableError,
  throwValueError,
  throwTypeMismatchError,
  prependErrorPath,
} from "./value-errors.js";
import type { ReadMode } from "./read.js";
import { type Consumer, setPointer, setPresence, SlotWriter } from "./slot-writer.js";
import { parseKey, writeScalar } from "./write-scalar.js";

export type Properties = Record<string, unknown>;

class MessageWriter extends SlotWriter {
  readonly #ignoresUnknown: boolean;
  readonly #locatesErrors: boolean;
  /** By index in `ARRAY_CLASSES`. A decoded message shares one of each, so each is checked once. */
  readonly emptyArrays: unknown[] = [null, null, null, null, null, null, null];

  constructor(
    consumer: Consumer,
    root: unknown,
    options: Options | undefined,
    locatesErrors: boolean,
  ) {
    const ignoresUnknown = options?.ignoreUnknown === true;
    // Ignored properties must not count toward the size estimate.
    super(consumer, ignoresUnknown ? undefined : root, locatesErrors);
    this.#ignoresUnknown = ignoresUnknown;
    this.#locatesErrors = locatesErrors;
  }

  writeMessage(type: TypeModel, input: unknown, depth: number): Address {
    return type.write && !this.#locatesErrors
      ? type.write(this as never, input, depth)
      : this.writeProperties(type, input, depth);
  }

  writeProperties(type: TypeModel, input: unknown, depth: number): Address {
    if (typeof input !== "object" || input === null) throwMessageTypeError(type, input);
    if (depth > limits.maxDepth) throwDepthError();
    const message = input.constructor === Object ? input : toEnumerableObject(type, input);
    const layout = type.getLayout();
    const { fields } = layout;
    const start = this.allocate(layout.unknownSlot + 2);
    let firstBits = 0;
    I32[start + 1] = 0;
    for (let i = 2; i < layout.headerWords; i++) I32[start + i] = 0;

    let nextIndex = 0;
    let setOneofBits = 0;
    for (const key in message) {
      const value = (message as Properties)[key];
      if (value === undefined || value === null) {
        nextIndex++;
        continue;
      }
      const index = findPropertyIndex(layout, key, nextIndex);
      if (index < 0) {
        firstBits |= this.#writeUnknownProperty(type, start, key, value);
        continue;
      }
      nextIndex = index + 1;
      const field = fields[index];
      try {
        if (!this.#writeField(field, start, value, depth)) continue;
        if (setOneofBits & field.oneofBit) checkOneof(start, firstBits, field);
        setOneofBits |= field.oneofBit;
      } catch (error) {
        throw prependErrorPath(key, error);
      }
      firstBits |= markPresent(start, index);
    }
    I32[start] = firstBits;
    return start * 4;
  }

  /** Returns false if `value` is the default, which is not written. */
  #writeField(field: FieldModel, start: number, value: unknown, depth: number): boolean {
    const slot = start + field.slot;
    switch (field.form) {
      case FieldForm.Message:
        this.#writeChild((field.value as MessageValueModel).message, slot, value, depth);
        return true;
      case FieldForm.String:
        if (value === "" && field.implicitDefault !== null) return false;
        this.writeString(slot, value);
        return true;
      case FieldForm.Bytes:
        if (field.implicitDefault !== null && this.isEmptyView(value, 0)) return false;
        this.writeBytes(slot, requireFieldBytes(value), true);
        return true;
      case FieldForm.Array:
        if (Array.isArray(value) && value.length === 0) return false;
        this.writeList(field.value, slot, value, depth);
        return true;
      case FieldForm.TypedArray:
        if (this.isEmptyView(value, field.value.classIndex)) return false;
        this.writeList(field.value, slot, value, depth);
        return true;
      case FieldForm.Map:
        this.#writeMap(field.key as ValueModel, field.value, slot, value, depth);
        return true;
      case FieldForm.Enum:
        if (field.implicitDefault !== null && value === field.implicitDefault) return false;
        break;
      case FieldForm.Bool:
        if (value === false && field.implicitDefault !== null) return false;
        break;
      case FieldForm.Number:
        // -0 is not the default.
        if (Object.is(value, 0) && field.implicitDefault !== null) return false;
        break;
      case FieldForm.Long:
    }
    writeScalar(field.value, slot * 4, value);
    return true;
  }

  /** Completes the message of a generated writer, which found `fieldCount` of its keys to be fields. */
  finishMessage(
    type: TypeModel,
    message: Properties,
    fieldCount: number,
    start: number,
    lowBits: number,
    highBits = 0,
  ): Address {
    const address = setPresence(start, lowBits, highBits);
    if (countKeys(message) !== fieldCount) this.#writeUnknownProperties(type, message, start);
    return address;
  }

  #writeUnknownProperties(type: TypeModel, message: Properties, start: number): void {
    const { byProperty } = type.getLayout();
    for (const key in message) {
      const value = byProperty.has(key) ? undefined : message[key];
      if (value === undefined || value === null) continue;
      const bit = this.#writeUnknownProperty(type, start, key, value);
      I32[start] |= bit;
    }
  }

  #writeChild(type: TypeModel, slot: number, message: unknown, depth: number): void {
    setPointer(slot, this.writeMessage(type, message, depth + 1));
  }

  /** `classIndex` is the position in `ARRAY_CLASSES` of the class that `value` is expected to have. */
  isEmptyView(value: unknown, classIndex: number): boolean {
    return value === this.emptyArrays[classIndex] || this.#addEmptyView(value, classIndex);
  }

  #addEmptyView(value: unknown, classIndex: number): boolean {
    if (!ArrayBuffer.isView(value) || (value as Uint8Array).length !== 0) return false;
    checkNotDetached(value as Uint8Array);
    this.emptyArrays[classIndex] = value;
    return true;
  }

  #writeValue(model: ValueModel, slot: number, value: unknown, depth: number): void {
    if (model.storage === "message") {
      this.#writeChild(model.message, slot, value, depth);
    } else if (model.storage === "string") {
      this.writeString(slot, value);
    } else if (model.storage === "bytes") {
      this.writeBytes(slot, requireFieldBytes(value), true);
    } else {
      writeScalar(model, slot * 4, value);
    }
  }

  writeList(model: ValueModel, slot: number, list: unknown, depth: number): void {
    if (!Array.isArray(list)) {
      if (!ArrayBuffer.isView(list)) throwTypeMismatchError("an array", list);
      if (model.array !== undefined && isOfClass(list, model.array)) {
        this.writeNumbers(slot, list, model.array, model.width, model.isSameOnWire);
        return;
      }
      if (!("length" in list)) throwTypeMismatchError("an array", list);
      if (model.array !== undefined && isNodeBuffer(list)) {
        throwValueError(formatByteArrayAmbiguity(model.type, model.array.name));
      }
      checkNotDetached(list as Uint8Array);
    }
    const items = list as ArrayLike<unknown>;
    // A Proxy may report any length.
    const count = items.length >>> 0;
    const { width } = model;
    const first = this.allocateSlice(slot, count * (width || 8));
    let i = 0;
    try {
      if (width > 0) for (; i < count; i++) writeScalar(model, first * 4 + i * width, items[i]);
      else for (; i < count; i++) this.#writeValue(model, first + 2 * i, items[i], depth);
    } catch (error) {
      throw prependErrorPath(`[${String(i)}]`, error);
    }
  }

  #writeMap(key: ValueModel, value: ValueModel, slot: number, map: unknown, depth: number): void {
    checkMap(map);
    let entry = 0;
    let count = 0;
    for (const name in map) {
      // Engines optimize this form, unlike `Object.hasOwn`, in a `for in` loop.
      if (!Object.prototype.hasOwnProperty.call(map, name)) continue;
      entry = this.addEntry(entry, depth);
      count++;
      try {
        if (key.storage === "string") this.writeString(entry + MAP_ENTRY_KEY, name);
        else writeScalar(key, (entry + MAP_ENTRY_KEY) * 4, parseKey(key, name));
        this.#writeValue(value, entry + MAP_ENTRY_VALUE, map[name], depth + 1);
      } catch (error) {
        throw prependErrorPath(`[${formatValue(name)}]`, error);
      }
    }
    this.finishMap(slot, entry, count);
  }

  /** Until `finishMap`, an entry's unused slot holds the previous entry. */
  addEntry(previous: number, depth: number): number {
    if (depth >= limits.maxDepth) throwDepthError();
    const entry = this.allocate(MAP_ENTRY_WORDS);
    const words = I32;
    words[entry] = 0b11;
    words[entry + 1] = 0;
    words[entry + MAP_ENTRY_UNKNOWN] = previous;
    return entry;
  }

  finishMap(slot: number, lastEntry: number, count: number): void {
    const first = this.allocateSlice(slot, count * 8);
    const words = I32;
    for (let entry = lastEntry; count-- > 0; entry = words[entry + MAP_ENTRY_UNKNOWN])
      words[first + 2 * count] = entry << 2;
  }

  /** Handles a property that is not a field. Returns the same as `markPresent`. */
  #writeUnknownProperty(type: TypeModel, start: number, key: string, value: unknown): number {
    if (this.#ignoresUnknown) return 0;
    const { fields, byProperty, unknownSlot } = type.getLayout();
    try {
      if (key !== "$unknown") {
        const suggestion = formatSuggestion(key, byProperty.keys());
        throwValueError(
          `${type.name} has no property ${formatValue(key)}${suggestion}`,
          "UNKNOWN_FIELD",
        );
      }
      const slot = start + unknownSlot;
      this.writeBytes(slot, requireFieldBytes(value), false);
      const isValid = core.isValidWireFormat(U32[slot], U32[slot + 1]);
      refreshViews();
      if (!isValid) {
        throwValueError(
          `expected complete wire-format fields, got ${U32[slot + 1]} bytes with an invalid or truncated field`,
        );
      }
      return markPresent(start, fields.length);
    } catch (error) {
      throw prependErrorPath(formatValue(key).slice(1, -1), error);
    }
  }
}

export type { MessageWriter };

/** Calls `fill` to write `root` for `consumer`, and returns its result. Call it inside `runCall`. */
export function runWithWriter<T>(
  consumer: Consumer,
  root: unknown,
  options: Options | undefined,
  fill: (writer: MessageWriter) => T,
): T {
  // Generated writers keep no path, and strings are checked all at once. So if a value is invalid, a
  // second pass finds its path.
  for (let locatesErrors = false; ; locatesErrors = true) {
    const writer = new MessageWriter(consumer, root, options, locatesErrors);
    let result: T;
    try {
      result = fill(writer);
    } catch (error) {
      if (locatesErrors || !isRetryableError(error)) throw error;
      continue;
    }
    if (writer.finish()) return result;
  }
}

/** Writes one message for C++ to read. */
export function writeMessage(
  type: TypeModel,
  message: unknown,
  consumer: Consumer,
  options: Options | undefined,
): Address {
  return runWithWriter(consumer, message, options, (writer) =>
    writer.writeMessage(type, message, 0),
  );
}

/** Writes one message whose strings stay in JavaScript. The result is a mode for `readResult`. */
export function writeMessageForReading(
  type: TypeModel,
  message: unknown,
  options?: Options,
  depth = 0,
): ReadMode & { readonly address: Address } {
  return runWithWriter("javascript", message, options, (writer) => ({
    address: writer.writeMessage(type, message, depth),
    keptStrings: writer.keptStrings,
  }));
}

export function requireFieldBytes(value: unknown): Uint8Array {
  return viewBytes(value) ?? throwTypeMismatchError("bytes, such as a Uint8Array", value);
}

/** Keys mostly come in the order of their fields, so the search starts at `nextIndex`. */
function findPropertyIndex(
  { properties, byProperty }: Layout,
  key: string,
  nextIndex: number,
): number {
  const end = Math.min(nextIndex + 12, properties.length);
  for (let i = nextIndex; i < end; i++) if (properties[i] === key) return i;
  return byProperty.get(key)?.index ?? -1;
}

/** `instanceof` is slow where the class varies. */
function isOfClass(list: ArrayBufferView, type: NumberArray): list is NumberArray["prototype"] {
  return list.constructor === type;
}

export function checkMap(value: unknown): asserts value is Properties {
  if ((value as object).constructor !== Object && getTypeTag(value) !== "Object")
    throwTypeMismatchError("a plain object of keys and values", value);
}

export function countKeys(message: object): number {
  let count = 0;
  // eslint-disable-next-line @typescript-eslint/no-unused-vars
  for (const _key in message) count++;
  return count;
}

/** Returns `message` in a form whose fields `for in` lists. That loop skips a class's getters. */
function toEnumerableObject(type: TypeModel, message: object): object {
  // A Map or a Promise would be read as an empty message, and bytes have a key each.
  if (getTypeTag(message) !== "Object") throwMessageTypeError(type, message);
  const prototype = Object.getPrototypeOf(message) as object | null;
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return message;
  const enumerable = Object.create(null) as Properties;
  for (const key in message) enumerable[key] = (message as Properties)[key];
  for (const key of [...type.getLayout().byProperty.keys(), "$unknown"]) {
    if (key in enumerable || key in Object.prototype) continue;
    enumerable[key] = (message as Properties)[key];
  }
  return enumerable;
}

/** Sets a presence bit. A bit of the first word is returned instead, since that word is stored last. */
function markPresent(start: number, index: number): number {
  if (index < 32) return 1 << index;
  I32[start + (index >> 5)] |= 1 << index;
  return 0;
}

function checkOneof(start: number, firstBits: number, { info, members }: FieldModel): void {
  for (const { property, index } of members) {
    if ((index < 32 ? firstBits : I32[start + (index >> 5)]) & (1 << index)) {
      throwValueError(`${property} is set too, and the oneof ${String(info.oneof)} takes only one`);
    }
  }
}

function throwMessageTypeError(type: TypeModel, value: unknown): never {
  throwTypeMismatchError(`a plain object for ${type.name}`, value);
}

function throwDepthError(): never {
  const expected = String(limits.maxDepth);
  const reason = `message nesting depth exceeds the limit of ${expected}, or a message contains itself`;
  throw new TensorProtoError("LIMIT_EXCEEDED", reason, { expected, hint: "raiseMaxDepth" });
}
