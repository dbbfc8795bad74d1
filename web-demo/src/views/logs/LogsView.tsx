import type { Remote } from "comlink";
import { useMemo, useState } from "preact/hooks";
import type { SourceDocument } from "../../state/document.ts";
import { formatError } from "../../ui/ErrorNotice.tsx";
import { formatQuantity } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useTask } from "../../ui/use-task.ts";
import { useNavigationState, useViewState } from "../../ui/use-view-state.ts";
import type { LogOverview, LogsApi } from "../../worker/logs/api.ts";
import { CardList } from "./CardList.tsx";
import { createMatcher, useRunSelection } from "./run-selection.ts";
import { RunTable } from "./RunTable.tsx";
import { ChartSettings, StepInput } from "./Settings.tsx";
import { useLogDownloads } from "./use-log-downloads.ts";
import "./logs.css";

const KINDS_BY_TAB = {
  Scalars: "scalar",
  Histograms: "histogram",
  Images: "image",
  Audio: "audio",
  Text: "text",
  "PR curves": "prCurve",
} as const;

type TabName = keyof typeof KINDS_BY_TAB;

/** The runs of a log directory or an event file. */
export function LogsView({ document }: { document: SourceDocument }) {
  const loading = useTask(
    "Reading runs",
    async (onProgress) => {
      const api = await document.remote.openLogs();
      return { api, overview: await api.load(onProgress) };
    },
    [document],
  );
  if (!loading.value) {
    return (
      <>
        <LoadingState {...loading} />
        <FontPreload />
      </>
    );
  }
  const { api, overview } = loading.value;
  // The errors of a single file are reported by its verification.
  const hasNotice = document.summary.layout === "logDirectory" && overview.corruptionCount > 0;
  const isEventFile = document.summary.layout === "events";
  return (
    <>
      {hasNotice && <CorruptionNotice {...overview} />}
      <Dashboard api={api} overview={overview} isEventFile={isEventFile} />
    </>
  );
}

/** Loads the dashboard's system fonts while the worker reads, which shortens its first layout. */
function FontPreload() {
  return (
    <p class="visually-hidden" aria-hidden="true">
      0− <b>0↑</b>{" "}
      <span class="mono">
        0… <b>0</b>
      </span>
    </p>
  );
}

interface DashboardProps {
  api: Remote<LogsApi>;
  overview: LogOverview;
  isEventFile: boolean;
}

function Dashboard({ api, overview, isEventFile }: DashboardProps) {
  const runs = useRunSelection(api, overview);
  const tabNames = (Object.keys(KINDS_BY_TAB) as TabName[]).filter((name) =>
    overview.tags.some(({ kind }) => kind === KINDS_BY_TAB[name]),
  );
  const [tabName, setTabName] = useNavigationState("logs.tab", tabNames.at(0) ?? "Scalars");
  const kind = KINDS_BY_TAB[tabName];
  const [filter, setFilter] = useViewState("logs.tagFilter", "");
  const matches = useMemo(() => {
    const isMatch = createMatcher(filter);
    return overview.tags.filter(({ name }) => isMatch(name));
  }, [overview, filter]);
  const tags = useMemo(() => matches.filter((tag) => tag.kind === kind), [matches, kind]);
  useLogDownloads(runs, matches);

  const hasRunTable = overview.runs.length > 1 || overview.runs.some(({ hparams }) => hparams);
  const tools = (
    <>
      <input
        type="search"
        aria-label="Filter tags"
        placeholder="Filter tags"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <StepInput />
    </>
  );
  return (
    <div class="split logs">
      {hasRunTable && <RunTable runs={runs} />}
      {tabNames.length === 0 ? (
        <div class="fill">
          <EmptyState>
            This log has no scalars, histograms, images, audio or text.
            {isEventFile && " Its events are under Records."}
          </EmptyState>
        </div>
      ) : (
        <Tabs
          label="Kinds of values"
          names={tabNames}
          selected={tabName}
          onSelect={setTabName}
          tools={tools}
        >
          {(kind === "scalar" || kind === "histogram") && <ChartSettings kind={kind} />}
          <CardList key={kind} runs={runs} kind={kind} tags={tags} />
        </Tabs>
      )}
    </div>
  );
}

function CorruptionNotice({ corruptions, corruptionCount }: LogOverview) {
  const [isOpen, setOpen] = useState(corruptionCount <= 2);
  const unlistedCount = corruptionCount - corruptions.length;
  return (
    <div class="notice log-corruptions" role="alert">
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          Skipped {formatQuantity(corruptionCount, "corrupt or truncated range")}. Every intact
          record is shown.
        </summary>
        <ul tabIndex={0} aria-label="Skipped ranges">
          {isOpen && corruptions.map((error, i) => <li key={i}>{formatError(error)}</li>)}
          {unlistedCount > 0 && <li>and {formatQuantity(unlistedCount, "more range")}</li>}
        </ul>
      </details>
    </div>
  );
}
