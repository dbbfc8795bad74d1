import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  exportDataset,
  importDataset,
  openDataset,
  SequenceExample,
  toSequenceExample,
  writeRecords,
} from "tensorproto";
import { afterAll } from "vitest";

const directory = mkdtempSync(join(tmpdir(), "tensorproto-tables-"));
afterAll(() => rmSync(directory, { recursive: true }));
let pathCount = 0;

export const createPath = (suffix = "") => join(directory, `${pathCount++}${suffix}`);

/** `records` are arguments of `toSequenceExample`. One without feature lists is an Example. */
export function encodeRecords(records) {
  const messages = records.map((record) => toSequenceExample(record));
  return buffer(writeRecords(messages, { type: SequenceExample }));
}

export async function exportTable(source, format, options) {
  return buffer(exportDataset(await openDataset(source), format, options));
}

/** Returns each record as `{ name: "dtype [values]" }`, with `name[]` for a feature list. */
export async function describeRecords(source) {
  const records = [];
  for await (const batch of (await openDataset(source)).readRecords()) {
    for (const bytes of batch) {
      const { context, featureLists } = SequenceExample.decode(bytes);
      const features = Object.entries(context?.feature ?? {});
      const lists = Object.entries(featureLists?.featureList ?? {});
      records.push(
        Object.fromEntries([
          ...features.map(([name, feature]) => [name, describeFeature(feature)]),
          ...lists.map(([name, list]) => [`${name}[]`, list.feature.map(describeFeature)]),
        ]),
      );
    }
  }
  return records;
}

function describeFeature({ floatList, int64List, bytesList }) {
  const formatFloat = (value) => (Object.is(value, -0) ? "-0" : Number(value.toPrecision(9)));
  if (floatList) return `float32 [${Array.from(floatList.value, formatFloat)}]`;
  if (int64List) return `int64 [${int64List.value}]`;
  return bytesList ? `string [${bytesList.value.map(formatString)}]` : "no dtype";
}

function formatString(bytes) {
  const text = Buffer.from(bytes).toString();
  return Buffer.from(text).equals(bytes) ? `'${text}'` : `0x${Buffer.from(bytes).toString("hex")}`;
}

/** Imports bytes, or text as UTF-8, and returns the result of `describeRecords`. */
export async function importTable(table, options) {
  const output = createPath(".tfrecord");
  await importDataset(typeof table === "string" ? Buffer.from(table) : table, output, options);
  return describeRecords(output);
}
