import { Example, openDataset, toExample } from "tensorproto";
import { encodeRecordFile } from "../support/formats.js";

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const encodeRow = (features) => Example.encode(toExample(features));
export const openRecords = (records, options) => openDataset(encodeRecordFile(records), options);
export const readAllBatches = (dataset, options) => Array.fromAsync(dataset.readBatches(options));

export const listValues = ({ dtype, data }) => (dtype === "string" ? data.toStrings() : [...data]);

/** Returns `column` with plain arrays. */
export function toPlainColumn(column) {
  const entries = Object.entries({ ...column, data: listValues(column) });
  return Object.fromEntries(
    entries.map(([name, value]) => [name, ArrayBuffer.isView(value) ? [...value] : value]),
  );
}

/** Reads the records as one batch, and returns its plain columns. */
export async function readPlainColumns(records, spec, options) {
  const [{ columns }] = await readAllBatches(await openRecords(records), { spec, ...options });
  return Object.fromEntries(
    Object.entries(columns).map(([name, column]) => [name, toPlainColumn(column)]),
  );
}
