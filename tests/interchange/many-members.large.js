import { open, toNpz } from "tensorproto";
import { expect, test } from "vitest";

test("an .npz archive counts more than 65,535 members", async () => {
  const tensors = Array.from({ length: 70_000 }, (_, i) => [`t${i}`, { data: Int32Array.of(i) }]);
  const archive = Buffer.concat(await Array.fromAsync(toNpz(tensors)));
  // The zip64 end record precedes its 20-byte locator and the 22-byte ordinary end record.
  expect(archive.readBigUint64LE(archive.length - 22 - 20 - 56 + 32)).toBe(70_000n);
  // Earlier versions wrote only the ordinary end record, whose count is capped at 65,535.
  const capped = Buffer.concat([archive.subarray(0, -22 - 20 - 56), archive.subarray(-22)]);
  for (const bytes of [archive, capped]) {
    const entries = await Array.fromAsync((await open(bytes)).tensors());
    expect([entries.length, (await entries.at(-1).read()).data[0]]).toEqual([70_000, 69_999]);
  }
});
