import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { open, showUnknown } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory, dataDirectory, fromHex, readJsonLines } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { concatBytes, encodeDelimited, encodeFloat, encodeInteger } from "../support/wire.js";
import { openText, captureOpenError, encodeUtf8, encodeSample } from "./samples.js";

describe("text with an error gets the parser's error", () => {
  const graph = new TextDecoder().decode(encodeSample("GraphDef", 200, "text"));

  test.each([
    ["allow_soft_placment: true", 1, /did you mean allow_soft_placement/],
    ["gpu_options {\n  alow_growth: true\n}", 2, /did you mean allow_growth/],
    ["gpu_options {\n  zebra: 1\n}", 2, /GPUOptions has no field "zebra"/],
    ["gpu_options { allow_growth = true }", 1, /colon/],
    ["// mine\ngpu_options { allow_growth: true }", 1, /comments start with #/],
    ["gpuOptions { allowGrowth: true }", 1, /spells it gpu_options/],
    ["node {\n  name: “x”\n  op: “Const”\n}", 2, /curly/],
    ["dtype: DT_FLAOT\nfloat_val: 1", 1, /DT_FLOAT/],
    ['{"gpuOptions": {\n"alowGrowth": true}}', 2, /allowGrowth/],
    ['{"gpuOptions": {"allowGrowth": true}\n"allowSoftPlacement": true}', 2, /comma|,/],
    [graph.replace("node", "nod"), 1, /did you mean node/],
    [graph.replace("\n}\nnode", "\n\nnode"), 20, /not closed/],
    [`${graph}verions {}`, graph.split("\n").length, /did you mean versions/],
  ])("%#", async (text, line, pattern) => {
    const error = await captureOpenError(text);
    expect(error.message).toMatch(pattern);
    expect(error.line).toBe(text.includes("\n\nnode") ? text.split("\n").indexOf("") + 2 : line);
  });

  test("and opens with ignoreUnknown if the error is an unknown name", async () => {
    const file = await openText(`future_field: 1\n${graph}`, { ignoreUnknown: true });
    expect(file).toMatchObject({ type: "tensorflow.GraphDef", isCertain: false });
  });

  test("a field of a nested type gets its path", async () => {
    const error = await captureOpenError("allow_growth: true", { type: "ConfigProto" });
    expect(error.line).toBe(1);
    expect(error.message).toContain("belongs inside gpu_options");
  });
});

test("a code fence around JSON is named", async () => {
  expect((await captureOpenError('```json\n{"gpuOptions": {}}\n```')).message).toContain(
    "code fence",
  );
});

test("corrupt binary gets the decoder's error, with the type", async () => {
  const bytes = encodeSample("GraphDef", 100);
  bytes[Buffer.from(bytes).indexOf("layer_50")] = 0xff;
  expect((await captureOpenError(bytes)).message).toMatch(/node\[50\]\.name.*UTF-8.*GraphDef/);
  const padded = concatBytes(encodeSample("ConfigProto", 1), new Uint8Array(64));
  expect((await captureOpenError(padded)).message).toContain("padded");
});

describe("other formats are named", () => {
  const onnxNode = encodeDelimited(
    1,
    encodeDelimited(1, "x"),
    encodeDelimited(2, "y"),
    encodeDelimited(4, "Relu"),
  );

  test.each([
    ["Git LFS", encodeUtf8("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n")],
    ["HTML", encodeUtf8("\n\n<!DOCTYPE html>\n<html><body>Sign in</body></html>")],
    [
      "ONNX model",
      concatBytes(encodeInteger(1, 8), encodeDelimited(2, "pytorch"), encodeDelimited(7, onnxNode)),
    ],
    ["TFLite", concatBytes(fromHex("1c000000"), "TFL3", fromHex("14002000"))],
    ["HDF5", concatBytes([0x89], "HDF\r\n\x1a\n", [0, 0, 0, 0])],
    ["Keras", concatBytes("PK\x03\x04", new Uint8Array(26), 'metadata.json{"keras_version": "3"}')],
    ["PyTorch", concatBytes("PK\x03\x04", new Uint8Array(26), "model/data.pkl")],
    ["PNG", concatBytes([0x89], "PNG\r\n\x1a\n", [0, 0, 0, 13])],
    ["JPEG", fromHex("ffd8ffe000104a464946")],
    [
      "ArrayRecord",
      concatBytes(fromHex("83af70d10d884a3f"), new Uint8Array(8), [0x40], new Uint8Array(47)),
    ],
    ["UTF-16", Buffer.from("allow_soft_placement: true", "utf16le")],
    ["REST", encodeUtf8('{"predictions": [[0.5, 0.25]]}')],
    ["Caffe", encodeUtf8('layer { bottom: "data" }')],
  ])("%s", async (name, bytes) => {
    for (const options of [{}, { type: "GraphDef" }]) {
      const error = await captureOpenError(bytes, options);
      expect(error.message).toContain(name);
      expect(error.code).toBe("UNSUPPORTED_FILE");
    }
  });

  test("from the head of a file that exceeds the size limit", async () => {
    const model = concatBytes(
      encodeInteger(1, 8),
      encodeDelimited(7, onnxNode, encodeDelimited(5, new Uint8Array(99_999))),
    );
    expect((await captureOpenError(model, { maxMessageBytes: 10_000 })).message).toContain("ONNX");
  });

  test("but not where a message holds their signature by coincidence", async () => {
    const graph = encodeDelimited(
      1,
      encodeDelimited(1, "TFL3"),
      encodeDelimited(2, "NoOp"),
      encodeDelimited(3, "^x"),
    );
    expect((await open(graph)).type).toBe("tensorflow.GraphDef");
  });

  test("and raw numbers are never a certain message", async () => {
    for (let seed = 1; seed <= 300; seed++) {
      const numbers = Float32Array.from({ length: seed }, (_, i) => Math.sin(seed * (i + 1)));
      const file = await open(numbers).catch((error) => ({ isCertain: !error.code }));
      expect(file.isCertain).toBe(false);
    }
  });
});

describe("a message of an unknown schema", () => {
  const binary = concatBytes(
    encodeDelimited(70, encodeDelimited(1, "é\x1b"), encodeFloat(2, 1)),
    encodeInteger(71, 5),
  );
  const text = "zoo { animal: ['c\\x61t', \"dog\"], legs: -4; kind: PET }";

  test("is rejected with a hint", async () => {
    for (const input of [binary, text]) {
      expect((await captureOpenError(input)).message).toMatch(
        /unknown schema.*loadSchema.*showUnknown/,
      );
    }
  });

  test("is shown by field numbers, from bytes or pasted", () => {
    const expectedText = '70 {\n  1: "\\303\\251\\033"\n  2: 0x3f800000\n}\n71: 5\n';
    expect(showUnknown(binary)).toMatchObject({ encoding: "binary", text: expectedText });
    expect(showUnknown(Buffer.from(binary).toString("hex"))).toMatchObject({
      literal: "hex",
      text: expectedText,
    });
  });

  test("is shown as a tree", () => {
    const fields = [
      ["animal", '"cat"'],
      ["animal", '"dog"'],
      ["legs", "-4"],
      ["kind", "PET"],
    ];
    expect(showUnknown(text).fields).toEqual([
      { name: "zoo", fields: fields.map(([name, value]) => ({ name, value })) },
    ]);
  });

  test("is not shown if it is invalid", () => {
    expect(captureError(() => showUnknown("zoo {\n  legs 4 }")).line).toBe(2);
    expect(captureError(() => showUnknown(binary.subarray(0, 9))).code).toBe("TRUNCATED");
    expect(captureError(() => showUnknown("a {".repeat(5000))).code).toBe("LIMIT_EXCEEDED");
  });
});

describe.each([
  ["TensorFlow wrote", join(dataDirectory, "written")],
  ["are public", corpusDirectory],
])("files that %s, by content alone", (_, directory) => {
  test.skipIf(!directory)("have their type, or are rejected", async () => {
    const rows = new Map(
      readJsonLines(join(directory, "expected.jsonl")).map((row) => [row.path, row]),
    );
    for (const path of readdirSync(directory, { recursive: true })) {
      if (!statSync(join(directory, path)).isFile() || path.endsWith(".index")) continue;
      // ecosystem.test.js has the types of these.
      if (path.startsWith("user-schema")) continue;
      // tests/weights/tfjs.test.js has the TensorFlow.js models.
      if (path.endsWith(".model.json")) continue;
      const { type = "UNSUPPORTED_FILE", encoding } = rows.get(path) ?? {};
      const file = await open(readFileSync(join(directory, path)), { name: "file.bin" }).catch(
        (error) => ({ type: error.code }),
      );
      expect.soft([path, file.type, file.encoding]).toEqual([path, type, encoding]);
    }
  });
});

test.each([
  ["zebra { stripes: 40 }", "showUnknown"],
  ['layer { bottom: "data" }', "showUnknown"],
  [concatBytes(encodeDelimited(900, "zebra"), encodeInteger(901, 40)), "showUnknown"],

  ["<html></html>", undefined],
])("an error names the function that reads the file: %#", async (input, readWith) => {
  expect((await captureOpenError(input)).readWith).toBe(readWith);
});

test("a stream of another format is rejected from its head", async () => {
  async function* readModel() {
    yield Buffer.from("GGUF".padEnd(8192, "\0"));
    throw new Error("read too far");
  }
  await expect(open(readModel())).rejects.toThrow(/GGUF model/);
});

test.each([
  ["zebra { stripes: 40 }", {}, "showUnknown"],
  ['{"zebra": 1}', {}, "loadSchema"],
  [
    concatBytes(encodeFloat(1, 1), encodeFloat(2, 1), encodeFloat(900, 1)),
    { type: "GraphDef" },
    "loadSchema",
  ],
  [encodeSample("GraphDef", 4), { type: "ConfigProto" }, "omitType"],
  [fromHex("ffd8ffe000104a464946"), {}, "encodeTensor"],
  ['{"predictions": [[0.5]]}', {}, undefined],
  ['{"modelTopology": {"node": []}}', { type: "GraphDef" }, undefined],
])(
  "advice about the JavaScript API is a hint, and not part of the reason: %#",
  async (input, options, hint) => {
    const error = await captureOpenError(input, options);
    expect(error.hint).toBe(hint);
    expect(error.reason).not.toMatch(
      /loadSchema|showUnknown|encodeTensor|from[A-Z]|JSON\.parse|--/,
    );
  },
);

describe("a syntax error in text", () => {
  test("has its location and advice in a pipeline config", async () => {
    const bytes = readFileSync(join(dataDirectory, "faults/curly-quote.config"));
    for (const error of [await captureOpenError(bytes), captureError(() => showUnknown(bytes))]) {
      expect(error).toMatchObject({ code: "INVALID_TEXT", line: 6, column: 25 });
      expect(error.message).toMatch(/curly quote.*\n.*fine_tune_checkpoint/);
      expect(error.readWith).toBeUndefined();
    }
  });

  // ▸ marks the expected location.
  test.each([
    ["zoo { keeper: ▸“Al” }", "INVALID_TEXT", "curly quote"],
    ["keeper: ▸“Al”", "INVALID_TEXT", "curly quote"],
    ["zoo {\n  legs ▸= 4\n  tails = 1\n  eyes = 2\n}", "INVALID_TEXT", "write a colon"],
    ["zoo {\n  legs ▸4\n}", "INVALID_TEXT", "a colon"],
    ["zoo {\n  pen {\n  legs: 4\n}▸\n", "INVALID_TEXT", "zoo, opened on line 1, is not closed"],
    ["zoo\n{\n  keeper: ▸“Al”\n}", "INVALID_TEXT", "curly quote"],
    ["zoo { legs: 4 }\n▸}", "INVALID_TEXT", "but found }"],
    ['zoo {\n  keeper: ▸"Al\n}', "INVALID_TEXT", "not closed on its line"],
    ['zoo {\n  pen: "C:▸\\pens"\n}', "INVALID_TEXT", "Windows path"],
    ["zoo {\n  ratio: 0▸,5\n}", "INVALID_TEXT", "decimal point"],
    ["▸// pens\nzoo {\n  legs: 4\n}", "INVALID_TEXT", "comments start with #"],
    ["zoo {\n  legs:▸\u00a04\n}", "INVALID_TEXT", "no-break space"],
    ["zoo { legs: 4 } # old:▸\rtails: 1\n", "INVALID_TEXT", "lone CR"],
    [`${"item { id: 1 }\n".repeat(30_000)}item { id: ▸–2 }`, "INVALID_TEXT", "dash"],
    ['{"zebra": 1▸,}', "INVALID_JSON", "trailing comma"],
    ['{\n"zebra": ▸True}', "INVALID_JSON", "true"],
    ['{"zebra": {"legs": 4}▸', "INVALID_JSON", "not closed"],
    ["{▸'zebra': 1}", "INVALID_JSON", "double quotes"],
  ])("is located: %#", async (marked, code, advice) => {
    const lines = marked.slice(0, marked.indexOf("▸")).split("\n");
    const bytes = encodeUtf8(marked.replace("▸", ""));
    for (const error of [await captureOpenError(bytes), captureError(() => showUnknown(bytes))]) {
      expect(error.reason).toContain(advice);
      expect(error).toMatchObject({ code, line: lines.length, column: lines.at(-1).length + 1 });
    }
  });

  test.each([
    "Hello, world. This is a note.",
    "Note: the model was trained for three days.\nIt works well.",
    "data:\n  batch_size: 32\n  workers: 4\n  normalize: true\n",
    "id,label\n1,cat\n2,dog\n",
    "# Title\n\nAuthor: Al\n\nSome text follows.\nAnd some more.\n",
    "import os\n\ndef main():\n    print({1: 2})\n",
  ])("is not reported for %j", async (text) => {
    const error = await captureOpenError(text);
    expect(error.code).toBe("UNSUPPORTED_FILE");
    expect(error.reason).toContain("plain text");
  });
});
