// Turns slots of the flat form into JavaScript values. Generated code calls these for built-in
// types, and dynamic-reader.ts for loaded ones. A reader takes the word index of a slot.
import type { Address } from "../wasm/bindings.js";
import {
  F32,
  F64,
  getHeapView,
  I32,
  I64,
  type NumberArray,
  U32,
  U64,
  U8,
  viewHeap,
} from "../wasm/heap.js";
import { copyBytes, viewInput } from "../wasm/host.js";
import { ARRAY_CLASSES } from "../schema/field.js";
import type { EnumNames, Reader } from "../schema/model.js";
import { core } from "../wasm/instance.js";
import { CACHED_STRING_COUNT, IN_INPUT, MAP_ENTRY_KEY, MAP_ENTRY_VALUE } from "../constants.js";
import { beginResult, checkKeyCount, countItem, allocateList } from "./heap-guard.js";
import { NO_STRINGS, takeStrings } from "./read-strings.js";

export { allocateList, countItem };

export interface ReadMode {
  /** Bytes that lie in the caller's input are returned as views of it. */
  readonly viewsInput?: boolean;
  readonly dropsUnknown?: boolean;
  /** The strings that a writer kept in JavaScript. Slots refer to them by negative numbers. */
  readonly keptStrings?: readonly string[];
}

let strings = NO_STRINGS;
let keptStrings = NO_STRINGS;
let viewsInput = false;
let dropsUnknown = false;
/** By index in `ARRAY_CLASSES`. One result shares them, since each costs as much as a message. */
let emptyArrays: unknown[] | undefined;

/** Reads the message or slot at `address`. No user code runs, so calls do not nest. */
export function readResult<T>(reader: Reader<T>, address: Address, mode: ReadMode): T {
  beginResult();
  strings = takeStrings();
  keptStrings = mode.keptStrings ?? NO_STRINGS;
  viewsInput = mode.viewsInput === true;
  dropsUnknown = mode.dropsUnknown === true;
  try {
    return reader(address >>> 2);
  } finally {
    strings = keptStrings = NO_STRINGS;
    emptyArrays = undefined;
  }
}

/** Reads a word of presence bits, or a 32-bit integer. */
export function readInt32(slot: number): number {
  return I32[slot];
}

export function readUint32(slot: number): number {
  return U32[slot];
}

export function readFloat(slot: number): number {
  return F32[slot];
}

export function readDouble(slot: number): number {
  return F64[slot >> 1];
}

export function readInt64(slot: number): bigint {
  return I64[slot >> 1];
}

export function readUint64(slot: number): bigint {
  return U64[slot >> 1];
}

export function readBool(slot: number): boolean {
  return (I32[slot] & 0xff) !== 0;
}

export function readString(slot: number): string {
  const number = I32[readPointer(slot) - 1];
  if (number >= CACHED_STRING_COUNT) return strings[number - CACHED_STRING_COUNT];
  return number >= 0 ? core.cachedStrings[number] : keptStrings[~number];
}

export function readEnum(slot: number, names: EnumNames): string | number {
  return getEnumName(I32[slot], names);
}

export function getEnumName(number: number, names: EnumNames): string | number {
  return names[number] ?? number;
}

/** Returns the size in bytes of the slice in `slot`, which is huge if it is not resident. */
export function readSize(slot: number): number {
  return U32[slot + 1];
}

/** Returns the word index that the pointer in `slot` refers to. */
export function readPointer(slot: number): number {
  return I32[slot] >>> 2;
}

function viewSlice(slot: number): Uint8Array {
  if (I32[slot + 1] !== IN_INPUT) return viewHeap(U32[slot], U32[slot + 1]);
  const range = readPointer(slot);
  return viewInput(U32[range], U32[range + 1]);
}

export function readBytes(slot: number): Uint8Array {
  return viewsInput && I32[slot + 1] === IN_INPUT ? viewSlice(slot) : copyBytes(viewSlice(slot));
}

export function readNumberList<T extends NumberArray>(slot: number, type: T): InstanceType<T> {
  if (I32[slot + 1] === IN_INPUT)
    return new type(copyBytes(viewSlice(slot)).buffer) as InstanceType<T>;
  const shift = type.BYTES_PER_ELEMENT === 4 ? 2 : 3;
  const first = I32[slot] >>> shift;
  const count = I32[slot + 1] >>> shift;
  return getHeapView(type).slice(first, first + count) as InstanceType<T>;
}

/** `classIndex` is an index in `ARRAY_CLASSES`. */
export function getEmptyArray(classIndex: number): unknown {
  return emptyArrays?.[classIndex] ?? createEmptyArray(classIndex);
}

function createEmptyArray(classIndex: number): unknown {
  emptyArrays ??= [null, null, null, null, null, null, null];
  return (emptyArrays[classIndex] = new (ARRAY_CLASSES[classIndex] as Uint8ArrayConstructor)(0));
}

export function readBoolList(slot: number): boolean[] {
  const start = U32[slot];
  const list = allocateList<boolean>(U32[slot + 1]);
  for (let i = 0; i < list.length; i++) list[i] = U8[start + i] !== 0;
  return list;
}

export function readEnumList(slot: number, names: EnumNames): (string | number)[] {
  const first = readPointer(slot);
  const list = allocateList<string | number>(I32[slot + 1] >>> 2);
  for (let i = 0; i < list.length; i++) list[i] = readEnum(first + i, names);
  return list;
}

/** Reads a list of strings or bytes. */
export function readList<T>(slot: number, readElement: Reader<T>): T[] {
  const first = readPointer(slot);
  const items = allocateList<T>(I32[slot + 1] >>> 3);
  for (let i = 0; i < items.length; i++) {
    countItem();
    items[i] = readElement(first + 2 * i);
  }
  return items;
}

export function readMessageList<T>(slot: number, readMessage: Reader<T>): T[] {
  const first = readPointer(slot);
  const items = allocateList<T>(I32[slot + 1] >>> 3);
  for (let i = 0; i < items.length; i++) {
    countItem();
    items[i] = readMessage(readPointer(first + 2 * i));
  }
  return items;
}

export function readMap<T>(slot: number, readKey: Reader, readValue: Reader<T>): Record<string, T> {
  const result: Record<string, T> = {};
  const first = readPointer(slot);
  const end = first + (I32[slot + 1] >>> 2);
  if (readKey === readString) checkKeyCount((end - first) / 2);
  for (let element = first; element < end; element += 2) {
    countItem();
    const entry = readPointer(element);
    setEntry(result, readKey(entry + MAP_ENTRY_KEY) as string, readValue(entry + MAP_ENTRY_VALUE));
  }
  return result;
}

export function createMap(keyCount: number): Record<string, unknown> {
  checkKeyCount(keyCount);
  return {};
}

/** Assigns, except that `__proto__` becomes a key like any other. */
export function setEntry<T>(entries: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__") {
    const descriptor = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(entries, key, descriptor);
  } else {
    entries[key] = value;
  }
}

export function addUnknownFields<T extends object>(message: T, slot: number): T {
  return dropsUnknown ? message : Object.assign(message, { $unknown: readBytes(slot) });
}
