import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFORMANCE_PACKAGE, getConformanceCommand } from "../../scripts/setup/conformance.js";
import { runInTemporaryDirectory, runProtoc } from "../support/protoc.js";

function compileTestSchemas(output) {
  const directory = join(CONFORMANCE_PACKAGE, "include");
  const files = readdirSync(directory, { recursive: true }).filter((file) =>
    file.endsWith(".proto"),
  );
  // Four tests use an edition that is not released, whatever the maximum.
  const flags = ["--experimental_editions", "--include_imports"];
  runProtoc([`-I${directory}`, ...flags, `--descriptor_set_out=${output}`, ...files]);
}

test("passes all 6,558 of Google's conformance tests", { timeout: 600_000 }, async () => {
  const [program, ...launch] = await getConformanceCommand();
  const { status, stderr } = runInTemporaryDirectory((directory) => {
    const schemas = join(directory, "schemas.binpb");
    compileTestSchemas(schemas);
    const flags = ["--enforce_recommended", "--maximum_edition", "2023", "--output_dir", directory];
    const testee = [process.execPath, join(import.meta.dirname, "testee.js"), schemas];
    const options = { encoding: "utf8", maxBuffer: 2 ** 28, timeout: 300_000 };
    return spawnSync(program, [...launch, ...flags, ...testee], options);
  });
  expect(status, stderr).toBe(0);

  const summary =
    /SUITE PASSED: (\d+) successes, (\d+) skipped, (\d+) expected failures, (\d+) unexpected/g;
  const suites = Array.from(stderr.matchAll(summary), (match) => match.slice(1).map(Number));
  const total = (column) => suites.reduce((sum, counts) => sum + counts[column], 0);
  expect({
    suites: suites.length,
    passed: total(0),
    skipped: total(1),
    failed: total(2) + total(3),
  }).toEqual({ suites: 2, passed: 6558, skipped: 0, failed: 0 });
});
