import { useState } from "preact/hooks";
import { createRange, formatCount, formatRounded } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { ValueRange } from "../../worker/tensor/image-range.ts";
import { createPlane, getPosition, type Slice } from "../../worker/tensor/slice.ts";
import { RangeControls } from "./RangeControls.tsx";
import { type Cell, ColorBar, RasterFigure } from "./RasterFigure.tsx";
import type { TensorProps } from "./TensorView.tsx";

/** Computing the value range of a larger tensor would delay its first render. */
const MAX_INITIAL_SCAN_ELEMENTS = 1e7;

/** A slice as a heat map or, if it has channels, as an image. */
export function Raster({ document, tensor, slice }: TensorProps & { slice: Slice }) {
  const isImage = slice.channels !== undefined;
  const { height, width } = createPlane(tensor.shape, slice);
  const isPartialSlice = height * width < tensor.count;
  const [usesSliceRange, setUsesSliceRange] = useViewState(
    "tensor.usesSliceRange",
    isPartialSlice && tensor.count > MAX_INITIAL_SCAN_ELEMENTS,
  );
  const [range, setRange] = useViewState<ValueRange | undefined>(
    isImage ? "tensor.imageRange" : "tensor.heatMapRange",
    undefined,
  );
  const [pointedCell, setPointedCell] = useState<Cell>();
  const style = isImage
    ? "image"
    : usesSliceRange && isPartialSlice
      ? "heat map of the slice"
      : "heat map of the tensor";
  const { value: raster, error } = useRemote(
    () => document.remote.tensors.rasterizeSlice(tensor.index, slice, style, range),
    [JSON.stringify(slice), style, range],
  );
  if (!raster) return <LoadingState error={error} />;

  const { low, high, palette } = raster;
  const isInside = pointedCell && pointedCell.row < height && pointedCell.column < width;
  const cell = isInside ? pointedCell : undefined;
  return (
    <>
      <RasterFigure
        label={`${isImage ? "Image" : "Heat map"} of ${height} by ${width} elements`}
        pixels={raster.pixels}
        size={{ height, width }}
        keepsAspectRatio={isImage}
        cell={cell}
        onCellChange={setPointedCell}
      >
        {palette && <ColorBar palette={palette} ticks={[high, low / 2 + high / 2, low]} />}
      </RasterFigure>
      <div class="toolbar caption">
        {cell ? (
          <Readout document={document} tensor={tensor} slice={slice} {...cell} />
        ) : (
          <span class="muted">
            {formatCount(height)} × {formatCount(width)}. Point at an element to read it.
          </span>
        )}
        {raster.isSampled && <span class="badge">sampled to fit</span>}
        {isImage && (
          <span class="muted align-end">
            {formatRounded(low)} is dark, {formatRounded(high)} is bright
          </span>
        )}
      </div>
      <div class="toolbar caption">
        <RangeControls automatic={[low, high]} range={range} onChange={setRange} />
        {!isImage && isPartialSlice && !range && (
          <label class="align-end">
            <input
              type="checkbox"
              checked={usesSliceRange}
              onChange={() => setUsesSliceRange(!usesSliceRange)}
            />
            Fit colors to this slice
          </label>
        )}
      </div>
    </>
  );
}

function Readout({ document, tensor, slice, row, column }: TensorProps & Cell & { slice: Slice }) {
  const { value } = useRemote(async () => {
    const { channels } = slice;
    const position = getPosition(slice, row, column);
    // This slice has one row, which holds the channels of the pixel.
    const pixel = { rows: undefined, columns: channels, indexes: position };
    const cellRange = { top: 0, bottom: 1, left: 0, right: createPlane(tensor.shape, pixel).width };
    const [values] = await document.remote.tensors.getCells(tensor.index, pixel, cellRange);
    const indexes = createRange(0, position.length).map((axis) =>
      axis === channels ? ":" : position[axis],
    );
    return `[${indexes.join(", ")}] = ${values.join(", ")}`;
  }, [JSON.stringify(slice), row, column]);
  return <output class="mono">{value}</output>;
}
