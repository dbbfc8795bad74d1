import {
  ConfigProto,
  formatBytes,
  guessByteLanguage,
  loadSchema,
  messageType,
  open,
  writeRecords,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory, fromBase64, fromHex, readJsonLines } from "../support/data.js";
import { compileSources } from "../support/protoc.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";
import {
  builders,
  encodings,
  openText,
  captureOpenError,
  encodeUtf8,
  encodeSample,
} from "./samples.js";

const names = Object.keys(builders);

describe.each(names)("%s", (name) => {
  const type = `tensorflow.${name}`;

  test.each(encodings)("is detected in %s, small or large", async (encoding) => {
    for (const size of [1, 2, 30, 300]) {
      const bytes = encodeSample(name, size, encoding);
      const file = await open(bytes);
      expect([size, file.type, file.encoding]).toEqual([size, type, encoding]);
      expect(file.bytes).toEqual(encodeSample(name, size));
      expect(await open(bytes, { type })).toMatchObject({ encoding, isCertain: true });
    }
  });

  test("opens with a field from a newer release, but not as certain", async () => {
    for (const size of [1, 100]) {
      const bytes = concatBytes(encodeSample(name, size), encodeInteger(90, 7));
      expect(await open(bytes)).toMatchObject({ type, isCertain: false });
      expect((await open(bytes, { type })).message.$unknown).toEqual(encodeInteger(90, 7));
    }
  });

  test("is named when it is truncated", async () => {
    const bytes = encodeSample(name, 100);
    const error = await captureOpenError(bytes.subarray(0, Math.floor(bytes.length * 0.7) | 1));
    expect(error.code).toBe("TRUNCATED");
    expect(error.message).toContain(name === "SequenceExample" ? "Example" : type);
  });

  test.each(encodings)("is not read in %s as another type", async (encoding) => {
    for (const other of names) {
      const isSubset = name === "Example" && other === "SequenceExample" && encoding === "binary";
      if (other === name || isSubset) continue;
      const error = await captureOpenError(encodeSample(name, 4, encoding), {
        type: `tensorflow.${other}`,
      });
      expect([other, error.code]).toEqual([other, "WRONG_TYPE"]);
      expect(error.message).toContain(`looks like a ${type}`);
    }
  });
});

test("random messages have their type first, or among the alternatives", async () => {
  const undetected = [];
  for (const row of readJsonLines(`${dataDirectory}messages.jsonl`)) {
    const forms = {
      binary: fromBase64(row.binary),
      text: encodeUtf8(row.text),
      json: encodeUtf8(row.json),
    };
    if (forms.binary.length === 0) continue;
    for (const [encoding, bytes] of Object.entries(forms)) {
      const file = await open(bytes).catch((error) => ({ type: error.message, alternatives: [] }));
      const isFound =
        file.encoding === encoding && [file.type, ...file.alternatives].includes(row.type);
      if (!isFound) undetected.push([row.type, encoding, file.type]);
      const requested = await open(bytes, { type: row.type });
      expect(
        messageType(row.type).equals(requested.message, messageType(row.type).decode(forms.binary)),
      ).toBe(true);
    }
  }
  expect(undetected).toEqual([]);
});

describe("ties", () => {
  const bytes = fromHex("32 02 20 01");

  test("give the most probable type first, and are not certain", async () => {
    const file = await open(bytes);
    expect(file).toMatchObject({ type: "tensorflow.ConfigProto", isCertain: false });
    expect(file.alternatives).toContain("tensorflow.RunOptions");
  });

  test("can each be opened", async () => {
    for (const type of (await open(bytes)).alternatives) {
      expect((await open(bytes, { type })).type).toBe(type);
    }
  });

  test("are broken by the name, which decides nothing else", async () => {
    const name = "node_exec_stats.pb";
    expect((await open(bytes, { name })).type).toBe("tensorflow.NodeExecStats");
    expect((await open(encodeSample("GraphDef", 3), { name })).type).toBe("tensorflow.GraphDef");
  });
});

test("a graph whose every node has a newer field is still a graph", async () => {
  const node = encodeDelimited(
    1,
    encodeDelimited(1, "add"),
    encodeDelimited(2, "AddV2"),
    encodeDelimited(3, "x"),
    encodeInteger(40, 1),
  );
  const file = await open(concatBytes(...Array(500).fill(node)));
  expect(file).toMatchObject({ type: "tensorflow.GraphDef", isCertain: false });
});

