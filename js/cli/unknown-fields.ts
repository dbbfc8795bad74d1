import {
  type AnyMessage,
  type AnyMessageType,
  convertMessage,
  type Limits,
  listUnknownFields,
  type OpenedFile,
} from "tensorproto";
import { formatCount } from "./view/text.js";

const MAX_LISTED_PATHS = 10;

/** Describes the fields of a binary message that its schema lacks. Returns undefined for none. */
export function describeUnknownFields(file: OpenedFile, limits: Limits): string | undefined {
  const { messageType: type, bytes } = file;
  if (!type || !bytes || file.encoding !== "binary") return undefined;
  const paths = listUnknownFields(type, bytes, limits);
  if (paths.length === 0) return undefined;
  const getSize = (ignoreUnknown: boolean) =>
    convertMessage(type, bytes, { ...limits, to: "binary", ignoreUnknown }).length;
  const size = getSize(false) - getSize(true);
  return `${formatCount(size, "byte")} of unknown fields${formatPaths(paths)}`;
}

/** Drops unknown fields from records, and calls `onDropped` once when iteration ends. */
export async function* dropUnknownFields(
  batches: AsyncIterable<AnyMessage[]>,
  type: AnyMessageType,
  limits: Limits,
  onDropped: (dropped: string) => void,
): AsyncGenerator<AnyMessage[]> {
  const dropOptions = { ...limits, ignoreUnknown: true };
  let [size, count, firstPaths] = [0, 0, ""];
  const stripRecord = (record: AnyMessage): AnyMessage => {
    const known = type.encode(record, dropOptions);
    const droppedSize = type.byteLength(record, limits) - known.length;
    if (droppedSize === 0) return record;
    if (count++ === 0) firstPaths = formatPaths(listUnknownFields(type, record, limits));
    size += droppedSize;
    return type.decode(known, limits);
  };
  try {
    for await (const batch of batches) yield batch.map(stripRecord);
  } finally {
    const total = `${formatCount(size, "byte")} of unknown fields in ${formatCount(count, "record")}`;
    if (count > 0) onDropped(total + (firstPaths && `; in the first${firstPaths}`));
  }
}

function formatPaths(paths: string[]): string {
  const rest =
    paths.length > MAX_LISTED_PATHS ? ` and ${paths.length - MAX_LISTED_PATHS} more` : "";
  return paths.length === 0 ? "" : `: ${paths.slice(0, MAX_LISTED_PATHS).join(", ")}${rest}`;
}
