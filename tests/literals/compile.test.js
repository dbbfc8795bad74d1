// Each language's own compiler or runtime is the reference.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { formatBytes } from "tensorproto";
import { expect, onTestFinished, test } from "vitest";
import { toHex } from "../support/data.js";

const samples = [0, 1, 12, 13, 256].map((length) => Uint8Array.from({ length }, (_, i) => 255 - i));

test("a C compiler reads the same bytes, without a warning", () => {
  const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const blocks = samples.map(
    (bytes) => `{
      ${formatBytes(bytes, "c")}
      for (unsigned i = 0; i != data_len; ++i) printf("%02x", data[i]);
      puts("");
    }`,
  );
  writeFileSync(
    join(directory, "main.c"),
    `#include <stdio.h>\nint main(void) {${blocks.join("")}}\n`,
  );
  const flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];
  execFileSync("cc", [...flags, "main.c", "-o", "main"], { cwd: directory });
  const printed = execFileSync(join(directory, "main"), { encoding: "utf8" });
  expect(printed).toBe(samples.map((bytes) => `${toHex(bytes)}\n`).join(""));
});

test("JavaScript reads the same bytes", () => {
  for (const bytes of samples) {
    expect(toHex(runInNewContext(formatBytes(bytes, "javascript")))).toBe(toHex(bytes));
  }
});

test("Node reads the same hex and base64", () => {
  for (const bytes of samples) {
    expect(formatBytes(bytes, "hex")).toBe(Buffer.from(bytes).toString("hex"));
    expect(formatBytes(bytes, "base64")).toBe(Buffer.from(bytes).toString("base64"));
  }
});
