// Converts a split, or the records that match a filter, to a table.
import {
  escapeText,
  exportDataset,
  openDataset,
  type Progress,
  safeFileNames,
  writeRecords,
} from "tensorproto";
import { type ErrorData, toErrorData } from "../errors.ts";
import type { Export } from "../exports.ts";
import type { ProgressTracker } from "../progress.ts";
import type { RecordSelector } from "../records/cursor.ts";
import { readShard, sumShardSizes } from "../records/shard.ts";
import { spoolChunks } from "../spool.ts";
import type { Split } from "./split.ts";

export type DownloadFormat = "parquet" | "csv" | "jsonl";

interface ExportRequest {
  readonly format: DownloadFormat;
  /** The file name, without its extension. */
  readonly stem: string;
  readonly selectRecords: RecordSelector | undefined;
  readonly tracker: ProgressTracker;
}

const MAX_LISTED_OMISSIONS = 1000;

async function* readMatches(
  { shards }: Split,
  selectRecords: RecordSelector,
  { taskOptions, checkCanceled }: ProgressTracker,
  onOmitted: (omission: ErrorData) => void,
): AsyncGenerator<Uint8Array> {
  const totalBytes = sumShardSizes(shards);
  let previousBytes = 0;
  const onProgress = ({ bytesRead }: Progress) => {
    taskOptions.onProgress({ bytesRead: previousBytes + bytesRead, totalBytes });
  };
  for (const shard of shards) {
    for await (const batch of readShard(shard, 0, onProgress)) {
      await checkCanceled();
      for (const { content } of batch)
        if ("error" in content) onOmitted(toErrorData(content.error));
      for (const { content } of selectRecords(batch)) yield content as Uint8Array;
    }
    previousBytes += shard.size;
  }
}

export async function exportSplit(split: Split, request: ExportRequest): Promise<Export> {
  const { format, stem, selectRecords, tracker } = request;
  const omissions: ErrorData[] = split.missingShards ? [split.missingShards] : [];
  const onOmitted = (omission: ErrorData) => {
    if (omissions.length < MAX_LISTED_OMISSIONS) omissions.push(omission);
    else omissions[MAX_LISTED_OMISSIONS] = { reason: "and more" };
  };
  let { dataset } = split;
  if (selectRecords) {
    // An export takes two passes, so the matches are stored first.
    const matches = writeRecords(readMatches(split, selectRecords, tracker, onOmitted));
    const stored = await spoolChunks(matches);
    if (stored.size === 0) throw new Error("No record matches the filter.");
    dataset = await openDataset(stored);
  }
  const chunks = exportDataset(dataset, format, {
    ...tracker.taskOptions,
    skipDamaged: true,
    onDamage: ({ error }) => {
      onOmitted(toErrorData(error));
    },
    onSkipped: (name, reason) => {
      onOmitted({ path: escapeText(name), reason });
    },
  });
  const content = await spoolChunks(chunks);
  return {
    file: new File([content], safeFileNames([stem], `.${format}`)[0]),
    omissions,
    renames: [],
  };
}
