import { formatCount } from "../../ui/format.ts";
import type { Slice } from "../../worker/tensor/slice.ts";
import "./raster.css";

interface Props {
  shape: readonly number[];
  slice: Slice;
  onChange: (changes: Partial<Slice>) => void;
}

/** Selects the two displayed axes, and the index on each other axis. An image's axes are fixed. */
export function SliceControls({ shape, slice, onChange }: Props) {
  const { rows, columns, channels, indexes } = slice;
  const hasAxisSelectors = shape.length > 1 && channels === undefined;
  const fixedAxes = [...shape.keys()].filter(
    (axis) => shape[axis] > 1 && ![rows, columns, channels].includes(axis),
  );
  if (!hasAxisSelectors && fixedAxes.length === 0) return null;

  const renderAxisSelect = (label: string, own: "rows" | "columns", other: "rows" | "columns") => (
    <label>
      {label}
      <select
        value={slice[own] ?? ""}
        onChange={({ currentTarget: { value } }) => {
          const axis = value === "" ? undefined : Number(value);
          onChange({ [own]: axis, [other]: slice[other] === axis ? slice[own] : slice[other] });
        }}
      >
        {shape.map((size, axis) => (
          <option key={axis} value={axis}>
            axis {axis} ({formatCount(size)})
          </option>
        ))}
        <option value="">none</option>
      </select>
    </label>
  );

  return (
    <div class="toolbar slicing" role="group" aria-label="Slice">
      {hasAxisSelectors && renderAxisSelect("Rows", "rows", "columns")}
      {hasAxisSelectors && renderAxisSelect("Columns", "columns", "rows")}
      {fixedAxes.map((axis) => {
        const lastIndex = shape[axis] - 1;
        const onIndexInput = ({
          currentTarget: { valueAsNumber },
        }: {
          currentTarget: HTMLInputElement;
        }) => {
          if (Number.isNaN(valueAsNumber)) return;
          onChange({
            indexes: indexes.with(
              axis,
              Math.max(0, Math.min(Math.floor(valueAsNumber), lastIndex)),
            ),
          });
        };
        const input = { min: 0, max: lastIndex, value: indexes[axis], onInput: onIndexInput };
        return (
          <span class="actions" key={axis}>
            <label>
              Axis {axis}
              <input type="range" {...input} />
            </label>
            <input type="number" aria-label={`Index on axis ${axis}`} {...input} />
          </span>
        );
      })}
    </div>
  );
}
