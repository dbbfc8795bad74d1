// What the readers of all formats share: the selected columns, their dtypes, and progress.
import { throwOptionError } from "../base/arguments.js";
import { addErrorContext, copyError } from "../base/error-context.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { convertValues, type RoundingState } from "../dataset/convert-values.js";
import type { FeatureType } from "../dataset/examples.js";
import { type FeatureColumn, findRow } from "../dataset/feature-columns.js";
import type { TaskOptions } from "../io/types.js";
import { checkColumnsExist, FEATURE_LIST_PREFIX, requireColumnNames } from "./column-names.js";
import { scaleProgress } from "./progress.js";
import type { TableFile } from "./table-files.js";
import type { ImportDatasetOptions, ImportedFeature } from "./types.js";

export interface ImportFeature extends RoundingState {
  readonly name: string;
  readonly isFeatureList: boolean;
  dtype: FeatureType | undefined;
}

/** The values of one column in consecutive rows, as a library gives them. */
export interface SourceColumn extends Pick<
  FeatureColumn,
  "name" | "dtype" | "rowSplits" | "stepSplits" | "missing"
> {
  readonly values: ArrayLike<unknown>;
}

export interface SourceBatch {
  readonly rowCount: number;
  readonly columns: readonly SourceColumn[];
  /** Returns the number by which errors refer to a row of this batch. */
  readonly getRowNumber: (row: number) => number;
}

/** The chunks of frames of an import. Without `recordCount`, `name@N` needs a scratch copy. */
export interface ImportedRecords {
  readonly frames: AsyncIterable<Uint8Array>;
  readonly recordCount?: number | undefined;
}

export class ImportSession {
  readonly selectedNames: ReadonlySet<string> | undefined;
  readonly #declaredDtypes: ReadonlyMap<string, FeatureType>;
  readonly #sourceNames = new Set<string>();
  readonly #features = new Map<string, ImportFeature>();
  files: readonly TableFile[] = [];

  constructor(readonly options: ImportDatasetOptions) {
    const names = requireColumnNames(options.columns);
    this.selectedNames = names && new Set(names);
    this.#declaredDtypes = new Map(Object.entries(options.dtypes ?? {}));
    for (const [name, dtype] of this.#declaredDtypes) {
      if (["float32", "int64", "string"].includes(dtype)) continue;
      throwOptionError(`the dtype of ${formatName(name)} must be float32, int64 or string`, dtype);
    }
  }

  /** Records that the source has a column, and returns whether to import it. */
  selectColumn(name: string): boolean {
    this.#sourceNames.add(name);
    return this.selectedNames?.has(name) ?? true;
  }

  /** Throws for a name in the options that no file has had. */
  checkNames(): void {
    const declaredNames = [...this.#declaredDtypes.keys()].filter(
      (name) => this.selectedNames?.has(name) ?? true,
    );
    checkColumnsExist([...(this.selectedNames ?? []), ...declaredNames], this.#sourceNames);
  }

  getDeclaredDtype(name: string): FeatureType | undefined {
    return this.#declaredDtypes.get(name);
  }

  /** A declared dtype overrides `sourceDtype`, which must otherwise be the same in every file. */
  getFeature(name: string, isFeatureList: boolean, sourceDtype: FeatureType | undefined) {
    const key = `${Number(isFeatureList)}${name}`;
    let feature = this.#features.get(key);
    if (!feature) {
      const dtype = this.getDeclaredDtype(name);
      feature = { name, isFeatureList, dtype, isDeclared: dtype !== undefined, hasRounded: false };
      this.#features.set(key, feature);
    }
    const dtype = (feature.dtype ??= sourceDtype);
    if (feature.isDeclared || (sourceDtype ?? dtype) === dtype) return feature;
    const reason = `column ${formatName(name)} is ${sourceDtype ?? ""}, but is ${dtype ?? ""} in an earlier file`;
    const details = { expected: dtype, actual: sourceDtype, hint: "declareDtype" } as const;
    throw new TensorProtoError("WRONG_TYPE", reason, details);
  }

  listFeatures(): ImportedFeature[] {
    return [...this.#features.values()].map(({ name, dtype, isFeatureList, hasRounded }) => ({
      name,
      dtype,
      featureList: isFeatureList,
      isRounded: hasRounded,
    }));
  }

  convertColumn(source: SourceColumn, getRowNumber: (row: number) => number): FeatureColumn {
    const { name, values, rowSplits, stepSplits, missing } = source;
    const isFeatureList = stepSplits !== undefined;
    const feature = this.getFeature(name, isFeatureList, source.dtype);
    const layout = { stride: 1, rowSplits, stepSplits };
    const data = convertValues(values, feature.dtype ?? "int64", feature, (index, error) =>
      addCellLocation(error, getRowNumber(findRow(layout, index)), name),
    );
    const hasPrefix = isFeatureList && name.startsWith(FEATURE_LIST_PREFIX);
    const key = hasPrefix ? name.slice(FEATURE_LIST_PREFIX.length) : name;
    return { name: key, dtype: feature.dtype, data, isFeatureList, ...layout, missing };
  }

  /** Runs `read` on each file, as one of `passCount` passes, and adds the path to its errors. */
  async *readFiles<T>(
    passIndex: number,
    passCount: number,
    read: (file: TableFile, task: TaskOptions) => AsyncIterable<T>,
  ): AsyncGenerator<T> {
    const { signal } = this.options;
    const report = scaleProgress(this.options.onProgress, passIndex, passCount);
    const sizes = this.files.map(({ content }) => content.file?.size ?? NaN);
    const totalBytes = sizes.reduce((sum, size) => sum + size, 0) || undefined;
    let finishedBytes = 0;
    for (const [index, file] of this.files.entries()) {
      const onProgress = ({ bytesRead = 0 }) => {
        report?.({ bytesRead: finishedBytes + bytesRead, totalBytes });
      };
      try {
        yield* read(file, { signal, onProgress });
      } catch (error) {
        throw addFileName(error, file);
      }
      finishedBytes += sizes[index] || 0;
    }
  }
}

export function addFileName(error: unknown, { content }: TableFile): unknown {
  return error instanceof TensorProtoError ? copyError(error, { file: content.path }) : error;
}

export function addCellLocation(error: TensorProtoError, row: number, name: string): unknown {
  return addErrorContext(`row ${row}, column ${formatName(name)}`, error);
}

export function throwNullElementError(row: number, name: string): never {
  const reason = "a feature cannot hold null in a list";
  const error = new TensorProtoError("INVALID_VALUE", reason, { hint: "selectColumns" });
  throw addCellLocation(error, row, name);
}

export function throwColumnTypeError(name: string, type: string): never {
  const reason = `column ${formatName(name)}: a feature cannot hold ${type}`;
  throw new TensorProtoError("WRONG_TYPE", reason, { hint: "selectColumns" });
}

/** Converts what a library throws for a file that it cannot decode. */
export function toCorruptionError(format: string, cause: unknown): unknown {
  if (cause instanceof TensorProtoError || !(cause instanceof Error)) return cause;
  const reason = `corrupt or unsupported ${format} file: ${formatName(cause.message).slice(1, -1)}`;
  return new TensorProtoError("CORRUPT_FILE", reason, {}, { cause });
}
