// Drives the survey of src/dataset/survey.h, whose state is a byte array.
import { copyError, hasErrorCode } from "../base/error-context.js";
import { type Limits, pickLimits } from "../base/options.js";
import { setEntry } from "../marshal/read.js";
import { getElementCount } from "../tensor/facts.js";
import type { Address } from "../wasm/bindings.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { F64 } from "../wasm/heap.js";
import { allocate, copyBytesToWasm, copyTextToWasm, readJsonResult } from "../wasm/transfer.js";
import type { FeatureType } from "./examples.js";
import { inferTensorSpecs } from "./infer-tensors.js";
import {
  checkPositiveInteger,
  type DatasetReader,
  resolvePassOptions,
  UNREPORTED_PASS,
} from "./reader.js";
import {
  type ChunkOptions,
  readDatasetChunks,
  type RecordChunk,
  runOnRecords,
} from "./record-chunks.js";
import { runShardTask, type ShardTask, type SpanResult } from "./shard-tasks.js";
import type { DeclaredFeature } from "./shards.js";
import type { DatasetSpec, FeatureSpec, InferSpecOptions, TensorDatasetSpec } from "./types.js";

export interface SurveyOptions extends InferSpecOptions {
  /** Determines `isText`, which is otherwise true. */
  readonly checksText?: boolean;
}

export interface SurveyedFeature {
  /** The name of the column. */
  readonly name: string;
  readonly spec: FeatureSpec;
  /** The range of value counts, over the records that have the feature, or over the steps. */
  readonly minCount: number;
  readonly maxCount: number;
  readonly missingCount: number;
  /** Whether every value is UTF-8. */
  readonly isText: boolean;
}

/** An element of the result of `describeSurvey`. */
interface InferredColumn extends Omit<SurveyedFeature, "spec" | "isText"> {
  readonly key: string;
  readonly dtype: FeatureType;
  readonly shape: number[];
  /** The greatest common divisor of the value counts. */
  readonly countDivisor: number;
  readonly isFeatureList: 0 | 1;
  readonly isText: 0 | 1;
}

export const surveyTask: ShardTask<boolean, Uint8Array> = {
  name: "survey",
  async run(groups, checksText, limits) {
    let survey: Uint8Array = new Uint8Array(0);
    for await (const { chunks } of groups) survey = addRecords(survey, chunks, checksText, limits);
    return survey;
  },
};

export async function inferSpec(
  reader: DatasetReader,
  options: InferSpecOptions | undefined,
): Promise<TensorDatasetSpec> {
  const { features } = await surveyDataset(reader, options);
  const datasetSpec: DatasetSpec = {};
  for (const { name, spec } of features) setEntry(datasetSpec, name, spec);
  if (!options?.tensorFeatures) return datasetSpec;
  const passOptions = { ...resolveSurveyOptions(reader, options), ...UNREPORTED_PASS };
  const tensorSpecs = await inferTensorSpecs(reader, datasetSpec, passOptions);
  return { ...datasetSpec, ...Object.fromEntries(tensorSpecs) };
}

export async function surveyDataset(
  reader: DatasetReader,
  userOptions: SurveyOptions | undefined,
): Promise<{ recordCount: number; features: SurveyedFeature[] }> {
  const options = resolveSurveyOptions(reader, userOptions);
  const survey = await (options.sampleSize ? surveySample : surveyShards)(reader, options);
  const { recordCount, columns } = runFullCall(undefined, () =>
    readJsonResult(getFullCore().describeSurvey(copyBytesToWasm(survey), survey.length)),
  ) as { recordCount: number; columns: InferredColumn[] };
  const features = columns.map((column) => {
    const { name, minCount, maxCount, missingCount } = column;
    const spec = createFeatureSpec(column, reader.declaredFeatures.get(column.key));
    return { name, spec, minCount, maxCount, missingCount, isText: column.isText === 1 };
  });
  return { recordCount, features };
}

function resolveSurveyOptions(
  reader: DatasetReader,
  userOptions: SurveyOptions | undefined,
): SurveyOptions & ChunkOptions {
  const options = resolvePassOptions(reader, userOptions);
  checkPositiveInteger("sampleSize", options.sampleSize);
  // A pass that uses the spec follows, so a stream is kept. A file can be read again.
  const hasStream = reader.shards.some(({ size }) => size === undefined);
  return { ...options, readMode: hasStream ? "peek" : undefined };
}

async function surveyShards(reader: DatasetReader, options: SurveyOptions & ChunkOptions) {
  let survey: Uint8Array = new Uint8Array(0);
  for await (const next of runShardTask(reader, surveyTask, options.checksText ?? false, options)) {
    survey = mergeSurveys(survey, next);
  }
  return survey;
}

async function surveySample(reader: DatasetReader, options: SurveyOptions & ChunkOptions) {
  let survey: Uint8Array = new Uint8Array(0);
  const chunkOptions = { ...options, validatesExamples: true };
  for await (const chunk of readDatasetChunks(reader, chunkOptions, options.sampleSize)) {
    survey = addRecords(survey, [chunk], options.checksText ?? false, pickLimits(options));
  }
  return survey;
}

function addRecords(
  survey: Uint8Array,
  chunks: readonly RecordChunk[],
  checksText: boolean,
  limits: Limits,
): Uint8Array {
  const { file = "", firstRecord } = chunks[0];
  return runOnRecords({ chunks }, limits, () => {
    const state = [copyBytesToWasm(survey), survey.length] as const;
    const path = copyTextToWasm(file.toWellFormed());
    return readSurvey(getFullCore().surveyRecords(...state, ...path, firstRecord, checksText));
  });
}

function mergeSurveys(first: Uint8Array, span: SpanResult<Uint8Array>): Uint8Array {
  const { result: second, file, recordOffset } = span;
  return runFullCall(undefined, () => {
    const conflictRecord = allocate(Float64Array.BYTES_PER_ELEMENT);
    const result = getFullCore().mergeSurveys(
      copyBytesToWasm(first),
      first.length,
      copyBytesToWasm(second),
      second.length,
      recordOffset,
      conflictRecord,
    );
    try {
      return readSurvey(result);
    } catch (error) {
      if (!hasErrorCode(error, "WRONG_TYPE")) throw error;
      throw copyError(error, { file, record: F64[conflictRecord >>> 3] });
    }
  });
}

function readSurvey(result: Address): Uint8Array {
  return readColumns<[Uint8Array]>(result, [Uint8Array])[0];
}

function createFeatureSpec(column: InferredColumn, declared?: DeclaredFeature): FeatureSpec {
  const { name, key, dtype, shape, isFeatureList } = column;
  if (isFeatureList) return { dtype, shape, featureList: true, ...(key !== name && { key }) };
  return { dtype, shape: declared && isConsistent(column, declared) ? [...declared.shape] : shape };
}

/** Whether every record can be read as it is declared. */
function isConsistent(column: InferredColumn, { dtype, shape }: DeclaredFeature): boolean {
  if (dtype !== column.dtype || shape.lastIndexOf(-1) > 0) return false;
  const count = Math.abs(getElementCount(shape));
  if (shape[0] === -1) return column.countDivisor % count === 0;
  return column.missingCount === 0 && column.minCount === count && column.maxCount === count;
}
