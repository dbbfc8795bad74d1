import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { BlobImage } from "../../ui/BlobImage.tsx";
import { type DataColumn, DataTable } from "../../ui/DataTable.tsx";
import { formatError } from "../../ui/ErrorNotice.tsx";
import { formatCount } from "../../ui/format.ts";
import { EmptyState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { useGradualItems } from "../../ui/use-gradual-items.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { Tile } from "../../worker/dataset/gallery.ts";
import type { Cell, Table, TableRow } from "../../worker/dataset/table.ts";
import type { RecordPage } from "../../worker/records/pages.ts";
import { ImageDialog } from "../records/ImageDialog.tsx";
import { RecordBrowser, type RecordViews } from "../records/RecordBrowser.tsx";
import { SplitCards } from "./CardsView.tsx";
import { DatasetFrame, type DatasetViewProps, type OpenSplit } from "./DatasetFrame.tsx";
import { FilterInput } from "./FilterInput.tsx";

const PAGE_SIZE = 50;
const COLUMN_PAGE_SIZE = 100;
/** A table with fewer features needs no search for them. */
const MIN_SEARCHED_COLUMNS = 12;
const CHARACTER_WIDTH = 7.7;
const [MIN_CHARACTERS, MAX_CHARACTERS] = [7, 40];
const CELL_PADDING = 24;
const THUMBNAIL_WIDTH = 64;
const THUMBNAIL_ROW_HEIGHT = 48;
const CELLS_PER_FRAME = 160;
const MAX_VISIBLE_COLUMNS = 24;
/** In Chromium, the object URL of an image costs a synchronous call to the browser process. */
const IMAGE_ROWS_PER_FRAME = 5;

type OnEnlarge = (index: number, name: string) => void;

export function TableView({ document, Views }: DatasetViewProps) {
  return (
    <DatasetFrame document={document}>
      {(split) => {
        const View = split.hasFeatures ? SplitTable : SplitCards;
        return <View split={split} Views={Views} />;
      }}
    </DatasetFrame>
  );
}

function SplitTable({ split, Views }: { split: OpenSplit; Views: RecordViews }) {
  const { api, filter } = split;
  const [query, setQuery] = useViewState("table.columns", { search: "", start: 0 });
  const renderColumnControls = ({ columnStart, columnCount }: Table) =>
    (columnCount >= MIN_SEARCHED_COLUMNS || query.search !== "") && (
      <>
        <input
          type="search"
          aria-label="Filter columns"
          placeholder="Columns, such as id, image"
          size={24}
          value={query.search}
          onInput={({ currentTarget }) => setQuery({ search: currentTarget.value, start: 0 })}
        />
        <Pager
          noun="columns"
          start={columnStart}
          size={COLUMN_PAGE_SIZE}
          count={columnCount}
          onMove={(start) => setQuery({ ...query, start })}
        />
      </>
    );
  return (
    <RecordBrowser<RecordPage<TableRow> & Table>
      name="table"
      filter={filter}
      readPage={(start, onProgress) =>
        api.readTable(
          { filter, start, maxSize: PAGE_SIZE },
          { ...query, size: COLUMN_PAGE_SIZE },
          onProgress,
        )
      }
      inputs={[query]}
      openRecord={(index) => api.openRecord(index)}
      Views={Views}
      tools={<FilterInput split={split} />}
      renderOptions={renderColumnControls}
    >
      {(page, onOpen) => (
        <RecordTable api={api} table={page} onOpen={onOpen}>
          {page.columnCount === 0 && query.search !== "" && (
            <EmptyState>No feature matches.</EmptyState>
          )}
        </RecordTable>
      )}
    </RecordBrowser>
  );
}

function computeWidth(texts: readonly string[]): number {
  const length = Math.max(MIN_CHARACTERS, ...texts.map((text) => text.length));
  return Math.ceil(CHARACTER_WIDTH * Math.min(length, MAX_CHARACTERS)) + CELL_PADDING;
}

function renderFeatureCell(cell: Cell | undefined, label: string, onEnlarge: () => void) {
  if (!cell) return <i class="muted">missing</i>;
  if (!cell.image) return cell.text;
  // A click elsewhere in the row opens the record. The gallery enlarges images by keyboard.
  function handleClick(event: MouseEvent) {
    if (!(event.target instanceof HTMLImageElement)) return;
    event.stopPropagation();
    onEnlarge();
  }
  return (
    <span class="thumbnail muted" onClick={handleClick}>
      <BlobImage blob={cell.image} label={label} /> {cell.text}
    </span>
  );
}

function createColumns({ columns, rows }: Table, onEnlarge: OnEnlarge): DataColumn<TableRow>[] {
  const indexColumn: DataColumn<TableRow> = {
    id: "index",
    header: "Record",
    width: computeWidth(rows.map(({ index }) => formatCount(index))),
    renderCell: ({ index }) => <span class="record-index">{formatCount(index)}</span>,
  };
  const errorColumn: DataColumn<TableRow> = {
    id: "error",
    header: "Error",
    width: computeWidth(rows.map(({ error }) => error?.reason ?? "")),
    renderCell: ({ error }) =>
      error && (
        <span class="truncate record-error" title={formatError(error)}>
          {error.reason}
        </span>
      ),
  };
  const featureColumns = columns.map(({ name, label, isNumber }, i): DataColumn<TableRow> => {
    const cells = rows.flatMap((row) => row.cells[i] ?? []);
    const imageWidth = cells.some(({ image }) => image) ? THUMBNAIL_WIDTH : 0;
    return {
      id: `feature ${name}`,
      header: label,
      width: Math.max(
        computeWidth([label]),
        computeWidth(cells.map(({ text }) => text)) + imageWidth,
      ),
      ...(isNumber ? { align: "end" } : { grow: Number(cells.some(isTruncated)) }),
      renderCell: (row) =>
        !row.error && renderFeatureCell(row.cells[i], label, () => onEnlarge(row.index, name)),
    };
  });
  const hasErrors = rows.some(({ error }) => error);
  return [indexColumn, ...(hasErrors ? [errorColumn] : []), ...featureColumns];
}

function isTruncated({ text }: Cell): boolean {
  return text.length > MAX_CHARACTERS;
}

interface TableProps {
  api: OpenSplit["api"];
  table: Table;
  onOpen: (index: number) => void;
  children: ComponentChildren;
}

function RecordTable({ api, table, onOpen, children }: TableProps) {
  const [enlarged, setEnlarged] = useState<{ name: string; tile: Tile }>();
  const readTile = (index: number, name: string, imageIndex = 0) =>
    api.readTile(index, name, { shape: "", dtype: "" }, imageIndex);
  const enlargeImage: OnEnlarge = (index, name) =>
    void readTile(index, name).then((tile) => setEnlarged({ name, tile }));
  const hasImages = table.rows.some(({ cells }) => cells.some((cell) => cell?.image));
  const firstIndex = table.rows.at(0)?.index;
  const rows = useGradualItems(
    table.rows,
    hasImages
      ? IMAGE_ROWS_PER_FRAME
      : Math.ceil(CELLS_PER_FRAME / Math.min(table.columns.length + 1, MAX_VISIBLE_COLUMNS)),
    [firstIndex, ...table.columns.map(({ name }) => name)].join(),
  );
  return (
    <div class="fill record-table">
      <DataTable
        label="Records"
        columns={useMemo(() => createColumns(table, enlargeImage), [table])}
        rows={rows}
        resetKey={firstIndex}
        {...(hasImages && { rowHeight: THUMBNAIL_ROW_HEIGHT })}
        onActivate={({ index }) => onOpen(index)}
      >
        {children}
      </DataTable>
      {enlarged && (
        <ImageDialog
          tiles={[enlarged.tile]}
          readTile={(index, imageIndex) => readTile(index, enlarged.name, imageIndex)}
          onMove={() => setEnlarged(undefined)}
          onOpen={onOpen}
        />
      )}
    </div>
  );
}
