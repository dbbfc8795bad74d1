import { formatRounded } from "../../ui/format.ts";
import { NumberField } from "../../ui/NumberField.tsx";
import type { ValueRange } from "../../worker/tensor/image-range.ts";

interface Props {
  /** The range that is displayed. */
  automatic: ValueRange;
  /** The user's range, if there is one. */
  range: ValueRange | undefined;
  onChange: (range: ValueRange | undefined) => void;
}

/** Sets the values at the two ends of an image's or a heat map's scale. */
export function RangeControls({ automatic, range, onChange }: Props) {
  const [low, high] = range ?? automatic.map((value) => Number(formatRounded(value, 6)));
  return (
    <span class="actions range" role="group" aria-label="Range">
      <NumberField
        label="Low"
        value={low}
        onChange={(value) => value !== undefined && onChange([value, high])}
      />
      <NumberField
        label="High"
        value={high}
        onChange={(value) => value !== undefined && onChange([low, value])}
      />
      <button disabled={!range} onClick={() => onChange(undefined)}>
        Automatic
      </button>
    </span>
  );
}
