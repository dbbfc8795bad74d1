// Divides the records of a unit into groups, while other threads do so for other units.
//
// Where a batch ends depends on all earlier records. So a thread first reads and verifies its unit,
// then receives a cursor from the previous unit, and passes it on to the next before it parses.
import type { Limits } from "../base/options.js";
import { ignoreError } from "../io/content.js";
import type { RecordPosition } from "../records/reader.js";
import { type ParsedGroup, parseGroup, type ParseParameters } from "./parse-group.js";
import type { ReadBuffers } from "./read-buffers.js";
import { readShardChunks, type RecordChunk, validateExamples } from "./record-chunks.js";
import { addChunk, type Grouping, type RecordGroup, takeGroup } from "./record-groups.js";
import { openSpan, type Span } from "./work-units.js";

/** A unit that inflates to more than this is declined. */
const MAX_UNIT_FRAME_BYTES = 0x100_0000;
const BUFFER_OVERHEAD_BYTES = 0x100;

/** The state of the pass between two units. */
export interface Cursor {
  readonly position: RecordPosition;
  readonly grouping: Grouping;
}

export interface UnitInput {
  readonly spans: Span[];
  readonly parameters: ParseParameters;
  /** If true, a unit with a malformed Example is declined, so that the record can be skipped. */
  readonly skipsDamaged: boolean;
  /** These ports carry the cursors. */
  readonly previous: MessagePort;
  readonly next: MessagePort;
}

/**
 * A unit with an error or corruption is not reported but declined, and then read sequentially from
 * `cursor`. The later units receive no cursor, and reject.
 */
export interface DeclinedUnit {
  readonly cursor: Cursor;
}

/** The result is valid until `buffers` are released. */
export async function groupUnit(
  { spans, parameters, skipsDamaged, previous, next }: UnitInput,
  buffers: ReadBuffers,
): Promise<DeclinedUnit & { groups?: RecordGroup[] }> {
  try {
    const receiving = receiveCursor(previous);
    const unit = await readUnit(spans, parameters.limits, skipsDamaged, buffers).catch(ignoreError);
    const cursor = await receiving;
    const { offset, record } = spans[0].start > 0 ? cursor.position : { offset: 0, record: 0 };
    if (unit?.startOffset !== offset) return { cursor };
    const { group } = cursor.grouping;
    for (const { bytes } of group.chunks) buffers.adopt(bytes.buffer);
    const grouping = { ...cursor.grouping, group: { ...group, chunks: [...group.chunks] } };
    const groups = unit.chunks.flatMap((chunk) => [
      ...addChunk(grouping, { ...chunk, firstRecord: record + chunk.firstRecord }),
    ]);
    // Passing on the frames of a batch of several units would leave all its work to one thread.
    if (groups.length === 0 && grouping.group.recordCount > 0) groups.push(takeGroup(grouping));
    const position = { ...unit.endPosition, record: record + unit.endPosition.record };
    sendCursor(next, { position, grouping });
    return { cursor, groups };
  } finally {
    // Without a queued message, the peer would close too, before it is transferred or has a listener.
    next.postMessage(undefined);
    next.close();
  }
}

async function readUnit(
  spans: Span[],
  limits: Limits,
  validatesExamples: boolean,
  buffers: ReadBuffers,
) {
  const chunks: RecordChunk[] = [];
  let size = 0;
  let startOffset: number | undefined;
  let endPosition = { offset: 0, record: 0 };
  for (const span of spans) {
    const { content, position } = await openSpan(span);
    startOffset ??= position.offset;
    endPosition = position;
    const options = { ...limits, buffers, position, end: span.end };
    for await (const chunk of readShardChunks(content, options)) {
      chunks.push(chunk);
      size += chunk.bytes.length;
      if (size > MAX_UNIT_FRAME_BYTES) return undefined;
    }
  }
  if (validatesExamples && chunks.length > 0) validateExamples(chunks, limits);
  return { chunks, startOffset, endPosition };
}

/** Posts each `ParsedGroup` to `output`, and returns the total size of their frames and columns. */
export async function parseUnit(
  { output, ...input }: UnitInput & { readonly output: MessagePort },
  buffers: ReadBuffers,
): Promise<DeclinedUnit | { memoryBytes: number }> {
  try {
    const { cursor, groups } = await groupUnit(input, buffers);
    try {
      if (groups) return { memoryBytes: postParsedGroups(groups, input.parameters, output) };
    } catch {
      // The calling thread reports the error, after the batches that precede it.
    }
    return structuredClone({ cursor });
  } finally {
    output.close();
    buffers.releaseAll();
  }
}

function postParsedGroups(
  groups: RecordGroup[],
  parameters: ParseParameters,
  output: MessagePort,
): number {
  let memoryBytes = 0;
  for (const group of groups) {
    const { columns } = parseGroup(group, parameters);
    const transfer = columns.flat().filter((buffer) => buffer !== undefined);
    memoryBytes += group.size;
    for (const { byteLength } of transfer) memoryBytes += BUFFER_OVERHEAD_BYTES + byteLength;
    output.postMessage(
      { group: { ...group, chunks: [] }, columns } satisfies ParsedGroup,
      transfer,
    );
  }
  return memoryBytes;
}

export function sendCursor(port: MessagePort, { position, grouping }: Cursor): void {
  // Cloning a view would copy its entire buffer.
  const chunks = grouping.group.chunks.map((chunk) => ({
    ...chunk,
    bytes: new Uint8Array(chunk.bytes),
  }));
  const cursor = { position, grouping: { ...grouping, group: { ...grouping.group, chunks } } };
  port.postMessage(
    cursor satisfies Cursor,
    chunks.map(({ bytes }) => bytes.buffer),
  );
}

export function receiveCursor(port: MessagePort): Promise<Cursor> {
  const { promise, resolve, reject } = Promise.withResolvers<Cursor>();
  const rejectCursor = (): void => {
    reject(new Error("the previous unit ended without a cursor"));
  };
  port.onmessage = ({ data }) => {
    if (data) resolve(data as Cursor);
    else rejectCursor();
  };
  port.addEventListener("close", rejectCursor);
  // If a worker has failed, the port may already be closed. A listener references only an open port.
  if (!(port as MessagePort & { hasRef: () => boolean }).hasRef()) rejectCursor();
  promise.catch(ignoreError);
  return promise;
}
