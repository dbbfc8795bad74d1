import { open } from "tensorproto";
import { expect, test } from "vitest";

test("an empty file with an explicit type is an empty message, and has no records", async () => {
  const file = await open(new Uint8Array(0), { type: "Example" });
  expect(file.kind).toBe("message");
  expect(await Array.fromAsync(file.records())).toEqual([]);
});
