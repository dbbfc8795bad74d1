// Statistics carry their sketches, through which they are stored and merged.
import { requireIterable, throwArgumentError } from "../../base/arguments.js";
import { type BytesLike, requireBytes, viewBytes } from "../../base/bytes.js";
import { describeState } from "./describe.js";
import { StateMerger } from "./state.js";
import type { DatasetStatistics } from "./types.js";

const states = /* @__PURE__ */ new WeakMap<object, Uint8Array>();

export function createStatistics(state: Uint8Array): DatasetStatistics {
  const statistics = describeState(state);
  states.set(statistics, state);
  return statistics;
}

export function getState(statistics: DatasetStatistics): Uint8Array {
  const expected =
    "statistics from computeStatistics, deserializeStatistics or mergeStatistics, and not a copy";
  return states.get(statistics) ?? throwArgumentError(expected, statistics);
}

/** Returns the statistics and their sketches in a versioned binary format. */
export function serializeStatistics(statistics: DatasetStatistics): Uint8Array {
  return getState(statistics).slice();
}

export function deserializeStatistics(bytes: BytesLike): DatasetStatistics {
  return createStatistics(new Uint8Array(requireBytes(bytes, "serialized statistics")));
}

/** Returns the statistics of the records of all `parts`, each of which may be serialized. */
export function mergeStatistics(parts: Iterable<DatasetStatistics | BytesLike>): DatasetStatistics {
  const merger = new StateMerger();
  for (const part of requireIterable(parts, "a list of statistics")) {
    // An iterator may reuse its buffer.
    const bytes = viewBytes(part);
    merger.add(bytes ? new Uint8Array(bytes) : getState(part as DatasetStatistics));
  }
  return createStatistics(merger.getTotal());
}