test.each([{}, { ignoreUnknown: true }, { type: "GraphDef" }])(
  "a newer field deep in the last node of a valid graph is detected, with %j",
  async (options) => {
    const last = encodeDelimited(
      1,
      encodeDelimited(1, "add"),
      encodeDelimited(6, encodeInteger(40, 1)),
    );
    const { isCertain, message } = await open(
      concatBytes(encodeSample("GraphDef", 300), last),
      options,
    );
    expect(isCertain).toBe(false);
    const kept = options.ignoreUnknown ? undefined : encodeInteger(40, 1);
    expect(message.node[300].experimentalDebugInfo.$unknown).toEqual(kept);
  },
);

test("an unknown field of a map entry makes the type uncertain", async () => {
  const last = encodeDelimited(1, encodeDelimited(5, encodeDelimited(1, "T"), encodeInteger(3, 1)));
  expect((await open(concatBytes(encodeSample("GraphDef", 300), last))).isCertain).toBe(false);
});

test("a requested type is used if the only mismatch is an unknown field", async () => {
  const file = await open(encodeDelimited(6, encodeInteger(4, 1), encodeInteger(99, 7)), {
    type: "ConfigProto",
  });
  expect(file.message.gpuOptions.allowGrowth).toBe(true);
});

test("binary that is all printable is not detected as text", async () => {
  const bytes = encodeDelimited(1, "/tmp/training/run-1/model.ckpt-1000");
  const type = "tensorflow.CheckpointState";
  expect((await open(bytes, { type })).message.modelCheckpointPath).toContain("ckpt-1000");
  expect((await open(bytes, { name: "checkpoint" })).type).toBe(type);
});

test("input without fields is a message only if a type is requested", async () => {
  for (const [text, encoding] of [
    ["", "binary"],
    ["# nothing\n", "text"],
    ["{}", "json"],
  ]) {
    const file = await openText(text, { type: "ConfigProto" });
    expect([file.encoding, file.message]).toEqual([encoding, ConfigProto.create()]);
    expect((await captureOpenError(text)).message).toContain("empty");
  }
});

describe("byte literals", () => {
  const languages = ["hex", "base64", "c", "go", "rust", "java", "csharp", "javascript", "python"];

  test.each(languages)("open from %s", async (language) => {
    const text = formatBytes(encodeSample("ConfigProto", 1), language);
    for (const options of [{}, { type: "ConfigProto" }]) {
      const file = await openText(text, options);
      expect(file).toMatchObject({
        type: "tensorflow.ConfigProto",
        literal: guessByteLanguage(text),
      });
      expect(file.literal).toBeDefined();
      expect(file.bytes).toEqual(encodeSample("ConfigProto", 1));
    }
  });

  test("get their own errors", async () => {
    expect((await captureOpenError("[]byte{0x32, 0x2G}")).code).toBe("INVALID_LITERAL");
    const truncated = formatBytes(encodeSample("GraphDef", 4).subarray(0, 140), "base64");
    expect((await captureOpenError(truncated)).message).toMatch(
      /base64.*truncated tensorflow.GraphDef/,
    );
  });
});

describe("a user's schema", () => {
  const schema = loadSchema(
    compileSources({
      "labels.proto": `syntax = "proto2"; package zoo;
        message Item { optional string name = 1; optional int32 id = 2; }
        message Labels { repeated Item item = 1; }`,
    }),
  );
  const Labels = schema.messageType("Labels");
  const labels = {
    item: [
      { name: "cat", id: 1 },
      { name: "dog", id: 2 },
    ],
  };

  test("has its types detected, in addition to the built-in ones", async () => {
    for (const bytes of [
      Labels.encode(labels),
      encodeUtf8(Labels.toText(labels)),
      encodeUtf8(Labels.toJson(labels)),
    ]) {
      expect(await open(bytes, { schema })).toMatchObject({ type: "zoo.Labels", message: labels });
    }
    expect((await open(encodeSample("GraphDef", 2), { schema })).type).toBe("tensorflow.GraphDef");
  });

  test("gets a typo's error", async () => {
    const error = await captureOpenError('item { id: 1 nmae: "cat" }', { schema });
    expect(error.message).toContain("did you mean name?");
  });
});

describe("records", () => {
  const openRecords = (records, options) => open(writeRecords(records), options);

  test.each(["Example", "SequenceExample", "Event", "serving.PredictionLog", "TensorProto"])(
    "of %s are detected",
    async (name) => {
      const file = await openRecords([encodeSample(name, 1), encodeSample(name, 40)]);
      expect(file).toMatchObject({ type: `tensorflow.${name}`, isCertain: true });
    },
  );

  test("of plain text have no type", async () => {
    expect((await openRecords(["hi", "record 1", "a,b,c"].map(encodeUtf8))).type).toBeUndefined();
  });

  test("are not read as another type", async () => {
    const opening = openRecords([encodeSample("Event", 2)], { type: "Example" });
    await expect(opening).rejects.toMatchObject({ code: "WRONG_TYPE" });
  });
});
