// A command that exits 0 has read all of its input. The fixtures are in tests/data/faults.
import { existsSync } from "node:fs";
import { encodeTensor, GraphDef, toTensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { parseCsv } from "../support/exports.js";
import { createWorkspace } from "./workspace.js";

const { runCli, runShell, readFile, writeFile, resolvePath } = createWorkspace("faults");
const parseJsonLines = (text) => text.trimEnd().split("\n").map(JSON.parse);
const EVENTS = "events.out.tfevents.1700000000.host";

describe("an incomplete model", () => {
  test.for([
    ["model-no-variables", /variables\.index/],
    ["model-empty-graph", /saved_model\.pb.*(no graph|empty)/i],
    ["model-no-asset", /vocabulary\.txt/],
    ["model-corrupt-shard", /variables\.data-00000-of-00001/],
  ])("check %s fails by either name", ([model, pattern]) => {
    for (const path of [model, `${model}/saved_model.pb`]) {
      const { status, stdout, stderr } = runCli(["check", path]);
      expect(stderr).toMatch(pattern);
      expect([status, stdout]).toEqual([1, ""]);
    }
  });

  test.for([
    "export model-no-variables -o out.npz",
    "export model-no-variables/saved_model.pb -o out.safetensors",
    "export model-corrupt-shard/saved_model.pb -o out/",
    "tensors model-no-variables",
  ])("`%s` fails and writes nothing", (line) => {
    const { status, stderr } = runCli(line);
    expect(stderr).toContain("variables.");
    expect(status).toBe(1);
    expect(["out.npz", "out.safetensors", "out"].map(resolvePath).filter(existsSync)).toEqual([]);
  });

  test.for([
    ["model-no-variables", "variables.index"],
    ["model-no-asset/saved_model.pb", "vocabulary.txt"],
  ])("show %s names the missing file", ([path, name]) => {
    expect(runCli(["show", path]).stdout).toMatch(new RegExp(`Missing files\n.*${name}`));
    expect(JSON.parse(runCli(["show", path, "--json"]).stdout).missingFiles.join()).toContain(name);
  });
});

test("saved_model.pb is the complete model, except for convert", () => {
  expect(runCli("check model model/saved_model.pb serving -q").status).toBe(0);
  expect(runCli("export model/saved_model.pb --to npz").bytes).toEqual(
    runCli("export model --to npz").bytes,
  );
  expect(runCli("convert model-no-variables/saved_model.pb --to binary").bytes).toEqual(
    readFile("model-no-variables/saved_model.pb"),
  );
});

test("check does not expand a fill", () => {
  expect(runCli("check large-fill.pbtxt --max-tensor-bytes 1M").status).toBe(0);
  expect(runCli("check large-fill.pbtxt").stdout).toContain("ok");
});

test.for([
  ["model model-other-asset", 1, /^~ assets\["assets\/vocabulary.txt"\]/],
  ["model/saved_model.pb model-other-weights/saved_model.pb", 1, /^~ variables\[/],
  ["serving model-other-weights", 0, /^$/],
  ["utf-16.pbtxt commented.pbtxt --type ConfigProto", 0, /^$/],
  ["model model-no-variables", 1, /^- variables\[/],
  [`nested-runs nested-runs/${EVENTS}`, 2, /^$/],
])("diff %s exits with %d", ([operands, status, pattern]) => {
  expect(runCli(`diff ${operands}`)).toMatchObject({
    status,
    stdout: expect.stringMatching(pattern),
  });
});

test.for(["bias labels", "*", "lab*"])("export fails if it cannot write one of `%s`", (names) => {
  const { status, stderr } = runCli(`export graph.pb ${names} -o named.safetensors`);
  expect(stderr).toContain('cannot export "labels"');
  expect([status, existsSync(resolvePath("named.safetensors"))]).toEqual([1, false]);
});

test.for([
  ["npy", "a\0"],
  ["csv", Uint8Array.of(0xff)],
])("export to a directory fails if %s cannot hold a named string", ([format, value]) => {
  const { status } = runCli(
    `export - tensor --to ${format} -o named/`,
    encodeTensor({ data: [value] }),
  );
  expect([status, existsSync(resolvePath("named"))]).toEqual([1, false]);
});

test.for([
  ["renamed/", ['"a/b" to "a_b.npy"', '"a:b" to "a_b_2.npy"', '"../c" to "_._c.npy"']],
  ["renamed.npz", ['"a:b" to "a_b"', '"../c" to "__/c"']],
])("export to %s reports each renamed tensor", ([output, renames]) => {
  const attr = { value: { tensor: toTensorProto({ data: Int8Array.of(1) }) } };
  const node = ["a/b", "a:b", "../c", "d"].map((name) => ({ name, op: "Const", attr }));
  expect(runCli(`export - -o ${output}`, GraphDef.encode({ node }))).toMatchObject({
    status: 0,
    stderr: renames.map((rename) => `<stdin>: note: renamed ${rename}\n`).join(""),
  });
});

test("export to CSV keeps strings that are not formulas", () => {
  expect(parseCsv(runCli("export strings.pbtxt --to csv").stdout).flat()).toEqual(
    expect.arrayContaining(["-5", "a\\b"]),
  );
});

describe("event logs", () => {
  test("scalars reads every run under a directory", () => {
    const runs = parseJsonLines(runCli("scalars nested-runs --json").stdout).map(({ run }) => run);
    expect(runs).toEqual([".", ".", "validation", "validation", "validation"]);
    const csv = runCli("scalars nested-runs --csv").stdout;
    expect(parseCsv(csv).map((row) => row[4])).toEqual(["run", ...runs]);
    expect(runCli("export nested-runs --to csv").stdout).toBe(csv);
    expect(runCli("scalars nested-runs").stdout.match(/ validation /g)).toHaveLength(3);
  });

  test("the runs of several arguments stay distinct", () => {
    runShell(`cp -r nested-runs copy; cp copy/${EVENTS} single`);
    const points = parseJsonLines(runCli("scalars nested-runs copy/ single --json").stdout);
    expect(new Set(points.map(({ run }) => run))).toEqual(
      new Set(["nested-runs", "nested-runs/validation", "copy", "copy/validation", "single"]),
    );
  });

  test.for([
    ["scalars restarted-run --csv", 1],
    ["export restarted-run --to csv", 1],
    ["scalars restarted-run --csv --skip-damaged", 0],
  ])("`%s` continues after a truncated file", ([line, expectedStatus]) => {
    const { status, stdout, stderr } = runCli(line);
    expect(
      parseCsv(stdout)
        .map(([, step]) => step)
        .slice(-3),
    ).toEqual(["70", "71", "72"]);
    expect(stderr).toMatch(new RegExp(`^restarted-run/${EVENTS}: .*truncated.*\n$`));
    expect(status).toBe(expectedStatus);
  });

  test("incomplete scalars create a file, but do not replace one", () => {
    expect(runCli("export restarted-run -o points.csv").status).toBe(1);
    expect(readFile("points.csv", "utf8")).toContain(",72,");
    writeFile("points.csv", "old");
    expect(runCli("export restarted-run -o points.csv").status).toBe(1);
    expect(readFile("points.csv", "utf8")).toBe("old");
  });

  test("check, show and records read every log under a directory", () => {
    for (const command of ["check", "show"]) {
      expect(runCli([command, "nested-runs"]).stdout).toContain(`validation/${EVENTS}`);
    }
    expect(runCli("records nested-runs -c").stdout).toBe(
      runCli(`records nested-runs/${EVENTS} nested-runs/validation -c`).stdout,
    );
    expect(runCli("check restarted-run").status).toBe(1);
    expect(runCli("export nested-runs --to jsonl").status).toBe(1);
  });
});

test("an empty shard has no records", () => {
  expect(runCli("records parts/part-r-00000 parts/part-r-00001 --count")).toMatchObject({
    status: 0,
    stdout: "2\n",
  });
});

test.for(["records --features", "records --json --ignore-unknown", "check", "show"])(
  "`%s` does not drop a late feature list",
  (command) => {
    const { status, stderr } = runCli(`${command} late-feature-list.tfrecord`);
    expect(stderr).toContain("--type SequenceExample");
    expect(stderr).not.toContain("--ignore-unknown");
    expect(status).toBe(1);
    expect(runCli(`${command} late-feature-list.tfrecord -t SequenceExample`).status).toBe(0);
  },
);

test("a lone CR in a comment is an error", () => {
  const { status, stderr } = runCli("convert lone-cr.pbtxt --type ConfigProto --to json");
  expect(stderr).toMatch(/\bCR\b|carriage return/);
  expect(status).toBe(1);
});

test.for(["show", "show --raw", "check"])(
  "`%s` locates a syntax error in any schema",
  (command) => {
    const { status, stderr } = runCli(`${command} curly-quote.config`);
    expect(stderr).toMatch(/^curly-quote.config:6:25: .*quot/);
    expect(stderr).not.toContain("tensorproto show");
    expect(status).toBe(1);
  },
);

test("--json has the data of an error", () => {
  const { stdout } = runCli("check graph.pb model-corrupt-shard --json --max-message-bytes 10");
  expect(JSON.parse(stdout)).toMatchObject([
    { file: "graph.pb", error: { hint: "raiseMaxMessageBytes", expected: "10" } },
    { file: "model-corrupt-shard", error: { file: "model-corrupt-shard/saved_model.pb" } },
  ]);
});
