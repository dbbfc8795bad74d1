import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { dataDirectory, fromBase64, fromHex, readJsonLines, toHex } from "../support/data.js";
import { computeDigest } from "../support/digest.js";
import {
  buildConsumer,
  consumerDirectory,
  descriptorSetPath,
  examples,
  getProgramPath,
  installDirectory,
  installLibrary,
  outputDirectory,
  runTool,
} from "./project.js";

const BUILD_TIMEOUT_MS = 20 * 60_000;
const writtenDirectory = join(dataDirectory, "written");

beforeAll(async () => {
  await installLibrary();
  await buildConsumer();
}, BUILD_TIMEOUT_MS);

function createTemporaryDirectory() {
  const directory = mkdtempSync(join(outputDirectory, "run-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** Runs a program in a copy of the test data, and returns its output. */
function runProgram(name, ...parameters) {
  const cwd = createTemporaryDirectory();
  cpSync(writtenDirectory, cwd, { recursive: true });
  cpSync(join(dataDirectory, "faults/model"), join(cwd, "faults/model"), { recursive: true });
  cpSync(descriptorSetPath, join(cwd, "train.binpb"));
  const options = { cwd, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(getProgramPath(name), parameters, options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

/** Returns the result of each command of consumer/inspect.cc. */
function runCommands(commands) {
  const input = commands.map((words) => `${words.join("\t")}\n`).join("");
  const options = { input, cwd: writtenDirectory, encoding: "utf8", maxBuffer: 1 << 28 };
  const lines = execFileSync(getProgramPath("inspect"), options).trimEnd().split("\n");
  expect(lines).toHaveLength(commands.length);
  return lines.map((line) => JSON.parse(line));
}

const base64ToHex = (text) => toHex(fromBase64(text));
const textToHex = (text) => toHex(Buffer.from(text));

function computeHexDigest({ dtype, shape, data }) {
  const values = dtype === "string" ? data.map(fromHex) : fromHex(data);
  return computeDigest({ dtype, shape, data: values });
}

/** Returns floats as numbers, so that all NaNs are equal, and other data unchanged. */
function parseFloats(dtype, data) {
  if (!/float|complex/.test(dtype)) return data;
  const ArrayType = /float64|complex128/.test(dtype) ? Float64Array : Float32Array;
  return [...new ArrayType(fromHex(data).buffer)];
}

describe("the installed package", () => {
  test("has headers that include only the standard library and each other", () => {
    const headers = globSync(join(installDirectory, "include/**/*.h"));
    const includes = headers.flatMap((path) => readFileSync(path, "utf8").match(/^#include.*/gm));
    expect(includes).toContain("#include <expected>");
    expect(includes.filter((line) => !/<[a-z_]+>$|"tensorproto\/\w+\.h"$/.test(line))).toEqual([]);
  });

  test("is optimized, and refers to neither libprotobuf nor a sanitizer", async () => {
    const cache = readFileSync(join(outputDirectory, "library/CMakeCache.txt"), "utf8");
    expect(cache).toContain("CMAKE_BUILD_TYPE:STRING=Release");
    const { stdout } = await runTool("nm", "--undefined-only", getProgramPath("inspect"));
    expect(stdout).toContain("inflate");
    expect(stdout).not.toMatch(/protobuf|asan|ubsan/);
  });

  test("links into a shared library", () => {
    expect(runProgram("plugin_host")).toBe("4\n");
  });

  test("names all missing dependencies when it is configured", async () => {
    const directory = createTemporaryDirectory();
    const roots = ["INCLUDE", "LIBRARY"].map((kind) => `-DCMAKE_FIND_ROOT_PATH_MODE_${kind}=ONLY`);
    const configuration = runTool(
      "cmake",
      "-S.",
      `-B${directory}`,
      `-DCMAKE_FIND_ROOT_PATH=${directory}`,
      ...roots,
    );
    await expect(configuration).rejects.toThrow(
      /apt-get install libprotobuf-dev.*zlib1g-dev.*libsnappy-dev.*conda-forge snappy/s,
    );
  });
});

test.each(examples)("$name of docs/cpp.md", ({ name, output }) => {
  expect(runProgram(name)).toBe(output);
});

const apiTests = globSync(join(consumerDirectory, "*_tests.cc")).flatMap((path) =>
  readFileSync(path, "utf8").match(/(?<=^TEST\()\w+/gm),
);

test.each(apiTests)("%s", (name) => {
  expect(runProgram("api_tests", name)).toBe("");
});

describe("agrees with TensorFlow", () => {
  test("on tensors.jsonl, as decoded and after each way of writing", () => {
    const cases = readJsonLines(join(dataDirectory, "tensors.jsonl"));
    const results = runCommands(cases.map(({ proto }) => ["tensor", base64ToHex(proto)]));
    for (const [index, { name, dtype, shape, data, elements, error }] of cases.entries()) {
      if (error !== undefined) {
        expect(results[index].error, name).toMatch(
          /^(INVALID_TENSOR|INVALID_BINARY|TRUNCATED|LIMIT_EXCEEDED)$/,
        );
        continue;
      }
      const expected = elements?.map(base64ToHex) ?? parseFloats(dtype, base64ToHex(data));
      expect(results[index], name).toHaveLength(6);
      for (const tensor of results[index]) {
        const actual = { ...tensor, data: parseFloats(dtype, tensor.data) };
        expect(actual, name).toEqual({ dtype, shape, data: expected });
      }
    }
  });

  test("on messages.jsonl, in all three encodings", () => {
    const cases = readJsonLines(join(dataDirectory, "messages.jsonl"));
    const readAll = (encoding, convert) =>
      runCommands(cases.map((item) => ["message", item.type, encoding, convert(item[encoding])]));
    const decoded = readAll("binary", base64ToHex);
    expect(readAll("text", textToHex)).toEqual(decoded);
    expect(readAll("json", textToHex)).toEqual(decoded);
    // Map entries may be in another order, so only the sizes are equal.
    expect(decoded.map(({ binary }) => binary.length)).toEqual(
      cases.map(({ binary }) => base64ToHex(binary).length),
    );
    for (const encoding of ["binary", "text", "json"]) {
      const commands = cases.map(({ type }, i) => [
        "message",
        type,
        encoding,
        decoded[i][encoding],
      ]);
      expect(runCommands(commands), encoding).toEqual(decoded);
    }
  });

  const files = readJsonLines(join(writtenDirectory, "expected.jsonl"));

  test.each(files.filter((file) => file.binaryBytes))("on $path", (file) => {
    const input = toHex(readFileSync(join(writtenDirectory, file.path)));
    const [{ binary }] = runCommands([["message", file.type, file.encoding, input]]);
    expect(binary).toHaveLength(2 * file.binaryBytes);
  });

  test.each(files.filter((file) => file.type === "tensorflow.TensorProto"))(
    "on the values of $path",
    (file) => {
      const input = toHex(readFileSync(join(writtenDirectory, file.path)));
      const [{ binary }] = runCommands([["message", file.type, file.encoding, input]]);
      const [[tensor]] = runCommands([["tensor", binary]]);
      expect({ [computeHexDigest(tensor)]: 1 }).toEqual(file.tensors);
    },
  );

  test.each(files.filter((file) => file.records))("on $path", ({ path, type, records }) => {
    expect(runCommands([["records", path, type]])[0]).toHaveLength(records);
  });

  test.each(files.filter((file) => file.variables))("on $path", ({ path, variables }) => {
    const [entries] = runCommands([["checkpoint", path]]);
    const digests = entries.map(([name, tensor]) => [name, computeHexDigest(tensor)]);
    expect(Object.fromEntries(digests)).toEqual(variables);
  });
});
