// Which runs are displayed, and in which colors.
import type { Remote } from "comlink";
import { schemeObservable10 } from "d3-scale-chromatic";
import { useMemo } from "preact/hooks";
import { useViewState } from "../../ui/use-view-state.ts";
import type { LogOverview, LogsApi } from "../../worker/logs/api.ts";

export interface RunSelection {
  readonly api: Remote<LogsApi>;
  readonly overview: LogOverview;
  /** The indexes of the runs that match the filter. */
  readonly matches: ReadonlySet<number>;
  /** The matches that are checked. */
  readonly selected: ReadonlySet<number>;
  readonly getColor: (runIndex: number) => string;
}

/** The tenth color is a gray, like that of the labels. */
const COLOR_COUNT = 9;

/** Matches a text that contains `filter`, either literally or as a regular expression. */
export function createMatcher(filter: string): (text: string) => boolean {
  const lowercaseFilter = filter.toLowerCase();
  let pattern: RegExp | undefined;
  try {
    pattern = new RegExp(filter, "im");
  } catch {
    // An incomplete pattern, such as "loss(", still matches literally.
  }
  return (text) => text.toLowerCase().includes(lowercaseFilter) || Boolean(pattern?.test(text));
}

export const useRunFilter = () => useViewState("logs.runFilter", "");
export const useUncheckedRuns = () => useViewState<readonly number[]>("logs.uncheckedRuns", []);

/** A run keeps its own color, unless few are selected and an earlier one has that color. */
function assignColors(selected: ReadonlySet<number>): (runIndex: number) => string {
  const colorsByRun = new Map<number, number>();
  for (const runIndex of selected.size <= COLOR_COUNT ? selected : []) {
    const usedColors = new Set(colorsByRun.values());
    let color = runIndex % COLOR_COUNT;
    while (usedColors.has(color)) color = (color + 1) % COLOR_COUNT;
    colorsByRun.set(runIndex, color);
  }
  return (runIndex) => schemeObservable10[colorsByRun.get(runIndex) ?? runIndex % COLOR_COUNT];
}

export function useRunSelection(api: Remote<LogsApi>, overview: LogOverview): RunSelection {
  const [filter] = useRunFilter();
  const [uncheckedRuns] = useUncheckedRuns();
  const matches = useMemo(() => {
    const isMatch = createMatcher(filter);
    // Only a filter such as "optimizer=adam" searches the hyperparameters.
    const indexes = overview.runs.flatMap(({ name, hparams }, index) =>
      isMatch(name) || (filter.includes("=") && isMatch(hparams)) ? [index] : [],
    );
    return new Set(indexes);
  }, [overview, filter]);
  return useMemo(() => {
    const selected = matches.difference(new Set(uncheckedRuns));
    return { api, overview, matches, selected, getColor: assignColors(selected) };
  }, [matches, uncheckedRuns]);
}
