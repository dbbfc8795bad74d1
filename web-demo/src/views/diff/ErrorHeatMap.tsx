import { useState } from "preact/hooks";
import { formatCount, formatRounded } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import { INFINITE_COLOR, TOLERATED_COLOR } from "../../worker/diff/colors.ts";
import {
  createPlane,
  findImageSlice,
  getDefaultSlice,
  type Slice,
} from "../../worker/tensor/slice.ts";
import { type Cell, ColorBar, RasterFigure } from "../tensor/RasterFigure.tsx";
import { SliceControls } from "../tensor/SliceControls.tsx";
import type { ValuesProps } from "./props.ts";

/** Returns the plane through the largest difference. A vector runs from left to right. */
function getInitialSlice({ shape, largestPosition }: ValuesProps["values"]): Slice {
  const { rows, columns, indexes } = findImageSlice(shape) ?? getDefaultSlice(shape);
  const axes = columns === undefined ? { rows: undefined, columns: rows } : { rows, columns };
  return { ...axes, indexes: largestPosition ?? indexes };
}

/** The absolute differences in one plane of two tensors. */
export function ErrorHeatMap(props: ValuesProps) {
  const { api, values } = props;
  const { shape } = values;
  const [slice, setSlice] = useViewState(`diff.slice ${shape.join()}`, getInitialSlice(values));
  const [isLogarithmic, setIsLogarithmic] = useViewState("diff.isLogarithmic", false);
  const [pointedCell, setPointedCell] = useState<Cell>();
  const { value: image, error } = useRemote(
    () => api.rasterizeErrors(slice, isLogarithmic),
    [values, slice, isLogarithmic],
  );
  if (!image) return <LoadingState error={error} />;

  const { pixels, indices, ticks, palette } = image;
  const { height, width } = createPlane(shape, slice);
  const isInside =
    pointedCell && pointedCell.row < pixels.height && pointedCell.column < pixels.width;
  const cell = isInside ? pointedCell : undefined;
  const hasScale = values.dtypes[0] !== "string";
  const renderKey = (background: string, label: string) => (
    <span class="color-key muted" style={{ "--color": background }}>
      {label}
    </span>
  );
  return (
    <div class="fill error-map">
      <SliceControls
        shape={shape}
        slice={slice}
        onChange={(changes) => setSlice({ ...slice, ...changes })}
      />
      <RasterFigure
        label={`Heat map of the differences in ${height} by ${width} elements`}
        pixels={pixels}
        size={pixels}
        aspectRatio={width / height}
        cell={cell}
        onCellChange={setPointedCell}
      >
        {hasScale && ticks && <ColorBar palette={palette} ticks={ticks} />}
      </RasterFigure>
      <div class="toolbar caption">
        {cell ? (
          <Readout {...props} index={indices[cell.row * pixels.width + cell.column]} />
        ) : (
          <span class="muted">
            {formatCount(height)} × {formatCount(width)}. Point at an element to read it.
          </span>
        )}
        {pixels.height * pixels.width < height * width && (
          <span class="badge">each cell shows its largest difference</span>
        )}
      </div>
      <div class="toolbar caption">
        {renderKey("var(--panel)", "Equal")}
        {values.toleratedCount > 0 && renderKey(TOLERATED_COLOR, "Within the tolerance")}
        {values.infiniteErrorCount > 0 && renderKey(INFINITE_COLOR, "NaN or infinite")}
        {hasScale && (
          <label class="align-end">
            <input
              type="checkbox"
              checked={isLogarithmic}
              onChange={() => setIsLogarithmic(!isLogarithmic)}
            />
            Log scale
          </label>
        )}
      </div>
    </div>
  );
}

function Readout({ api, values, index }: ValuesProps & { index: number }) {
  const { value: element } = useRemote(() => api.getElement(index), [values, index]);
  if (!element) return <output />;
  const { label, a, b, error } = element;
  const amount =
    error > 0 && values.dtypes[0] !== "string" ? `, difference ${formatRounded(error, 6)}` : "";
  return <output class="mono">{`${label}: a = ${a}, b = ${b}${amount}`}</output>;
}
