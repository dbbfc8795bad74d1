// What the views of a dataset share: the choice of split, its notices, and the downloads.
import type { Remote } from "comlink";
import type { ComponentChildren } from "preact";
import { loadDatasetApi } from "../../state/dataset.ts";
import { isFileDocument, type SourceDocument } from "../../state/document.ts";
import { reopenSession, session } from "../../state/session.ts";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatQuantity, formatSize } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { useDownloads } from "../../ui/use-downloads.ts";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState, ViewScope } from "../../ui/use-view-state.ts";
import type { DownloadFormat } from "../../worker/dataset/exports.ts";
import type { SplitApi, SplitSummary } from "../../worker/dataset/split-api.ts";
import type { OnProgress } from "../../worker/progress.ts";
import type { RecordViews } from "../records/RecordBrowser.tsx";
import "./dataset.css";

export interface DatasetViewProps {
  document: SourceDocument;
  Views: RecordViews;
}

interface RemoteSplit extends SplitSummary {
  readonly api: Remote<SplitApi>;
}

export interface OpenSplit extends RemoteSplit {
  /** The filter that all views and splits share. It is valid. */
  readonly filter: string;
  readonly setFilter: (filter: string) => void;
}

const FORMAT_NAMES: Record<DownloadFormat, string> = {
  parquet: "Parquet",
  csv: "CSV",
  jsonl: "JSON Lines",
};

/** A split keeps its identity between views, although each remote call returns a new proxy. */
const splitsByDocument = new WeakMap<SourceDocument, Map<string, RemoteSplit>>();

async function loadSplit(document: SourceDocument, requestedName: string | undefined) {
  const dataset = await loadDatasetApi(document);
  const names = await dataset.listSplits();
  const name = requestedName ?? names[0];
  const splits = splitsByDocument.get(document) ?? new Map<string, RemoteSplit>();
  splitsByDocument.set(document, splits);
  try {
    if (!splits.has(name)) {
      const api = await dataset.openSplit(name);
      splits.set(name, { ...(await api.summarize()), api });
    }
    return { names, name, split: splits.get(name) };
  } catch (error) {
    return { names, name, error: error as Error };
  }
}

function compareSplits(): void {
  reopenSession({ other: session.peek()?.source, view: "Differences" });
}

interface Props {
  document: SourceDocument;
  children: (split: OpenSplit) => ComponentChildren;
}

export function DatasetFrame({ document, children }: Props) {
  const [requestedName, setRequestedName] = useViewState<string | undefined>("split", undefined);
  const [filter, setFilter] = useViewState("filter", "");
  const loaded = useRemote(() => loadSplit(document, requestedName), [document, requestedName]);
  const { names = [], name, split, error } = loaded.value ?? {};
  const isFile = isFileDocument(document);

  useDownloads(() => {
    if (!split?.hasFeatures) return [];
    const listRows = (subject: string, rowFilter: string) =>
      Object.entries(FORMAT_NAMES).map(([format, formatName]) => ({
        label: `${subject} as ${formatName}`,
        extension: `.${format}`,
        create: (onProgress: OnProgress) =>
          split.api.exportTable(format as DownloadFormat, rowFilter, onProgress),
      }));
    // The menu of a single file has JSON Lines already.
    const rows = listRows("Features", "").filter(
      ({ extension }) => !isFile || extension !== ".jsonl",
    );
    return filter === "" ? rows : [...rows, ...listRows("Matches", filter)];
  }, [split, filter]);

  if (!loaded.value) return <LoadingState error={loaded.error} />;
  return (
    <>
      {names.length > 1 && (
        <div class="toolbar split-bar">
          <label>
            Split
            <select
              value={requestedName ?? name}
              onChange={({ currentTarget }) => setRequestedName(currentTarget.value)}
            >
              {names.map((other) => (
                <option key={other} value={other}>
                  {other}
                </option>
              ))}
            </select>
          </label>
          {split && (
            <span class="muted">
              {formatQuantity(split.shardCount, "shard")}, {formatSize(split.size)}
            </span>
          )}
          <button class="link align-end" onClick={compareSplits}>
            Compare splits
          </button>
        </div>
      )}
      {error && <ErrorNotice error={error} />}
      {split?.missingShards && (
        <p class="notice" role="alert">
          The dataset is incomplete: {split.missingShards.reason}. The views and downloads have only
          the records of the other shards.
        </p>
      )}
      {split && (
        <ViewScope key={name} name={`split ${name}`}>
          {children({ ...split, filter, setFilter })}
        </ViewScope>
      )}
    </>
  );
}
