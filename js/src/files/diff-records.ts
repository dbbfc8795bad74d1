// Compares the records of two files or datasets, by position.
import { addErrorContext } from "../base/error-context.js";
import { escapeText } from "../base/escape.js";
import { type Options, pickLimits } from "../base/options.js";
import { hasFeatureLists } from "../dataset/feature-lists.js";
import type { Dataset } from "../dataset/types.js";
import type { Difference, DiffOptions } from "../diff/diff.js";
import { createDifference, formatByteCount, prependPath } from "../diff/difference.js";
import { areBytesEqual } from "../diff/equal-bytes.js";
import { Example, SequenceExample } from "../generated/messages.js";
import type { TaskOptions } from "../io/types.js";
import type { AnyMessageType } from "../message/message-type.js";
import { writeRecords } from "../records/public.js";
import { diffMessages } from "./diff-messages.js";
import { findSharedType, mapPair, type Pair, throwIncomparableError } from "./diff-pair.js";
import { runWithFileContext } from "./file-context.js";
import { open } from "./open.js";
import type { OpenedFile, OpenedRecords } from "./types.js";

type RecordOptions = DiffOptions & Options & TaskOptions;

export function isDatasetOperand(operand: unknown): operand is Dataset {
  return typeof (operand as Partial<Dataset> | null | undefined)?.readRecords === "function";
}

/** Presents a dataset as one file, with the records of all its shards. */
export function openDatasetRecords(dataset: Dataset, options: RecordOptions): Promise<OpenedFile> {
  const { signal, onProgress } = options;
  async function* readRecords(): AsyncGenerator<Uint8Array> {
    for await (const records of dataset.readRecords({ signal, onProgress })) yield* records;
  }
  const fileOptions = { ...pickLimits(options), name: "dataset.tfrecord" };
  return open(writeRecords(readRecords(), fileOptions), fileOptions);
}

export async function* diffRecords(files: Pair<OpenedRecords>, options: RecordOptions) {
  const [a, b] = files;
  const sharedType = findSharedType(files);
  // A file without a type, such as an empty one, is compared as bytes.
  const type = files.find((file) => file.type === sharedType)?.messageType;
  if (!type && a.type !== undefined && b.type !== undefined) throwIncomparableError(files);
  const { signal, onProgress } = options;
  const inA = a.records({ raw: true, signal, onProgress })[Symbol.asyncIterator]();
  const inB = b.records({ raw: true, signal })[Symbol.asyncIterator]();
  const readRecord = async ({ path }: OpenedFile, records: AsyncIterator<Uint8Array>) =>
    (await runWithFileContext(path, () => records.next())).value as Uint8Array | undefined;
  try {
    for (let index = 0; ; index++) {
      const [left, right] = [await readRecord(a, inA), await readRecord(b, inB)];
      if (!left && !right) return;
      if (left && right && areBytesEqual(left, right)) continue;
      const path = `records[${index}]`;
      if (!left || !right) {
        yield createDifference(
          path,
          left && formatByteCount(left.length),
          right && formatByteCount(right.length),
        );
      } else if (type) {
        for await (const difference of diffRecord(type, files, [left, right], index, options)) {
          yield prependPath(path, difference);
        }
      } else {
        const [before, after] = [left, right].map((bytes) => escapeText(bytes, { maxLength: 60 }));
        yield createDifference(path, `"${before}"`, `"${after}"`);
      }
    }
  } finally {
    await Promise.all([inA.return?.(), inB.return?.()]);
  }
}

async function* diffRecord(
  type: AnyMessageType,
  files: Pair<OpenedRecords>,
  records: Pair<Uint8Array>,
  index: number,
  options: RecordOptions,
): AsyncGenerator<Difference> {
  // To an Example, the feature lists of a SequenceExample are an unknown field.
  const isSequence =
    type.typeName === Example.typeName &&
    records.some((record) => hasFeatureLists(record, options));
  const recordType = isSequence ? (SequenceExample as unknown as AnyMessageType) : type;
  const decodeOptions = { ...pickLimits(options), ignoreUnknown: options.ignoreUnknown };
  const messages = await mapPair([0, 1], (side) =>
    runWithFileContext(files[side].path, () => {
      try {
        return recordType.decode(records[side], decodeOptions);
      } catch (error) {
        throw addErrorContext(`record ${index}`, error, { record: index });
      }
    }),
  );
  yield* diffMessages(files, recordType, messages, { ...options, onProgress: undefined });
}
