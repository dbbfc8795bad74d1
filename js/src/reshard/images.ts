// Writes the encoded images of a feature as files.
import { formatName, TensorProtoError } from "../base/errors.js";
import { decodeText } from "../base/utf8.js";
import {
  checkReplacement,
  type OutputOptions,
  resolveOutputDirectory,
} from "../dataset/shard-output.js";
import type { ShardOptions } from "../dataset/shards.js";
import { detectImageFormat } from "../dataset/statistics/image-format.js";
import type { Column, DatasetSpec, FeatureSpec } from "../dataset/types.js";
import type { PassOptions } from "../dataset/options.js";
import { checkPositiveInteger } from "../dataset/reader.js";
import { safeFileNames } from "../interchange/names.js";
import { ignoreError } from "../io/content.js";
import { type FileSet, writeFileSet } from "../io/output.js";
import type { OutputDirectory } from "../io/types.js";
import type { StringList } from "../tensor/string-list.js";
import { runFullCall } from "../wasm/full.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { type DatasetInput, listInputPaths, resolveDataset, resolveOptions } from "./input.js";

export interface ExtractImagesOptions
  extends Omit<OutputOptions, "directory">, PassOptions, ShardOptions {
  /** The feature with the images. By default, the only one that has any in the first records. */
  feature?: string | undefined;
  /** A feature whose first value is appended to each file name, such as a label. */
  nameFeature?: string | undefined;
  /** Stops after this many files. */
  count?: number | undefined;
}

export interface ExtractedImages {
  feature: string;
  fileCount: number;
  /** The number of files with the extension `.bin`, whose values are not images. */
  unrecognizedCount: number;
}

type Columns = Record<string, Column>;

/** The number of records in which features are looked up, and of values that must have an image. */
const SAMPLE_SIZE = 100;
const MAX_NAME_PART_LENGTH = 36;

/** Writes each non-empty value of an image feature as the file `FEATURE-RECORD.EXTENSION`. */
export async function extractImages(
  input: DatasetInput,
  outputDirectory: OutputDirectory,
  userOptions?: ExtractImagesOptions,
): Promise<ExtractedImages> {
  const options = resolveOptions(userOptions);
  const { count = Infinity, nameFeature } = options;
  checkPositiveInteger("count", count);
  const dataset = await resolveDataset(input, options);
  const directory = resolveOutputDirectory(outputDirectory);
  const sampled = await dataset.inferSpec({
    ...options,
    sampleSize: SAMPLE_SIZE,
    onProgress: ignoreError,
    onDamage: ignoreError,
  });
  const candidates = listCandidates(sampled, options.feature);
  const batches = dataset.readBatches({
    ...options,
    spec: createRaggedSpec(sampled, candidates, nameFeature),
  });

  async function writeImages(files: FileSet): Promise<ExtractedImages> {
    let result: ExtractedImages | undefined;
    let firstRecord = 0;
    for await (const { rowCount, columns } of batches) {
      const feature = result?.feature ?? options.feature ?? findImageFeature(columns, candidates);
      firstRecord += rowCount;
      if (feature === undefined) continue;
      if (!result)
        await removeEarlierImages(files, directory, feature, {
          ...options,
          inputPaths: listInputPaths(dataset),
        });
      result ??= { feature, fileCount: 0, unrecognizedCount: 0 };
      for (const [stem, bytes] of nameValues(
        columns,
        feature,
        nameFeature,
        firstRecord - rowCount,
        rowCount,
      )) {
        const format = detectImageFormat(bytes);
        const file = await files.create(`${stem}.${format === "jpeg" ? "jpg" : (format ?? "bin")}`);
        await file.write(bytes);
        await file.close();
        if (!format) result.unrecognizedCount++;
        if (++result.fileCount === count) return checkImages(result);
        if (result.fileCount === SAMPLE_SIZE) checkImages(result);
      }
    }
    return checkImages(result);
  }

  function checkImages(result: ExtractedImages | undefined): ExtractedImages {
    if (result && result.fileCount > result.unrecognizedCount) return result;
    const { feature } = options;
    if (feature !== undefined && !Object.hasOwn(sampled, feature))
      throwUnknownFeatureError(feature, sampled);
    const subject = feature === undefined ? "the dataset" : `feature ${formatName(feature)}`;
    throw new TensorProtoError(
      "WRONG_TYPE",
      `${subject} has no encoded image, such as a JPEG or a PNG`,
    );
  }

  return writeFileSet(directory, writeImages, options);
}

