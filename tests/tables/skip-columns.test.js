import { expect, test } from "vitest";
import { encodeRecords, exportTable } from "./support.js";

const context = { id: 7n, image: Uint8Array.of(0xff, 0xd8), name: "a", tokens: [1n, 2n] };

async function exportSkipping(records, format) {
  const skipped = [];
  const onSkipped = (name, reason) => skipped.push(`${name}: ${reason}`);
  const bytes = await exportTable(await encodeRecords(records), format, { onSkipped });
  return { text: bytes.toString(), skipped };
}

test("onSkipped receives the columns that CSV cannot hold, and the others are written", async () => {
  expect(await exportSkipping([{ context }], "csv")).toEqual({
    text: 'id,name\n7,"a"\n',
    skipped: [
      "image: it has values that are not UTF-8",
      "tokens: it has lists, and a cell holds one value",
    ],
  });
});

test("onSkipped omits nothing from a format that holds every column", async () => {
  const { text, skipped } = await exportSkipping([{ context }], "jsonl");
  expect(Object.keys(JSON.parse(text))).toEqual(Object.keys(context));
  expect(skipped).toEqual([]);
});

test("a CSV export fails if onSkipped would omit every column", async () => {
  const records = [{ context: { tokens: [1n, 2n] } }];
  await expect(exportSkipping(records, "csv")).rejects.toMatchObject({ code: "INVALID_VALUE" });
});
