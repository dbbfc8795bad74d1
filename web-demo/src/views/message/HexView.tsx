import { useLayoutEffect } from "preact/hooks";
import type { OpenDocument } from "../../state/document.ts";
import { createRange } from "../../ui/format.ts";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { SectionPager } from "../../ui/Pager.tsx";
import { useRows } from "../../ui/use-rows.ts";
import type { ByteRange } from "../../worker/message/spans.ts";

interface Props {
  document: OpenDocument;
  /** The bytes to mark and to scroll to. */
  ranges?: readonly ByteRange[] | undefined;
  isNarrow?: boolean;
}

const toHex = (byte: number) => byte.toString(16).padStart(2, "0");
const toAscii = (byte: number) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "·");

export function HexView({ document, ranges, isNarrow = innerWidth < 760 }: Props) {
  const width = isNarrow ? 8 : 16;
  const { scroller, axis, page, error } = useRows(
    {
      rowHeight: 20,
      fetchRows: (start, end) => document.remote.message.getBytes(start * width, end * width),
      getRowCount: ({ count }) => Math.ceil(count / width),
    },
    [width],
  );
  useLayoutEffect(() => {
    if (page && ranges?.length)
      axis.scrollToIndex(Math.max(0, Math.floor(ranges[0][0] / width) - 2), "start");
  }, [ranges, page === undefined]);
  if (error) return <ErrorNotice error={error} />;

  const digits = Math.max(4, (page?.count ?? 0).toString(16).length);
  const visibleRanges = ranges?.filter(
    ([start, end]) => end > axis.start * width && start < axis.end * width,
  );
  return (
    <>
      <SectionPager noun="bytes" axis={axis} unitsPerItem={width} count={page?.count} />
      <div
        ref={scroller}
        class="scroller virtual lines mono"
        role="group"
        aria-label="Bytes"
        tabIndex={0}
      >
        <div style={{ height: `${axis.extent}px` }}>
          {createRange(axis.start, axis.end).map((row) => {
            const offset = row * width;
            if (!page || offset < page.start) return null;
            const bytes = [
              ...page.bytes.subarray(offset - page.start, offset - page.start + width),
            ];
            const segments = splitAtRanges(bytes, offset, visibleRanges ?? []);
            return (
              <div key={row} class="virtual-row" style={{ top: `${axis.getOffset(row)}px` }}>
                <span class="muted">{offset.toString(16).padStart(digits, "0")} </span>
                {segments.map(({ bytes, isMarked }) => {
                  const text = bytes.map(toHex).join(" ");
                  return [" ", isMarked ? <mark>{text}</mark> : text];
                })}
                {" ".repeat(3 * (width - bytes.length) + 2)}
                {segments.map(({ bytes, isMarked }) => (
                  <span class={isMarked ? "marked" : "muted"}>{bytes.map(toAscii).join("")}</span>
                ))}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

function splitAtRanges(bytes: readonly number[], offset: number, ranges: readonly ByteRange[]) {
  const segments: { bytes: number[]; isMarked: boolean }[] = [];
  bytes.forEach((byte, i) => {
    const isMarked = ranges.some(([start, end]) => start <= offset + i && offset + i < end);
    const last = segments.at(-1);
    if (last?.isMarked === isMarked) last.bytes.push(byte);
    else segments.push({ bytes: [byte], isMarked });
  });
  return segments;
}
