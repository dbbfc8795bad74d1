import { useDownloads } from "../../ui/use-downloads.ts";
import type { TagOverview } from "../../worker/logs/api.ts";
import type { RunSelection } from "./run-selection.ts";
import { useStatistic } from "./RunTable.tsx";

const DOWNLOADS = [
  { format: "scalarsCsv", label: "Scalars as CSV", suffix: ".csv" },
  { format: "scalarsParquet", label: "Scalars as Parquet", suffix: ".parquet" },
  { format: "runTable", label: "Table of runs as CSV", suffix: "-runs.csv" },
  { format: "valueFiles", label: "Other values as ZIP", suffix: ".zip" },
] as const;

/** Offers the downloads of the selected runs. `tags` are those that match the filter. */
export function useLogDownloads({ api, selected }: RunSelection, tags: readonly TagOverview[]) {
  const [statistic] = useStatistic();
  useDownloads(
    () =>
      DOWNLOADS.flatMap(({ format, label, suffix }) => {
        const tagIndexes = tags
          .filter(
            ({ kind }) => kind !== "tensor" && (kind === "scalar") !== (format === "valueFiles"),
          )
          .map(({ index }) => index);
        if (selected.size === 0 || (tagIndexes.length === 0 && format !== "runTable")) return [];
        const selection = { runIndexes: [...selected], tagIndexes, statistic };
        return {
          label,
          extension: suffix.slice(suffix.indexOf(".")),
          create: (onProgress) => api.exportRuns({ format, suffix }, selection, onProgress),
        };
      }),
    [selected, tags, statistic],
  );
}
