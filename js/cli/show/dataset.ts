// The report on a dataset: its shards, its record count and its first records.
import type { Dataset } from "tensorproto";
import { printDamageNote } from "../datasets.js";
import type { InputReader } from "../input.js";
import { showProgress } from "../io/stderr.js";
import { printJson, printLines } from "../io/stdout.js";
import { escapeLineFeeds, formatByteSize, formatCount } from "../view/text.js";
import { createRecordPreview, PREVIEW_RECORD_COUNT } from "./record-preview.js";
import type { ReportStyle } from "./report.js";

export async function showDataset(
  dataset: Dataset,
  name: string,
  reader: InputReader,
  flags: ReportStyle,
): Promise<void> {
  const { shards, split } = dataset;
  const firstRecords: Uint8Array[] = [];
  let recordCount = 0;
  const { limits, skipDamaged } = reader;
  const options = { ...limits, skipDamaged, onDamage: printDamageNote, onProgress: showProgress };
  for await (const records of dataset.readRecords(options)) {
    firstRecords.push(...records.slice(0, PREVIEW_RECORD_COUNT - firstRecords.length));
    recordCount += records.length;
  }
  let type;
  for (const { path = "" } of recordCount > 0 ? shards : []) {
    if ((type = (await reader.openRecords(path))?.file.messageType)) break;
  }
  const preview = createRecordPreview(firstRecords, recordCount, type, limits, flags);
  const size = shards.reduce((total, shard) => total + (shard.size ?? 0), 0);
  if (flags.json) {
    const file = { file: name, kind: "dataset", type: type?.typeName ?? null, size, split, shards };
    return printJson({ ...file, records: recordCount, firstRecords: preview.getJson() });
  }
  const properties = [
    type?.typeName ?? "records of unknown type",
    formatCount(shards.length, "TFRecord shard"),
    ...(split === undefined ? [] : [`split ${split}`]),
    formatByteSize(size),
  ];
  return printLines([
    escapeLineFeeds(`# ${name}: ${properties.join(", ")}`),
    `${formatCount(recordCount, "record")}; \`tensorproto stats\` summarizes their features`,
    ...preview.formatLines(),
  ]);
}
