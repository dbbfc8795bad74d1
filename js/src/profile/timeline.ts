// Step stats and profiler traces. src/profile implements their conversion.
import { throwArgumentError } from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import { getTypeTag, TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import { detectMessage } from "../detect/index.js";
import { XSpace } from "../generated/ecosystem.js";
import { type RunMetadata, StepStats } from "../generated/messages.js";
import { writeMessage } from "../marshal/write.js";
import { type AnyMessage, getTypeModel, type MessageInit } from "../message/message-type.js";
import type { Address } from "../wasm/bindings.js";
import { checkOptions } from "../wasm/check-options.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { createItemReader } from "../wasm/text-column.js";
import { readTextResult } from "../wasm/transfer.js";

/** A RunMetadata, a StepStats or an XSpace, or its bytes. */
export type Profile =
  MessageInit<RunMetadata> | MessageInit<StepStats> | MessageInit<XSpace> | AnyMessage | BytesLike;

/** The executions of one node on one device. */
export interface OpTiming {
  name: string;
  /** The op type, such as `"MatMul"`. A GPU kernel or an XLA instruction has none. */
  op: string | undefined;
  device: string;
  count: number;
  totalMicros: number;
  maxMicros: number;
}

/** Returns JSON in the Trace Event Format, which Perfetto and chrome://tracing open. */
export function toChromeTrace(profile: Profile, limits?: Limits): string {
  return runWithTimeline(profile, limits, (...args) =>
    readTextResult(getFullCore().printChromeTrace(...args)),
  );
}

/** Lists the time that each op took, slowest first. */
export function summarizeOps(profile: Profile, limits?: Limits): OpTiming[] {
  const [numbers, texts, textEnds] = runWithTimeline(profile, limits, (...args) =>
    readColumns(getFullCore().summarizeOps(...args), [Float64Array, Uint8Array, Uint32Array]),
  );
  const readItem = createItemReader(texts, textEnds);
  return Array.from({ length: numbers.length / 3 }, (_, index) => ({
    name: decodeText(readItem()),
    op: decodeText(readItem()) || undefined,
    device: decodeText(readItem()),
    count: numbers[3 * index],
    totalMicros: numbers[3 * index + 1],
    maxMicros: numbers[3 * index + 2],
  }));
}

function runWithTimeline<T>(
  profile: unknown,
  limits: Limits | undefined,
  operation: (type: Address, message: Address, isXSpace: boolean) => T,
): T {
  checkOptions(limits);
  const bytes = viewBytes(profile);
  const message = selectTimeline(
    bytes ? detectMessage(bytes, limits).content.getMessage() : profile,
  );
  const isXSpace = "planes" in message;
  const type = isXSpace ? getTypeModel(XSpace) : getTypeModel(StepStats);
  const options = { ...limits, ignoreUnknown: true };
  return runFullCall(options, () => {
    const address = writeMessage(type, message, "printer", options);
    return operation(type.getAddress(), address, isXSpace);
  });
}

/** Returns the StepStats or the XSpace. */
function selectTimeline(profile: unknown): object {
  const message = (getTypeTag(profile) === "Object" ? profile : {}) as Partial<RunMetadata>;
  if ("planes" in message || "devStats" in message) return message;
  if (getTypeTag(message.stepStats) === "Object") return message.stepStats as object;
  if (!("partitionGraphs" in message)) {
    throwArgumentError("a RunMetadata, a StepStats or an XSpace", profile);
  }
  const reason = "the RunMetadata has no step stats; set RunOptions.trace_level to FULL_TRACE";
  throw new TensorProtoError("MISSING_FIELD", reason, { path: "step_stats" });
}
