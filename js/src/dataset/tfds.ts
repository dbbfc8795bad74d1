// The JSON files of a TensorFlow Datasets directory.
import { formatValue, TensorProtoError } from "../base/errors.js";
import { readRange, type StoredFile } from "../io/stored-file.js";

/** The stored form of a feature. A variable dimension is -1. */
export interface DeclaredFeature {
  readonly dtype: "float32" | "int64" | "string";
  readonly shape: number[];
}

/** ProtoJSON writes 64-bit integers as strings. */
type Integer = string | number;

interface DatasetInfo {
  name?: string;
  fileFormat?: string;
  splits?: { name: string; filepathTemplate?: string; shardLengths?: Integer[] }[];
}

interface FeatureJson {
  featuresDict?: { features?: Record<string, FeatureJson> };
  sequence?: { feature: FeatureJson; length?: Integer };
  tensor?: { shape?: { dimensions?: Integer[] }; dtype: string; encoding?: string };
  classLabel?: object;
  boundingBox?: object;
  image?: object;
  text?: object;
}

const DEFAULT_TEMPLATE = "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}";
const MAX_JSON_BYTES = 0x400_0000;

async function readJsonFile<T>(file: StoredFile, convert: (json: never) => T): Promise<T> {
  const bytes = await readRange(file, 0, Math.min(file.size, MAX_JSON_BYTES));
  try {
    return convert(JSON.parse(new TextDecoder().decode(bytes)) as never);
  } catch (cause) {
    if (cause instanceof TensorProtoError) throw cause;
    const reason = `invalid TensorFlow Datasets metadata: ${formatValue((cause as Error).message)}`;
    throw new TensorProtoError("INVALID_JSON", reason, { file: file.path }, { cause });
  }
}

/** Reads dataset_info.json, and returns the relative shard paths of each split. */
export function readSplitPaths(file: StoredFile): Promise<Map<string, string[]>> {
  return readJsonFile(file, ({ name = "", fileFormat = "tfrecord", splits = [] }: DatasetInfo) => {
    if (fileFormat !== "tfrecord") {
      const reason = `the dataset's file format is ${formatValue(fileFormat)}; expected "tfrecord"`;
      throw new TensorProtoError("UNSUPPORTED_FILE", reason, { file: file.path });
    }
    const pathsBySplit = new Map<string, string[]>();
    // Other tools also write a dataset_info.json, in which `splits` is an object.
    for (const split of Array.isArray(splits) ? splits : []) {
      const { filepathTemplate = DEFAULT_TEMPLATE, shardLengths = [] } = split;
      const count = String(shardLengths.length);
      const pad = (digits: string) => digits.padStart(Math.max(5, count.length), "0");
      const paths = shardLengths.map((_, index) => {
        const variables = new Map([
          ["{DATASET}", name],
          ["{SPLIT}", split.name],
          ["{FILEFORMAT}", fileFormat],
          ["{SHARD_INDEX}", pad(String(index))],
          ["{NUM_SHARDS}", pad(count)],
          ["{SHARD_X_OF_Y}", `${pad(String(index))}-of-${pad(count)}`],
        ]);
        return filepathTemplate.replace(/\{\w+\}/g, (key) => variables.get(key) ?? key);
      });
      pathsBySplit.set(split.name, paths);
    }
    return pathsBySplit;
  });
}

/** Reads features.json. A feature whose stored form it does not determine is omitted. */
export function readDeclaredFeatures(file: StoredFile): Promise<Map<string, DeclaredFeature>> {
  return readJsonFile(file, (json: FeatureJson) => new Map(flattenFeature(json, "", [])));
}

function* flattenFeature(
  json: FeatureJson,
  name: string,
  outerShape: number[],
): Generator<[string, DeclaredFeature]> {
  const { featuresDict, sequence } = json;
  for (const [key, child] of Object.entries(featuresDict?.features ?? {})) {
    yield* flattenFeature(child, name === "" ? key : `${name}/${key}`, outerShape);
  }
  // A sequence within a sequence is stored as a ragged tensor, under other names.
  if (sequence && outerShape.length === 0) {
    yield* flattenFeature(sequence.feature, name, [Number(sequence.length ?? -1)]);
  }
  const leaf = getStoredForm(json);
  if (!leaf) return;
  const shape = [...outerShape, ...leaf.shape];
  if (shape.filter((size) => size < 0).length <= 1) yield [name, { dtype: leaf.dtype, shape }];
}

function getStoredForm(json: FeatureJson): DeclaredFeature | undefined {
  const { tensor } = json;
  if (json.classLabel) return { dtype: "int64", shape: [] };
  if (json.boundingBox) return { dtype: "float32", shape: [4] };
  if (json.image ?? json.text) return { dtype: "string", shape: [] };
  if (!tensor) return undefined;
  const shape = (tensor.shape?.dimensions ?? []).map(Number);
  if (shape.filter((size) => size < 0).length > 1) return undefined;
  if ((tensor.encoding ?? "none") !== "none") return { dtype: "string", shape: [] };
  if (tensor.dtype.includes("float")) return { dtype: "float32", shape };
  return { dtype: /int|bool/.test(tensor.dtype) ? "int64" : "string", shape };
}
