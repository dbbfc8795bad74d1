import { useLayoutEffect, useRef } from "preact/hooks";
import { writeClipboard } from "../../ui/CopyButton.tsx";
import { createRange } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { SectionPager } from "../../ui/Pager.tsx";
import { useRows } from "../../ui/use-rows.ts";
import type { LineMatch, Lines } from "../../worker/message/lines.ts";

/** Both printers put one value on a line, after any name and colon and before any comma. */
const LINE = /^(\s*(?:(?:"(?:[^"\\]|\\.)*"|[\w.[\]/]+): )?)(.*?)(,?)$/s;

function Line({ text }: { text: string }) {
  const [, name = "", value = text, comma = ""] = LINE.exec(text) ?? [];
  const isBracket = !value.startsWith('"') && /[{}[\]]$/.test(value);
  const token = value.startsWith('"') ? "string" : /^-?\d/.test(value) ? "number" : "word";
  return (
    <>
      {name}
      {isBracket ? value : <span class={`token-${token}`}>{value}</span>}
      {comma}
    </>
  );
}

function MatchedLine({ text, match }: { text: string; match: LineMatch }) {
  const mark = useRef<HTMLElement>(null);
  const end = match.column + match.length;
  useLayoutEffect(() => {
    const scroller = mark.current?.closest(".scroller");
    if (scroller && mark.current)
      scroller.scrollLeft = mark.current.offsetLeft - scroller.clientWidth / 2;
  }, [match.line, match.column]);
  return (
    <>
      {text.slice(0, match.column)}
      <mark ref={mark}>{text.slice(match.column, end)}</mark>
      {text.slice(end)}
    </>
  );
}

interface Props {
  fetchLines: (start: number, end: number) => Promise<Lines>;
  /** Returns all lines, which Select All and Copy then copy instead of the rendered ones. */
  fetchText?: () => Promise<string>;
  /** Each new object scrolls to its line. */
  match?: LineMatch | undefined;
}

export function TextLines({ fetchLines, fetchText, match }: Props) {
  const { scroller, axis, page, error } = useRows(
    { rowHeight: 20, fetchRows: fetchLines, getRowCount: ({ count }) => count },
    [match],
  );
  useLayoutEffect(() => {
    if (match && page) axis.scrollToIndex(match.line, "center");
  }, [match, page === undefined]);

  function onKeyDown(event: KeyboardEvent) {
    const selection = getSelection();
    if (!fetchText || !scroller.current || !(event.ctrlKey || event.metaKey)) return;
    if (event.key === "a") selection?.selectAllChildren(scroller.current);
    else if (event.key === "c" && selection?.anchorNode === scroller.current)
      void writeClipboard(fetchText());
    else return;
    event.preventDefault();
  }

  if (!page) return <LoadingState error={error} />;
  return (
    <>
      <SectionPager noun="lines" axis={axis} />
      <div
        ref={scroller}
        class="scroller virtual lines mono"
        role="group"
        aria-label="Lines"
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${axis.extent}px` }}>
          {createRange(axis.start, axis.end).map((line) => (
            <div key={line} class="virtual-row" style={{ top: `${axis.getOffset(line)}px` }}>
              {line === page.match?.line ? (
                <MatchedLine text={page.lines[line - page.start] ?? ""} match={page.match} />
              ) : (
                <Line text={page.lines[line - page.start] ?? ""} />
              )}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
