// The entry of a TensorFlow 2 checkpoint that says which object owns each variable.
import { TensorProtoError } from "../base/errors.js";
import { TrackableObjectGraph } from "../generated/messages.js";
import type { TensorEntry } from "../tensor/entry.js";

export const OBJECT_GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH";

export function isObjectGraph({ name, dtype }: Pick<TensorEntry, "name" | "dtype">): boolean {
  return dtype === "string" && name === OBJECT_GRAPH_KEY;
}

export async function readObjectGraph(
  entry: TensorEntry,
  signal?: AbortSignal,
): Promise<TrackableObjectGraph> {
  const { dtype, data } = await entry.read({ signal });
  if (dtype === "string" && data.length === 1) {
    return TrackableObjectGraph.decode(data.at(0) as Uint8Array);
  }
  const reason = `${OBJECT_GRAPH_KEY} has ${data.length} elements; expected 1 string`;
  throw new TensorProtoError("CORRUPT_FILE", reason, { expected: "1", actual: `${data.length}` });
}

/** Returns the name that each variable's author gave it, by key. */
export function listVariableNames({ nodes }: TrackableObjectGraph): Map<string, string> {
  const names = new Map<string, string>();
  for (const { attributes } of nodes) {
    for (const { checkpointKey, fullName } of attributes) {
      // TensorFlow calls a variable without a name "Variable".
      if (fullName !== "" && fullName !== "Variable") names.set(checkpointKey, fullName);
    }
  }
  return names;
}

/** Returns what precedes the attribute in a key such as `model/bias/.ATTRIBUTES/VARIABLE_VALUE`. */
export function getObjectPath(key: string): string | undefined {
  const index = key.indexOf("/.ATTRIBUTES/");
  return index < 0 ? undefined : key.slice(0, index);
}