function listCandidates(sampled: DatasetSpec, feature: string | undefined): string[] {
  if (feature === undefined)
    return Object.keys(sampled).filter((name) => sampled[name].dtype === "string");
  const dtype = Object.hasOwn(sampled, feature) ? sampled[feature].dtype : "string";
  if (dtype === "string") return [feature];
  const reason = `feature ${formatName(feature)} has the type ${dtype}; expected encoded images, which are strings`;
  throw new TensorProtoError("WRONG_TYPE", reason, { expected: "string", actual: dtype });
}

/** Accepts any number of values, since the records after the sample may differ from it. */
function createRaggedSpec(
  sampled: DatasetSpec,
  candidates: string[],
  nameFeature: string | undefined,
): DatasetSpec {
  if (nameFeature !== undefined && !Object.hasOwn(sampled, nameFeature))
    throwUnknownFeatureError(nameFeature, sampled);
  return Object.fromEntries(
    candidates.concat(nameFeature ?? []).map((name): [string, FeatureSpec] => {
      const spec: FeatureSpec = Object.hasOwn(sampled, name)
        ? sampled[name]
        : { dtype: "string", shape: [] };
      return [name, { ...spec, shape: spec.featureList ? [-1, -1] : [-1] }];
    }),
  );
}

function throwUnknownFeatureError(name: string, sampled: DatasetSpec): never {
  const suggestion = runFullCall(undefined, () => formatSuggestion(name, Object.keys(sampled)));
  throw new TensorProtoError(
    "MISSING_FIELD",
    `the dataset has no feature ${formatName(name)}${suggestion}`,
  );
}

function findImageFeature(columns: Columns, candidates: string[]): string | undefined {
  const names = candidates.filter((name) =>
    [...(columns[name].data as StringList)].some((value) => detectImageFormat(value)),
  );
  if (names.length <= 1) return names.at(0);
  const expected = names.map(formatName).join(", ");
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `${names.length} features have images: ${expected}; select one`,
    { expected },
  );
}

async function removeEarlierImages(
  files: FileSet,
  directory: OutputDirectory,
  feature: string,
  options: Parameters<typeof checkReplacement>[2],
): Promise<void> {
  const prefix = RegExp.escape(toNamePart(feature));
  const pattern = new RegExp(`^${prefix}-\\d{6,}([_-].*)?\\.(jpg|png|gif|webp|bmp|tiff|avif|bin)$`);
  const names = (await files.list()).filter((name) => pattern.test(name));
  await checkReplacement(directory, names, options);
  for (const name of names) files.remove(name);
}

/** Yields the non-empty values of `feature` in one batch, each with its file name but no extension. */
function* nameValues(
  columns: Columns,
  feature: string,
  nameFeature: string | undefined,
  firstRecord: number,
  rowCount: number,
): Generator<[stem: string, bytes: Uint8Array]> {
  const prefix = toNamePart(feature);
  for (let row = 0; row < rowCount; row++) {
    const label =
      nameFeature === undefined ? undefined : getRowValues(columns[nameFeature], row).at(0);
    const suffix =
      label === undefined
        ? ""
        : `-${toNamePart(typeof label === "object" ? decodeText(label) : String(label))}`;
    const record = String(firstRecord + row).padStart(6, "0");
    const values = getRowValues(columns[feature], row) as Uint8Array[];
    for (const [index, bytes] of values.entries()) {
      if (bytes.length > 0)
        yield [`${prefix}-${record}${values.length > 1 ? `_${index}` : ""}${suffix}`, bytes];
    }
  }
}

function getRowValues({ data, rowSplits, innerRowSplits }: Column, row: number) {
  const [start, end] = [row, row + 1].map((index) => {
    const offset = rowSplits?.[index] ?? index;
    return innerRowSplits?.[offset] ?? offset;
  });
  return Array.from({ length: end - start }, (_, index) => data.at(start + index));
}

/** Two parts of up to 3 bytes for each UTF-16 code unit fit in a file name. */
function toNamePart(text: string): string {
  const name = text.replace(/\.(jpe?g|png|gif|webp|bmp|tiff?|avif)$/i, "");
  return safeFileNames([name.slice(-MAX_NAME_PART_LENGTH)])[0];
}
