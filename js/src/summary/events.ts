// Streams the values of an event log. src/summary has the rules.
import { isIterable, requireIterable } from "../base/arguments.js";
import { TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import type { Event } from "../generated/messages.js";
import * as models from "../generated/models.js";
import { runWithWriter } from "../marshal/write.js";
import type { AnyMessage } from "../message/message-type.js";
import { convertBatches } from "../records/iterate.js";
import type { Address } from "../wasm/bindings.js";
import { checkOptions } from "../wasm/check-options.js";
import { runFullCall } from "../wasm/full.js";
import { I32 } from "../wasm/heap.js";
import { type PartialEvent, PlainValueReader } from "./plain-values.js";
import { TagTable } from "./tag-table.js";
import type { LoggedScalar, LoggedValue } from "./types.js";
import { decodeTensorValue, readEventValues, type ValueBatch } from "./value-reader.js";

type EventRecord = Event | AnyMessage | Uint8Array;
/** An array in an async iterable is a batch of events, as from `records().batches()`. */
type Events = Iterable<EventRecord> | AsyncIterable<EventRecord | readonly EventRecord[]>;

/** Yields every value in a log's Events, in their order. */
export function readSummaries(events: Events, limits?: Limits): AsyncGenerator<LoggedValue> {
  return readValues(events, false, checkOptions(limits));
}

/** Yields only the scalars, and decodes no other value. */
export function readScalars(events: Events, limits?: Limits): AsyncGenerator<LoggedScalar> {
  return readValues(events, true, checkOptions(limits)) as AsyncGenerator<LoggedScalar>;
}

function readValues(
  events: Events,
  scalarsOnly: boolean,
  limits?: Limits,
): AsyncGenerator<LoggedValue> {
  const tags = new TagTable();
  const readList = (list: Address) => readEventValues(list, tags, scalarsOnly);
  const plainReader = new PlainValueReader(scalarsOnly, limits);

  // Events are not read ahead, because their source may be live or may reuse one object.
  function readObject(record: unknown): ValueBatch {
    const event = requireEvent(record);
    const values = plainReader.readValues(event);
    if (values) return { values };
    const batch = runFullCall(limits, () => readList(writeEventList(event)));
    plainReader.addDeclaredTags(event);
    return batch;
  }

  function* readSync(source: Iterable<unknown>): Generator<LoggedValue> {
    for (const record of source) {
      const { values, error } = readObject(record);
      for (const value of values) yield decodeTensorValue(value, limits);
      if (error) throw error;
    }
  }

  async function* readAsync(): AsyncGenerator<LoggedValue> {
    requireIterable(events, "the records of an event log");
    // The records of an opened file go from bytes to values, with no Event objects in between.
    const batches = convertBatches(events, models.Event, readList);
    for await (const item of batches ?? events) {
      if (Array.isArray(item)) {
        for (const value of readSync(item)) yield value;
        continue;
      }
      const { values, error } = batches ? (item as ValueBatch) : readObject(item);
      for (const value of values) yield decodeTensorValue(value, limits);
      if (error) throw error;
    }
  }

  const isSync = isIterable(events) && !(Symbol.asyncIterator in events);
  return isSync ? toAsyncGenerator(readSync(events)) : readAsync();
}

/** `async function*` would add several microtasks to each value. */
function toAsyncGenerator<T>(generator: Generator<T>): AsyncGenerator<T> {
  // The empty generator supplies the members that are not replaced.
  return Object.assign((async function* () {})() as AsyncGenerator<T>, {
    next: () => Promise.try(() => generator.next()),
    return: (value: unknown) => Promise.try(() => generator.return(value)),
    throw: (error: unknown) => Promise.try(() => generator.throw(error)),
  });
}

function requireEvent(record: unknown): PartialEvent {
  if (typeof (record as Partial<Event> | null)?.wallTime === "number") return record as Event;
  throw new TensorProtoError("WRONG_TYPE", "these records are not the Events of a training log");
}

/** Returns the address of a list of one event, with only the fields that hold values. */
function writeEventList({ wallTime, step, summary }: PartialEvent): Address {
  return runWithWriter("encoder", undefined, { ignoreUnknown: true }, (writer) => {
    const slot = writer.allocate(2);
    const first = writer.allocateSlice(slot, 8);
    const address = writer.writeMessage(models.Event, { wallTime, step, summary }, 0);
    I32[first] = address;
    return 4 * slot;
  });
}
