// Flattens a range of rows of an Arrow column to the values and splits of features.
import type { Batch, DataType } from "@uwdata/flechette";
import type { FeatureType } from "../dataset/examples.js";
import {
  type ImportSession,
  type SourceColumn,
  throwColumnTypeError,
  throwNullElementError,
} from "./import-session.js";
import { findRow } from "../dataset/feature-columns.js";

export type Arrow = typeof import("../vendor/arrow.js");

/** The members that the subclasses of `Batch` have for their types. */
export type ArrowArray = Omit<Batch<unknown>, "children" | "offsets" | "sizes" | "values"> & {
  readonly children: ArrowArray[];
  readonly values: Float32Array;
  readonly offsets: ArrayLike<number | bigint>;
  readonly sizes?: ArrayLike<number | bigint>;
  readonly dictionary: { readonly data: readonly ArrowArray[] };
  readonly view: (index: number) => Uint8Array;
};

/** The elements of an array that belong to a range of rows. */
interface Selection {
  /** The index of each element, or NULL_INDEX where a struct around it is null. */
  readonly indexes: Int32Array;
  /** The splits of the lists around the elements, outermost first. */
  readonly splits: readonly Uint32Array[];
  readonly missing?: Uint8Array;
}

const NULL_INDEX = -1;

export class ArrowFlattener {
  constructor(
    readonly arrow: Arrow,
    readonly session: ImportSession,
    /** The number of the first row within the file. */
    readonly firstRow: number,
  ) {}

  /** The fields of a struct or a map become columns named "outer/inner". */
  flattenRows(name: string, array: ArrowArray, start: number, count: number): SourceColumn[] {
    const indexes = new Int32Array(count).map((_, i) => start + i);
    return this.#flatten(name, array, { indexes, splits: [] });
  }

  #flatten(name: string, array: ArrowArray, selection: Selection): SourceColumn[] {
    const { Type } = this.arrow;
    const { type } = array;
    if (
      this.#listNames(name, type).filter((leaf) => this.session.selectColumn(leaf)).length === 0
    ) {
      return [];
    }
    if (type.typeId === Type.Struct) {
      const indexes = selection.indexes.map((i) => (isNull(array, i) ? NULL_INDEX : i));
      return type.children.flatMap((field, i) =>
        this.#flatten(`${name}/${field.name}`, array.children[i], { ...selection, indexes }),
      );
    }
    const { indexes, missing } = this.#removeNulls(name, array, selection);
    if (this.#isList(type)) {
      if (selection.splits.length === 2) throwColumnTypeError(name, "a third level of lists");
      const isTopLevel = selection.splits.length === 0;
      const { elements, splits } = selectElements(array, indexes, isTopLevel ? missing : undefined);
      const inner = { indexes: elements, splits: [...selection.splits, splits], missing };
      return this.#flatten(name, array.children[0], inner);
    }
    const [rowSplits = countPresentRows(missing), stepSplits] = selection.splits;
    const dtype = this.#getDtype(name, type);
    return [
      { name, dtype, values: this.#readValues(array, indexes), rowSplits, stepSplits, missing },
    ];
  }

