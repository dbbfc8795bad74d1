// Opens a file of records.
import { hasErrorCode } from "../base/error-context.js";
import { type DetectedType, detectRecords } from "../detect/index.js";
import { SequenceExample } from "../generated/messages.js";
import { ByteReader } from "../io/byte-reader.js";
import type { Content } from "../io/content.js";
import { getBaseName } from "../io/file-system.js";
import type { Compression } from "../io/types.js";
import { getTypeModel } from "../message/message-type.js";
import type { BatchConverter } from "../records/batch.js";
import { createRecords } from "../records/iterate.js";
import { readRecordBatches } from "../records/reader.js";
import type { RecordOptions } from "../records/types.js";
import { messageType } from "../registry/builtin-types.js";
import type { TypeModel } from "../schema/model.js";
import { checkOptions } from "../wasm/check-options.js";
import { createFileDefaults } from "./opened.js";
import { getInheritedOptions, type Settings } from "./settings.js";
import type { OpenedFile } from "./types.js";

// The sample for type detection ends at whichever of these limits it reaches first.
const SAMPLE_RECORDS = 16;
const SAMPLE_BYTES = 0x10_0000;

export async function openRecords(
  content: Content,
  compression: Compression,
  settings: Settings,
): Promise<OpenedFile> {
  const sample = await readSample(content, compression, settings);
  const detected = detectRecords(sample, { ...settings, name: content.path });
  const isTypeDetected = settings.type === undefined;
  const types = detected ? [getTypeModel(detected.type)] : [];
  if (detected && isTypeDetected) types.push(...getAlternativeTypes(detected, settings));

  async function* readBatches(
    userOptions?: RecordOptions,
    convert?: BatchConverter,
  ): AsyncGenerator<unknown[], undefined> {
    checkOptions(userOptions);
    const options = {
      ...userOptions,
      maxDepth: userOptions?.maxDepth ?? settings.maxDepth,
      maxMessageBytes: userOptions?.maxMessageBytes ?? settings.maxMessageBytes,
      maxTensorBytes: userOptions?.maxTensorBytes ?? settings.maxTensorBytes,
      ignoreUnknown: userOptions?.ignoreUnknown ?? settings.ignoreUnknown,
      types: userOptions?.raw ? [] : types,
      isTypeDetected,
      convert,
    };
    try {
      yield* readRecordBatches(new ByteReader(content, compression, "consume", options), options);
    } catch (error) {
      // An aborted signal ends the pass before it starts to read the stream.
      if (options.signal?.aborted) await content.release?.();
      throw error;
    }
  }
  return {
    ...createFileDefaults(),
    name: getBaseName(content.path),
    size: content.file?.size,
    kind: "records",
    encoding: "tfrecord",
    compression,
    type: detected?.type.typeName,
    messageType: detected?.type,
    alternatives: detected?.alternatives ?? [],
    isCertain: detected?.certain ?? false,
    records: ((options?: RecordOptions) =>
      createRecords({
        type: options?.raw ? undefined : types.at(0),
        readBatches: (convert) => readBatches(options, convert),
        release: content.release,
      })) as OpenedFile["records"],
    ...(content.release && { close: content.release }),
  };
}

/** Returns the other types that the sample matches, and that a later record may turn out to have. */
function getAlternativeTypes(
  { type, alternatives }: DetectedType,
  { schema }: Settings,
): TypeModel[] {
  const userTypeNames = new Set(schema?.messageTypeNames());
  const types = alternatives.map((name) =>
    getTypeModel(schema && userTypeNames.has(name) ? schema.messageType(name) : messageType(name)),
  );
  // An Example is also a valid SequenceExample without feature lists.
  if (type.typeName === "tensorflow.Example") types.unshift(getTypeModel(SequenceExample));
  return [...new Set(types)];
}

/** Skips corrupt records and stops at an oversized one. A later pass reports those errors. */
async function readSample(
  content: Content,
  compression: Compression,
  settings: Settings,
): Promise<Uint8Array[]> {
  const sample: Uint8Array[] = [];
  const options = {
    ...getInheritedOptions(settings),
    signal: settings.signal,
    types: [],
    skipDamaged: true,
    maxSkippedBytes: SAMPLE_BYTES,
  };
  const input = new ByteReader(content, compression, "peek", options);
  let size = 0;
  try {
    for await (const batch of readRecordBatches(input, options)) {
      for (const record of batch as Uint8Array[]) {
        size += record.length;
        if (sample.push(record) === SAMPLE_RECORDS || size >= SAMPLE_BYTES) return sample;
      }
    }
  } catch (error) {
    if (sample.length === 0 || !hasErrorCode(error, "LIMIT_EXCEEDED")) throw error;
  }
  return sample;
}
