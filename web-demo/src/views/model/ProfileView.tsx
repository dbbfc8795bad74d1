import type { Remote } from "comlink";
import type { OpTiming } from "tensorproto";
import type { OpenDocument } from "../../state/document.ts";
import { type ColumnSort, type DataColumn, DataTable } from "../../ui/DataTable.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { useApi } from "../../ui/use-api.ts";
import { useDownloads } from "../../ui/use-downloads.ts";
import { useRemoteRows } from "../../ui/use-remote-rows.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { ProfileApi } from "../../worker/model/profile-api.ts";

function createTextColumn(id: "name" | "op" | "device", header: string, width: number, grow = 0) {
  const renderCell = (row: OpTiming) => row[id];
  return { id, header, width, grow, isSortable: true, truncateStart: true, renderCell };
}

function createNumberColumn(id: "count" | "totalMicros" | "maxMicros", header: string) {
  const renderCell = (row: OpTiming) => formatCount(row[id]);
  const sorting = { isSortable: true, isDescendingFirst: true };
  return { id, header, width: 130, align: "end", ...sorting, renderCell } as const;
}

const COLUMNS: DataColumn<OpTiming>[] = [
  createTextColumn("name", "Name", 230, 1),
  createNumberColumn("totalMicros", "Total, µs"),
  createNumberColumn("maxMicros", "Longest, µs"),
  createNumberColumn("count", "Executions"),
  createTextColumn("op", "Op", 180),
  createTextColumn("device", "Device", 200),
];

/** The time that each op of a profile took. */
export function ProfileView({ document }: { document: OpenDocument }) {
  const { value: api, error } = useApi(document, (remote) => remote.openProfile());
  return api ? <OpTable api={api} /> : <LoadingState error={error} />;
}

function OpTable({ api }: { api: Remote<ProfileApi> }) {
  const [filter, setFilter] = useViewState("profile.filter", "");
  const [sort, setSort] = useViewState<ColumnSort>("profile.sort", {
    id: "totalMicros",
    desc: true,
  });
  const { page, error, tableProps } = useRemoteRows(
    (range) => api.getRows({ filter, sort }, range),
    [api, filter, sort],
  );
  useDownloads(
    () => [{ label: "Trace for Perfetto", extension: ".json", create: () => api.exportTrace() }],
    [api],
  );
  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          aria-label="Filter ops"
          placeholder="Filter by name, op or device"
          size={26}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <output class="muted">{page && formatQuantity(page.matchCount, "op")}</output>
      </div>
      <DataTable
        label="Ops"
        columns={COLUMNS}
        {...tableProps}
        sort={sort}
        onSortChange={setSort}
        resetKey={filter}
      >
        {error && <ErrorNotice error={error} />}
        {page?.matchCount === 0 && (
          <EmptyState>{filter ? "No op matches." : "This profile has no op timings."}</EmptyState>
        )}
      </DataTable>
    </>
  );
}