  #isList(type: DataType): type is Extract<DataType, { children: unknown }> {
    const { List, LargeList, ListView, LargeListView, FixedSizeList, Map } = this.arrow.Type;
    const lists: number[] = [List, LargeList, ListView, LargeListView, FixedSizeList, Map];
    return lists.includes(type.typeId);
  }

  #listNames(name: string, type: DataType): string[] {
    if (type.typeId === this.arrow.Type.Struct) {
      return type.children.flatMap((field) => this.#listNames(`${name}/${field.name}`, field.type));
    }
    return this.#isList(type) ? this.#listNames(name, type.children[0].type) : [name];
  }

  /** A null row is a missing feature. A null in a list is an error. */
  #removeNulls(name: string, array: ArrowArray, selection: Selection) {
    const { Type } = this.arrow;
    const { indexes, splits } = selection;
    const isNullAt = (index: number) =>
      isNull(array, index) ||
      (array.type.typeId === Type.Dictionary && isNull(...findDictionaryEntry(array, index)));
    if (splits.length === 0) {
      const missing = new Uint8Array(indexes.length).map((_, i) => Number(isNullAt(indexes[i])));
      return {
        indexes: missing.includes(1) ? indexes.filter((_, i) => !missing[i]) : indexes,
        missing,
      };
    }
    const mayHaveNulls =
      array.nullCount > 0 || array.type.typeId === Type.Dictionary || indexes.includes(NULL_INDEX);
    const position = mayHaveNulls ? indexes.findIndex(isNullAt) : -1;
    if (position < 0) return { indexes, missing: selection.missing as Uint8Array };
    const row = findRow({ stride: 1, rowSplits: splits[0], stepSplits: splits.at(1) }, position);
    throwNullElementError(this.firstRow + row, name);
  }

  #getDtype(name: string, type: DataType): FeatureType | undefined {
    const { Type } = this.arrow;
    if (type.typeId === Type.Dictionary) return this.#getDtype(name, type.dictionary);
    if (type.typeId === Type.Decimal) return type.scale === 0 ? "int64" : "float32";
    const [typeName] = Object.entries(Type).find(([, id]) => id === type.typeId) ?? [""];
    if (typeName === "Null") return undefined;
    if (typeName === "Float") return "float32";
    if (/Utf8|Binary/.test(typeName)) return "string";
    if (/^(Int|Bool|Date|Time|Timestamp|Duration)$/.test(typeName)) return "int64";
    throwColumnTypeError(name, `Arrow's type ${typeName}`);
  }

  #readValues(array: ArrowArray, indexes: Int32Array): ArrayLike<unknown> {
    const { Type } = this.arrow;
    const { type } = array;
    const isDirect = type.typeId === Type.Int || (type.typeId === Type.Float && type.precision > 0);
    const [first = 0] = indexes;
    if (isDirect && first + indexes.length <= array.values.length && isContiguous(indexes)) {
      return array.values.subarray(first, first + indexes.length);
    }
    const values = new Array<unknown>(indexes.length);
    for (let i = 0; i < values.length; i++) values[i] = this.#readValue(array, indexes[i]);
    return values;
  }

  /** Unlike the library's `at`, this gives the stored bytes of a string and units of a time. */
  #readValue(array: ArrowArray, index: number): unknown {
    const { Type } = this.arrow;
    const { type, values, offsets } = array;
    switch (type.typeId) {
      case Type.Dictionary:
        return this.#readValue(...findDictionaryEntry(array, index));
      case Type.Utf8:
      case Type.LargeUtf8:
      case Type.Binary:
      case Type.LargeBinary: {
        const [start, end] = [Number(offsets[index]), Number(offsets[index + 1])];
        checkRange(start, end, values.length);
        return values.subarray(start, end);
      }
      case Type.Utf8View:
      case Type.BinaryView:
        return array.view(index);
      case Type.Decimal: {
        const units = array.value(index) as bigint | number;
        return type.scale === 0 ? units : Number(`${String(units)}e${-type.scale}`);
      }
      case Type.Date:
      case Type.Timestamp:
        return values[index];
      default:
        return array.value(index);
    }
  }
}

function isNull(array: ArrowArray, index: number): boolean {
  const { nullCount, length } = array;
  return index === NULL_INDEX || (nullCount > 0 && (nullCount === length || !array.isValid(index)));
}

function isContiguous(indexes: Int32Array): boolean {
  for (let i = 1; i < indexes.length; i++) if (indexes[i] !== indexes[0] + i) return false;
  return true;
}

/** A dictionary has one array for its first message, and one for each delta. */
function findDictionaryEntry(array: ArrowArray, index: number): [ArrowArray, number] {
  // The keys may be bigints.
  const storedKey: unknown = array.values[index];
  let key = Number(storedKey);
  for (const entries of array.dictionary.data) {
    if (key >= 0 && key < entries.length) return [entries, key];
    key -= entries.length;
  }
  throw new Error(`the dictionary has no entry ${array.values[index]}`);
}

/** Returns the elements of the lists at `indexes`. The splits also cover the `missing` rows. */
function selectElements(array: ArrowArray, indexes: Int32Array, missing: Uint8Array | undefined) {
  const { type, offsets, sizes, children } = array;
  const stride = "stride" in type ? type.stride : undefined;
  const getStart = (i: number) => (stride === undefined ? Number(offsets[i]) : i * stride);
  const getEnd = (i: number) => (sizes ? getStart(i) + Number(sizes[i]) : getStart(i + 1));
  const splits = new Uint32Array((missing ?? indexes).length + 1);
  let elementCount = 0;
  for (let row = 0, position = 0; row + 1 < splits.length; splits[++row] = elementCount) {
    if (missing?.[row]) continue;
    const index = indexes[position++];
    checkRange(getStart(index), getEnd(index), children[0].length);
    elementCount += getEnd(index) - getStart(index);
  }
  const elements = new Int32Array(elementCount);
  let position = 0;
  for (const index of indexes) {
    for (let i = getStart(index), end = getEnd(index); i < end; i++) elements[position++] = i;
  }
  return { elements, splits };
}

function countPresentRows(missing: Uint8Array): Uint32Array {
  const splits = new Uint32Array(missing.length + 1);
  for (let row = 0; row < missing.length; row++) splits[row + 1] = splits[row] + 1 - missing[row];
  return splits;
}

function checkRange(start: number, end: number, length: number): void {
  if (start >= 0 && start <= end && end <= length) return;
  throw new Error(`the offsets ${start} to ${end} exceed an array of length ${length}`);
}
