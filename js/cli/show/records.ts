// The report on a file of records. A stream is read only once, because it cannot be restarted.
import { type AnyMessage, checkFile, readSummaries, TensorProtoError } from "tensorproto";
import { type CommandError, toCommandError } from "../errors.js";
import type { Input, InputReader } from "../input.js";
import { showProgress } from "../io/stderr.js";
import type { AnyRecord } from "../view/record.js";
import { updateTagSummary, type TagSummary, formatTagTable } from "../view/tags.js";
import { formatCount, formatOmission } from "../view/text.js";
import { createRecordPreview, PREVIEW_RECORD_COUNT } from "./record-preview.js";
import type { Report, ReportStyle } from "./report.js";

const MAX_TAGS = 50;

export async function createRecordsReport(
  input: Input,
  reader: InputReader,
  style: ReportStyle,
): Promise<Report> {
  const { file } = input;
  const type = style.raw ? undefined : file.messageType;
  const isLog = type?.typeName === "tensorflow.Event";
  // Any later record may show that the file holds SequenceExamples, so all must be decoded.
  const isExample = type?.typeName === "tensorflow.Example";
  const canRestart = !input.source.isStream && !reader.skipDamaged;
  const intactTags = canRestart && isLog ? await tryPass(() => summarizeLog(input)) : undefined;
  const checked =
    canRestart && isExample
      ? await tryPass(() => checkFile(file, { onProgress: showProgress }))
      : undefined;
  const tagsByKey = intactTags ?? new Map<string, TagSummary>();
  const firstRecords: AnyRecord[] = [];
  let recordCount = 0;
  async function* readEvents() {
    const raw = isLog ? intactTags !== undefined : !isExample;
    for await (const batch of file.records({ ...reader.getRecordOptions(input), raw }).batches()) {
      firstRecords.push(...batch.slice(0, PREVIEW_RECORD_COUNT - firstRecords.length));
      recordCount = checked?.recordCount ?? recordCount + batch.length;
      if (checked && firstRecords.length === PREVIEW_RECORD_COUNT) return;
      if (isLog && !raw) yield batch as AnyMessage[];
    }
  }
  let error: CommandError | undefined;
  try {
    for await (const value of readSummaries(readEvents())) updateTagSummary(tagsByKey, value);
  } catch (thrown) {
    error = toCommandError(thrown, input.name);
  }

  const preview = createRecordPreview(firstRecords, recordCount, type, reader.limits, style);
  const tags = [...tagsByKey.values()];
  const maxTags = style.all ? Infinity : MAX_TAGS;
  const total = formatCount(recordCount, "record") + (error ? " before the error" : "");
  return {
    error,
    *formatLines() {
      yield total;
      if (tags.length > 0) {
        yield* [
          "",
          ...formatTagTable(tags.slice(0, maxTags)),
          ...formatOmission(tags.length - maxTags, "tag"),
        ];
        return;
      }
      yield* preview.formatLines();
    },
    getJson: () => ({
      records: recordCount,
      error,
      tags: tags.map(({ scalars, ...tag }) => ({ ...tag, ...scalars })),
      firstRecords: preview.getJson(),
    }),
  };
}

/**
 * Runs a pass that creates no record objects, which is several times faster. Returns undefined on an
 * error, so that the slower pass can count the records before it.
 */
async function tryPass<T>(runPass: () => Promise<T>): Promise<T | undefined> {
  try {
    return await runPass();
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}

async function summarizeLog({ file }: Input): Promise<Map<string, TagSummary>> {
  const tagsByKey = new Map<string, TagSummary>();
  for await (const value of readSummaries(file.records({ onProgress: showProgress }))) {
    updateTagSummary(tagsByKey, value);
  }
  return tagsByKey;
}
