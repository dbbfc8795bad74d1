import { TruncatedName } from "../../ui/TruncatedName.tsx";
import type { RunSelection } from "./run-selection.ts";

/** A run's name after a swatch of its color. */
export function RunName({ runs, runIndex }: { runs: RunSelection; runIndex: number }) {
  return (
    <span class="run-name">
      <span class="swatch" style={{ background: runs.getColor(runIndex) }} />
      <TruncatedName name={runs.overview.runs[runIndex].name} />
    </span>
  );
}
