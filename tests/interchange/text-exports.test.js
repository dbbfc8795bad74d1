import {
  decodeTensor,
  encodeTensor,
  Event,
  Example,
  scalarsToCsv,
  SequenceExample,
  TensorProtoError,
  toCsv,
  toExample,
  toJsonLines,
  toSequenceExample,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { decodeChunks } from "../support/chunks.js";
import { captureError, captureStreamError } from "../support/errors.js";
import { parseCsv } from "../support/exports.js";

describe("toCsv", () => {
  test.each([
    [{ dtype: "float32", shape: [], data: [0.1] }, "0.1\n"],
    [{ dtype: "int64", data: [2n ** 63n - 1n, -1] }, "9223372036854775807\n-1\n"],
    [{ dtype: "int8", shape: [2, 1, 2], data: [1, 2, 3, 4] }, "1,2\n3,4\n"],
    [{ dtype: "complex64", shape: [1, 2], data: [1, 2, 3, -4] }, "1+2j,3-4j\n"],
    [{ dtype: "bfloat16", bits: [0x3dcd] }, "0.1\n"],
    [{ dtype: "int8", shape: [3, 0], data: [] }, ""],
    [{ shape: [2, 2], data: ['a,"b"', "", "x\ny", "é"] }, '"a,""b""",""\n"x\ny",é\n'],
  ])("writes tensor %#", async (tensor, expected) => {
    expect(await decodeChunks(toCsv(tensor))).toBe(expected);
  });

  test.each(["=1+1", "+A1", "-2+3", "-inf", "@SUM(A1)", " =1", "\t=1", "\r=1", "\0=1", "＝1"])(
    "prefixes the formula %j with an apostrophe",
    async (text) => {
      const csv = await decodeChunks(toCsv({ shape: [1, 2], data: [text, text] }));
      const [[first, second]] = parseCsv(csv);
      expect([first, second[0]]).toEqual([`'${text}`, "'"]);
    },
  );

  test.each([
    ["a;=1", "a;'=1"],
    ["a\n=1", "a\n'=1"],
    ["a;-2+cmd|' /C calc'!A0", "a;'-2+cmd|' /C calc'!A0"],
  ])("guards %j where a semicolon-separated import would split it", async (text, guarded) => {
    const csv = await decodeChunks(toCsv({ shape: [1, 2], data: [text, text] }));
    expect(parseCsv(csv)).toEqual([[text, guarded]]);
  });

  test.each([
    ...["-5", "+1.5e3", "-.5", "-5%", "-", "--", "=", "a=1", "'=1", '"=1"', "a\\b", "\\xff"],
    ...["a\nb", "a\r\nb", "list:\n- item", "a;b", "a; -5", " a ", "", "\x1b[0m", "\ufeffa"],
  ])("a CSV parser returns %j unchanged", async (text) => {
    const csv = await decodeChunks(toCsv({ shape: [1, 2], data: [text, text] }));
    expect(parseCsv(csv)).toEqual([[text, text]]);
  });

  test("every character that starts no formula round-trips in every position", async () => {
    const data = Array.from({ length: 0x700 }, (_, code) => String.fromCharCode(code))
      .filter((character) => !"=+-@".includes(character))
      .flatMap((character) => [`${character}a`, `a${character}b`, `a${character}`]);
    const csv = await decodeChunks(toCsv({ shape: [data.length / 3, 3], data }));
    expect(parseCsv(csv).flat()).toEqual(data);
  });

  test.each([
    [[Uint8Array.of(0xff)], 0],
    [["a", Uint8Array.of(0xc3), Uint8Array.of(0xa9)], 1],
    [[...Array(70_000).fill("a"), Uint8Array.of(0x80)], 70_000],
  ])("rejects bytes that are not UTF-8 before the first chunk (%#)", (data, index) => {
    expect(captureError(() => toCsv({ data }))).toMatchObject({
      code: "INVALID_UTF8",
      path: `data[${index}]`,
    });
  });

  test.each([Number, String])("keeps rows intact across chunks", async (convert) => {
    const data = Array.from({ length: 70_000 }, (_, i) => convert(i));
    const chunks = [
      ...toCsv({ dtype: convert === Number ? "int32" : "string", shape: [10_000, 7], data }),
    ];
    const rows = Array.from({ length: 10_000 }, (_, i) => `${data.slice(7 * i, 7 * i + 7)}\n`);
    expect(chunks.length).toBeGreaterThan(3);
    expect(await decodeChunks(chunks)).toBe(rows.join(""));
  });

  test("an array of strings gives the same CSV as its decoded tensor", async () => {
    const cells = [
      "word",
      "",
      "a,b",
      "=1",
      " x",
      "x ",
      "é",
      "x\u00a0",
      "a\tb",
      "7;=A(",
      "😀",
      "中a",
    ];
    const data = Array.from({ length: 30_000 }, (_, i) =>
      cells[i % cells.length].repeat(1 + (i % 4)),
    );
    data[20_000] = "a\0b";
    const tensor = { dtype: "string", shape: [10_000, 3], data };
    const expected = await decodeChunks(toCsv(decodeTensor(encodeTensor(tensor))));
    expect((await decodeChunks(toCsv(tensor))) === expected).toBe(true);
    expect(captureError(() => toCsv({ data: ["a", "\ud83d", "\ude00"] })).path).toBe("data[1]");
  });

  test("rejects resources", () => {
    expect(captureError(() => toCsv({ dtype: "resource", data: [{}] })).message).toMatch(
      "resource",
    );
  });
});

describe("scalarsToCsv", () => {
  const scalar = { kind: "scalar", tag: "loss", step: 1n, wallTime: 2, value: 3, dtype: "float32" };

  test.each([
    [[], "tag,step,wall_time,value\n"],
    [[scalar], "tag,step,wall_time,value\nloss,1,2,3\n"],
    [[{ ...scalar, run: "a,b" }], 'tag,step,wall_time,value,run\nloss,1,2,3,"a,b"\n'],
    [[{ ...scalar, tag: "-5", run: "=A1" }], "tag,step,wall_time,value,run\n-5,1,2,3,'=A1\n"],
  ])("has a run column if the scalars have a run (%#)", async (scalars, expected) => {
    expect(await decodeChunks(scalarsToCsv(scalars))).toBe(expected);
  });

  test("rejects a run that the header has no column for", async () => {
    const { error } = await captureStreamError(scalarsToCsv([scalar, { ...scalar, run: "a" }]));
    expect(error.code).toBe("INVALID_ARGUMENT");
  });

  test("reads a reused object at each step", async () => {
    const reused = { ...scalar };
    const scalars = [1n, 2n].values().map((step) => Object.assign(reused, { step }));
    expect(await decodeChunks(scalarsToCsv(scalars))).toMatch(/\nloss,1,2,3\nloss,2,2,3\n$/);
  });
});

describe("toJsonLines", () => {
  test("reads a reused buffer at each step", async () => {
    const buffer = new Uint8Array(1);
    const records = [1, 2].values().map((value) => buffer.fill(value));
    expect(await decodeChunks(toJsonLines(records, undefined))).toBe('"AQ=="\n"Ag=="\n');
  });

  test("writes ProtoJSON, with control characters escaped", async () => {
    const events = [{ step: 1 }, { fileVersion: "a\n\x1b\x9b\u202e" }].map((init) =>
      Event.create(init),
    );
    const text = await decodeChunks(toJsonLines(events, Event));
    expect(text).toMatch(/^([ -~]+\n){2}$/);
    expect(
      text
        .trimEnd()
        .split("\n")
        .map((line) => Event.fromJson(line)),
    ).toEqual(events);
  });

  test("writes features as exact JSON values", async () => {
    const example = toExample({
      id: 2n ** 63n - 1n,
      at: Float32Array.of(1, 0.1, 1e30, NaN, -Infinity),
      bytes: ["é", Uint8Array.of(0xff)],
      none: new Float32Array(0),
    });
    expect(await decodeChunks(toJsonLines([example], Example, { features: true }))).toBe(
      '{"at":[1.0,0.1,1e+30,"NaN","-Infinity"],"bytes":["é",{"b64":"/w=="}],"id":[9223372036854775807],"none":[],"$dtypes":{"none":"float32"}}\n',
    );
    const sequence = toSequenceExample({ context: { a: "b" }, featureLists: { c: [1n, []] } });
    expect(await decodeChunks(toJsonLines([sequence], SequenceExample, { features: true }))).toBe(
      '{"context":{"a":["b"]},"featureLists":{"c":[[1],[]]}}\n',
    );
  });

  test.each([false, true])(
    "drops unknown fields only on request (features: %s)",
    async (features) => {
      const records = [Example.decode(Uint8Array.of(0x10, 1))];
      expect(
        (await captureStreamError(toJsonLines(records, Example, { features }))).error.code,
      ).toBe("UNKNOWN_FIELD");
      expect(
        await decodeChunks(toJsonLines(records, Example, { features, ignoreUnknown: true })),
      ).toBe("{}\n");
    },
  );

  test("delivers each record before an error", async () => {
    function* records() {
      yield Uint8Array.of(1, 2);
      throw new TensorProtoError("TRUNCATED", "truncated");
    }
    const { error, before } = await captureStreamError(toJsonLines(records(), undefined));
    expect([before, error.code]).toEqual(['"AQI="\n', "TRUNCATED"]);
  });
});
