import { useState } from "preact/hooks";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { EmptyState } from "../../ui/Notice.tsx";
import { useGradualItems } from "../../ui/use-gradual-items.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { ImageQuery } from "../../worker/dataset/gallery.ts";
import type { ByteDtype } from "../../worker/dataset/raw-images.ts";
import type { GalleryPage } from "../../worker/dataset/split-api.ts";
import { BoxedImage } from "../records/BoxedImage.tsx";
import { ImageDialog } from "../records/ImageDialog.tsx";
import { RecordBrowser, type RecordViews } from "../records/RecordBrowser.tsx";
import { DatasetFrame, type DatasetViewProps, type OpenSplit } from "./DatasetFrame.tsx";
import { FilterInput } from "./FilterInput.tsx";

const PAGE_SIZE = 24;
const TILES_PER_FRAME = 6;
/** The enlarged image has the other boxes. */
const MAX_TILE_BOXES = 20;
/** On a phone, a longer option would lose the end that distinguishes it. */
const MAX_OPTION_LENGTH = 34;
const DTYPES: ByteDtype[] = ["uint8", "uint16", "int16", "int32", "int64", "float32", "float64"];
const DEFAULT_QUERY: ImageQuery = { feature: undefined, shape: "", dtype: "" };

export function GalleryView({ document, Views }: DatasetViewProps) {
  return (
    <DatasetFrame document={document}>
      {(split) =>
        split.hasFeatures ? (
          <SplitGallery split={split} Views={Views} />
        ) : (
          <EmptyState>These shards hold no Examples, so they have no image features.</EmptyState>
        )
      }
    </DatasetFrame>
  );
}

function SplitGallery({ split, Views }: { split: OpenSplit; Views: RecordViews }) {
  const { api, filter } = split;
  const [query, setQuery] = useViewState("gallery.query", DEFAULT_QUERY);
  const [showsBoxes, setShowsBoxes] = useViewState("gallery.showsBoxes", true);
  const renderOptions = (page: GalleryPage) => (
    <>
      <ImageOptions page={page} query={query} onChange={setQuery} />
      {page.rows.some(({ boxes = [] }) => boxes.length > 0) && (
        <label>
          <input type="checkbox" checked={showsBoxes} onChange={() => setShowsBoxes(!showsBoxes)} />
          Boxes
        </label>
      )}
    </>
  );
  return (
    <RecordBrowser
      name="gallery"
      filter={filter}
      readPage={(start, onProgress) =>
        api.readGallery({ filter, start, maxSize: PAGE_SIZE }, query, onProgress)
      }
      inputs={[query]}
      openRecord={(index) => api.openRecord(index)}
      Views={Views}
      tools={<FilterInput split={split} />}
      renderOptions={renderOptions}
    >
      {(page, onOpen) =>
        page.feature ? (
          <Tiles key={page.start} {...{ split, page, query, showsBoxes, onOpen }} />
        ) : (
          <EmptyState>No feature of these records holds an image or raw pixels.</EmptyState>
        )
      }
    </RecordBrowser>
  );
}

interface OptionsProps {
  page: GalleryPage;
  query: ImageQuery;
  onChange: (query: ImageQuery) => void;
}

function ImageOptions({ page: { features, feature, rows }, query, onChange }: OptionsProps) {
  if (!feature) return null;
  const guess = rows.find(({ raw }) => raw)?.raw;
  return (
    <>
      <label>
        Feature
        <select
          value={query.feature ?? feature.name}
          onChange={({ currentTarget }) =>
            onChange({ ...DEFAULT_QUERY, feature: currentTarget.value })
          }
        >
          {features.map(({ name, label }) => (
            <option key={name} value={name} title={label}>
              {label.length > MAX_OPTION_LENGTH ? `…${label.slice(-MAX_OPTION_LENGTH)}` : label}
            </option>
          ))}
        </select>
      </label>
      {feature.storage !== "encoded" && (
        <label title="Height x width x channels, or channels x height x width. One may be -1.">
          Shape
          <input
            type="text"
            size={12}
            placeholder={guess?.shapeText ?? "HxWxC"}
            value={query.shape}
            onInput={({ currentTarget }) => onChange({ ...query, shape: currentTarget.value })}
          />
        </label>
      )}
      {feature.storage === "bytes" && (
        <label>
          dtype
          <select
            value={query.dtype}
            onChange={({ currentTarget }) =>
              onChange({ ...query, dtype: currentTarget.value as ByteDtype })
            }
          >
            <option value="">
              {guess && !query.dtype ? `${guess.dtype} (detected)` : "Detect"}
            </option>
            {DTYPES.map((dtype) => (
              <option key={dtype}>{dtype}</option>
            ))}
          </select>
        </label>
      )}
    </>
  );
}

interface TilesProps {
  split: OpenSplit;
  page: GalleryPage;
  query: ImageQuery;
  showsBoxes: boolean;
  onOpen: (index: number) => void;
}

function Tiles({ split, page, query, showsBoxes, onOpen }: TilesProps) {
  const [enlargedIndex, setEnlargedIndex] = useState<number>();
  const shownTiles = useGradualItems(page.rows, TILES_PER_FRAME, page.start);
  const tiles = page.rows.filter(({ image }) => image);
  const position = tiles.findIndex(({ index }) => index === enlargedIndex);
  return (
    <div class="scroller" role="group" aria-label="Gallery" tabIndex={0}>
      <ol class="cards gallery">
        {shownTiles.map((tile) => (
          <li key={tile.index}>
            <button
              class="tile"
              title={tile.image ? "Enlarge" : "Open record"}
              onClick={() => (tile.image ? setEnlargedIndex : onOpen)(tile.index)}
            >
              <BoxedImage tile={tile} maxBoxCount={showsBoxes ? MAX_TILE_BOXES : 0} />
            </button>
            <p>
              <span class="muted">{formatCount(tile.index)}</span>{" "}
              <span class="truncate" title={tile.caption}>
                {tile.caption}
              </span>{" "}
              {tile.imageCount > 1 && (
                <span class="badge">{formatQuantity(tile.imageCount, "image")}</span>
              )}
              {showsBoxes && tile.boxes && tile.boxes.length > MAX_TILE_BOXES && (
                <span class="badge">
                  +{formatQuantity(tile.boxes.length - MAX_TILE_BOXES, "box", "boxes")}
                </span>
              )}
            </p>
          </li>
        ))}
      </ol>
      {position >= 0 && (
        <ImageDialog
          tiles={tiles}
          position={position}
          showsBoxes={showsBoxes}
          readTile={(index, imageIndex) =>
            split.api.readTile(index, page.feature?.name ?? "", query, imageIndex)
          }
          onMove={setEnlargedIndex}
          onOpen={onOpen}
        />
      )}
    </div>
  );
}
