// Checks and copies values. A message is copied through the flat form, which also completes it.
import type { Options } from "../base/options.js";
import type { TypeModel } from "../schema/model.js";
import { runCall } from "../wasm/instance.js";
import { requireArray, requireInt32, requireString } from "./check-scalar.js";
import { allocateList, readResult, setEntry } from "./read.js";
import { checkMap, type Properties, writeMessageForReading } from "./write.js";

export function copyMessage(
  type: TypeModel,
  message: unknown,
  depth: number,
  options?: Options,
): object {
  return runCall(options, () => {
    const written = writeMessageForReading(type, message, options, depth);
    return readResult(type.read, written.address, written);
  });
}

export function copyField(
  type: TypeModel,
  property: string,
  value: unknown,
  depth: number,
): unknown {
  return (copyMessage(type, { [property]: value }, depth) as Properties)[property];
}

export function copyStrings(list: unknown): string[] {
  const items = requireArray(list);
  const copy = allocateList<string>(items.length >>> 0);
  for (let i = 0; i < copy.length; i++) copy[i] = requireString(items[i]);
  return copy;
}

export function copyInt32Map(map: unknown): Record<string, number> {
  checkMap(map);
  const copy: Record<string, number> = {};
  for (const key in map) {
    if (Object.prototype.hasOwnProperty.call(map, key))
      setEntry(copy, requireString(key), requireInt32(map[key]));
  }
  return copy;
}
