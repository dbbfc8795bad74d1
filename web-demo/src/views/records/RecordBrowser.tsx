// What every view of records shares: the pager, and opening one record.
import { proxy, type Remote } from "comlink";
import type { ComponentChildren, FunctionComponent } from "preact";
import { useRef, useState } from "preact/hooks";
import { loadDocument, type OpenDocument } from "../../state/document.ts";
import { CanceledError } from "../../state/task.ts";
import { Detail } from "../../ui/Detail.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useTask } from "../../ui/use-task.ts";
import { useNavigationState, useViewState } from "../../ui/use-view-state.ts";
import type { FileApi } from "../../worker/file.ts";
import type { OnProgress } from "../../worker/progress.ts";
import type { RecordPage } from "../../worker/records/pages.ts";
import "./records.css";

/** Renders the views of an open record. */
export type RecordViews = FunctionComponent<{ document: OpenDocument; scope?: string }>;

interface Props<Page> {
  /** The name of the view, which keys its state. */
  name: string;
  filter?: string;
  readPage: (start: number, onProgress: OnProgress) => Promise<Page>;
  /** The page is read again when these change. */
  inputs?: readonly unknown[];
  openRecord: (index: number) => Promise<Remote<FileApi>>;
  Views: RecordViews;
  /** Controls that are displayed before the pager. */
  tools?: ComponentChildren;
  /** Further controls, which depend on the latest page. */
  renderOptions?: (page: Page) => ComponentChildren;
  children: (page: Page, onOpen: (index: number) => void) => ComponentChildren;
}

export function RecordBrowser<Page extends RecordPage<unknown>>(props: Props<Page>) {
  const [opened, setOpened] = useNavigationState<number | undefined>(
    `${props.name}.opened`,
    undefined,
  );
  return (
    <Detail
      list={<RecordPages {...props} onOpen={setOpened} />}
      title={opened === undefined ? undefined : `Record ${formatCount(opened)}`}
      backLabel="All records"
      onBack={() => setOpened(undefined)}
    >
      {opened !== undefined && (
        <OpenRecord key={opened} index={opened} openRecord={props.openRecord} Views={props.Views} />
      )}
    </Detail>
  );
}

function OpenRecord(props: Pick<Props<never>, "openRecord" | "Views"> & { index: number }) {
  const { index, openRecord, Views } = props;
  const { value, error } = useRemote(() => loadDocument(openRecord(index)), []);
  return value ? (
    <Views document={value} scope={`record ${index}`} />
  ) : (
    <LoadingState error={error} />
  );
}

/** Reads the page at the position that the views of a source share. */
function usePage<Page extends RecordPage<unknown>>({
  filter = "",
  readPage,
  inputs = [],
}: Props<Page>) {
  const [position, setPosition] = useViewState("records.position", { filter, start: 0 });
  const [latest, setLatest] = useState<{ filter: string; page: Page }>();
  // The target of a jump becomes the position only once its page has been read.
  const target = useRef<number>(undefined);
  const { error, retry } = useTask(
    filter === "" ? "Reading records" : "Searching records",
    async (onProgress) => {
      const start = target.current ?? (position.filter === filter ? position.start : 0);
      target.current = undefined;
      let fraction: number | undefined;
      const reportProgress = proxy((next: number | undefined) => onProgress((fraction = next)));
      for (;;) {
        const page = await readPage(start, reportProgress);
        if (!(await onProgress(fraction))) return;
        setLatest({ filter, page });
        setPosition({ filter, start: page.start });
        if (!page.isPartial) return;
      }
    },
    [filter, ...inputs],
  );
  // The previous page stays visible while a jump is pending, and after it is canceled.
  const isValid = latest?.filter === filter && (!error || error instanceof CanceledError);
  function moveToRecord(start: number) {
    target.current = start;
    retry();
  }
  return {
    page: isValid ? latest.page : undefined,
    latestPage: latest?.page,
    error,
    retry,
    moveToRecord,
  };
}

function RecordPages<Page extends RecordPage<unknown>>(
  props: Props<Page> & { onOpen: (index: number) => void },
) {
  const { filter, tools, renderOptions, onOpen, children } = props;
  const { page, latestPage, error, retry, moveToRecord } = usePage(props);
  const { start = 0, size = 1, count } = page ?? latestPage ?? {};
  const isOnlyPage = start === 0 && count !== undefined && count <= size;
  const [noun, plural] = filter ? ["match", "matches"] : ["record", "records"];
  return (
    <>
      <div class="toolbar record-toolbar">
        {tools}
        {latestPage && renderOptions?.(latestPage)}
        {page && isOnlyPage && <output class="muted">{formatQuantity(count, noun, plural)}</output>}
        {!isOnlyPage && latestPage && (
          <Pager noun={plural} start={start} size={size} count={page?.count} onMove={moveToRecord}>
            {start + size < (page?.count ?? Infinity) && (
              <button onClick={() => moveToRecord(Infinity)}>Go to the end</button>
            )}
          </Pager>
        )}
      </div>
      {!page && <LoadingState error={error} retry={retry} />}
      {page?.isPartial && error && (
        <p class="notice" role="note">
          The search was canceled, so there may be more matches.
        </p>
      )}
      {page?.count === 0 && (
        <EmptyState>{filter ? "No record matches." : "There are no records."}</EmptyState>
      )}
      {page && page.count !== 0 && children(page, onOpen)}
    </>
  );
}
