import * as fc from "fast-check";
import { posix, win32 } from "node:path";
import { safeFileNames } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";

test.each([
  ["dense/kernel:0", "dense_kernel_0"],
  ["../../up", "_._.._up"],
  ["C:\\Windows", "C__Windows"],
  ["..", "__"],
  ["", "_"],
  ["-rf", "_rf"],
  ["NUL", "_NUL"],
  ["com1.weights", "_com1.weights"],
  ["a\x1b[0m\u202e ", "a__0m__"],
  ["重み", "重み"],
])("%j becomes %s", (name, expected) => {
  expect(safeFileNames([name])).toEqual([expected]);
});

test("names that a file system treats as equal get numeric suffixes", () => {
  const names = ["a/b", "a_b", "A:B", "a_b_2", "\u00e9", "e\u0301"];
  const expected = ["a_b", "a_b_3", "A_B_4", "a_b_2", "\u00e9", "\u00e9_2"];
  expect(safeFileNames(names, ".npy")).toEqual(expected.map((name) => `${name}.npy`));
});

test("any names give distinct files directly in the directory", async () => {
  const unit = fc.constantFrom(..."aA._2/\\: é😀\0", "nul", "重".repeat(90));
  const property = fc.property(
    fc.array(fc.string({ unit, maxLength: 4 }), { size: "medium" }),
    (names) => {
      const files = safeFileNames(names);
      expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(names.length);
      for (const file of files) {
        expect(posix.dirname(posix.resolve("/out", file))).toBe("/out");
        expect(win32.dirname(win32.resolve("D:\\out", file))).toBe("D:\\out");
        expect(Buffer.byteLength(file)).toBeLessThan(240);
      }
    },
  );
  await fc.assert(property, { seed: 1 });
});

test("rejects one name instead of a list", () => {
  expect(captureError(() => safeFileNames("kernel")).code).toBe("INVALID_ARGUMENT");
});
