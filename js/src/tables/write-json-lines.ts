import { formatUnicodeEscape } from "../base/escape.js";
import { replaceUnprintable } from "../base/unprintable.js";
import { decodeText, encodeText } from "../base/utf8.js";
import { type ColumnBatch, copyColumnsToWasm, sliceBatch } from "../dataset/feature-columns.js";
import { StatedDtypes } from "../dataset/stated-dtypes.js";
import type { Chunk } from "../interchange/chunks.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import type { TableField } from "./fields.js";

/** The first bytes of the unprintable characters that C++ leaves unescaped. */
const UNPRINTABLE_LEAD_BYTES = [0xd8, 0xe2];

/** Writes the lines that `toJsonLines` writes with the option `features`. */
export function writeFeatureLines(
  fields: readonly TableField[],
  batches: AsyncIterable<ColumnBatch>,
): AsyncGenerator<Chunk> {
  const stated = new StatedDtypes();
  async function* generateChunks(): AsyncGenerator<Chunk> {
    for await (const batch of batches) {
      for (const [index, { name, isFeatureList, data }] of batch.columns.entries()) {
        stated.addValues(name, isFeatureList, fields[index].dtype, data);
      }
      for (const slice of sliceBatch(batch)) yield escapeUnprintable(printLines(slice));
    }
  }
  return stated.addToLastLine(generateChunks());
}

function printLines({ rowCount, columns }: ColumnBatch): Chunk {
  return runFullCall(undefined, () => {
    getFullCore().printFeatureLines(copyColumnsToWasm(columns), columns.length, rowCount);
    return takeOutput() as Chunk;
  });
}

function escapeUnprintable(lines: Chunk): Chunk {
  if (!UNPRINTABLE_LEAD_BYTES.some((byte) => lines.includes(byte))) return lines;
  const escape = (character: string) =>
    character === "\n" ? "\n" : formatUnicodeEscape(character);
  return encodeText(replaceUnprintable(decodeText(lines), escape));
}
