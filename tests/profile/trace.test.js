import { RunMetadata, summarizeOps, toChromeTrace, XSpace } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";

function parseTrace(profile) {
  const { traceEvents } = JSON.parse(toChromeTrace(profile));
  const listNames = (kind) =>
    traceEvents.filter(({ name }) => name === kind).map(({ args }) => args.name);
  const events = traceEvents.filter(({ ph }) => ph === "X");
  return { events, processes: listNames("process_name"), threads: listNames("thread_name") };
}

describe("step stats", () => {
  const START = 1_700_000_000_000_000;
  const createNode = (nodeName, start, allEndRelMicros, timelineLabel) => ({
    nodeName,
    allStartMicros: START + start,
    allEndRelMicros,
    timelineLabel,
  });
  const nodeStats = [
    createNode("sum", 30, 5, "sum = AddV2(a, b:1)"),
    createNode("a", 0, 20, "[cpu 1MB 1MB] a = MatMul(x, x)"),
    createNode('"b"', 10, 4, '"b" = Const()'),
    createNode("sum", 40, 7, "sum = AddV2(a, b:1)"),
  ];
  const devStats = [
    { device: "/cpu:0", nodeStats },
    { device: "/gpu:0/stream:7", nodeStats: [createNode("conv:Conv2D", 0, 9, "kernel")] },
  ];
  const metadata = { stepStats: { devStats } };

  test("become events, and overlapping ones get separate threads", () => {
    const { events, processes } = parseTrace(metadata);
    expect(processes).toEqual(["/cpu:0", "/gpu:0/stream:7"]);
    expect(events.map(({ name, pid, tid, ts, dur }) => [name, pid, tid, ts - START, dur])).toEqual([
      ["MatMul", 1, 1, 0, 20],
      ["Const", 1, 2, 10, 4],
      ["AddV2", 1, 1, 30, 5],
      ["AddV2", 1, 1, 40, 7],
      ["Conv2D", 2, 3, 0, 9],
    ]);
    expect(events[2].args).toEqual({ name: "sum", op: "AddV2", input0: "a", input1: "b:1" });
  });

  test("may be a StepStats, or bytes", () => {
    expect(toChromeTrace({ devStats })).toBe(toChromeTrace(metadata));
    expect(toChromeTrace(RunMetadata.encode(metadata))).toBe(toChromeTrace(metadata));
  });

  test("are summed for each node", () => {
    const ops = summarizeOps(metadata);
    expect(ops.map(({ name }) => name)).toEqual(["a", "sum", "conv", '"b"']);
    expect(ops[1]).toEqual({
      name: "sum",
      op: "AddV2",
      device: "/cpu:0",
      count: 2,
      totalMicros: 12,
      maxMicros: 7,
    });
  });

  test("must be present", () => {
    expect(captureError(() => toChromeTrace(RunMetadata.create())).message).toMatch(/trace_level/);
    expect(captureError(() => toChromeTrace({ node: [] })).code).toBe("INVALID_ARGUMENT");
  });
});

describe("an XSpace", () => {
  const stats = [
    { metadataId: 1, int64Value: -(2n ** 62n) },
    { metadataId: 2, refValue: 1 },
    { metadataId: 3, doubleValue: NaN },
    { metadataId: 4, uint64Value: 7 },
  ];
  const createSpace = (timestampNs) => ({
    planes: [
      {
        name: "/host:CPU",
        eventMetadata: {
          1: { name: "Executor::Run" },
          2: { name: "dense/MatMul:MatMul", displayName: "MatMul" },
        },
        statMetadata: {
          1: { name: "id" },
          2: { name: "kind" },
          3: { name: "ratio" },
          4: { name: "step" },
        },
        lines: [
          {
            name: "worker",
            timestampNs,
            events: [
              { metadataId: 2, offsetPs: 1_500_000, durationPs: 250_001, stats },
              { metadataId: 1, offsetPs: 1_000_000, durationPs: 2_000_000 },
              { metadataId: 9, offsetPs: 2_000_000, durationPs: 5_000_000 },
              { metadataId: 1, numOccurrences: 3, durationPs: 9 },
            ],
          },
        ],
      },
    ],
  });

  test("keeps nested events on their thread, with picoseconds and statistics", () => {
    const { events, threads } = parseTrace(XSpace.encode(createSpace(1000)));
    expect(threads).toEqual(["worker", "worker"]);
    expect(events.map(({ name, tid, ts, dur }) => [name, tid, ts, dur])).toEqual([
      ["Executor::Run", 1, 2, 2],
      ["MatMul", 1, 2.5, 0.250001],
      ["", 2, 3, 5],
    ]);
    expect(events[1].args).toEqual({
      long_name: "dense/MatMul:MatMul",
      id: "-4611686018427387904",
      kind: "id",
      ratio: "nan",
      step: 7,
    });
  });

  test("with Unix times starts at 0", () => {
    expect(toChromeTrace(createSpace(1_700_000_000_000_000_123n))).toBe(
      toChromeTrace(createSpace(0)),
    );
  });

  test("has only ops in its summary", () => {
    expect(summarizeOps(createSpace(0))).toMatchObject([
      { name: "dense/MatMul", op: "MatMul", count: 1 },
    ]);
  });
});
