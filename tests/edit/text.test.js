import { ConfigProto, GraphDef, parseTextDocument, TrainEvalPipelineConfig } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { Sink } from "../support/kitchen.js";
import { Node } from "./support.js";

const open = (text, type = Node) => parseTextDocument(text, { type, mergeDuplicates: true });

function editText(text, [method, ...args], type) {
  const document = open(text, type);
  document[method](...args);
  return document.toString();
}

describe("layout", () => {
  test.for([
    ["count:  1  # why\n", ["set", "count", -2], "count:  -2  # why\n"],
    ["rate: 1.0 sizes: 0x10", ["set", "rate", 1], "rate: 1.0 sizes: 0x10"],
    ["label: 'a' 'b'\n", ["set", "label", "it's é\n"], "label: 'it\\'s é\\n'\n"],
    ["", ["set", "child.count", 1], "child {\n  count: 1\n}\n"],
    ["# only", ["set", "count", 1], "# only\ncount: 1\n"],
    ["count: 1 # one", ["set", "mode", "SLOW"], "count: 1 # one\nmode: SLOW"],
    [
      "child {\r\n\tcount: 1\r\n}\r\n",
      ["set", "child.left.count", 2],
      "child {\r\n\tcount: 1\r\n\tleft {\r\n\t\tcount: 2\r\n\t}\r\n}\r\n",
    ],
    [
      "child {\n    count: 1,\n}\nleft {}\n",
      ["set", "left.count", 2],
      "child {\n    count: 1,\n}\nleft {\n    count: 2\n}\n",
    ],
    [
      "child {\n  count: 1,\n}\n",
      ["set", "child.rate", 2],
      "child {\n  count: 1,\n  rate: 2,\n}\n",
    ],
    ["child {\n  # later\n}\n", ["set", "child.count", 2], "child {\n  # later\n  count: 2\n}\n"],
    [
      "child < count: 1, rate: 2 >",
      ["set", "child.left.count", 3],
      "child < count: 1, rate: 2, left { count: 3 } >",
    ],
    [
      "items {\n  label: 'a'\n}\ncount: 1\n",
      ["append", "items", { label: "b" }],
      "items {\n  label: 'a'\n}\nitems {\n  label: 'b'\n}\ncount: 1\n",
    ],
    [
      "items { count: 1 }\n",
      ["append", "items", { count: 2 }],
      "items { count: 1 }\nitems { count: 2 }\n",
    ],
    ["sizes: [1, 2]", ["append", "sizes", 3], "sizes: [1, 2, 3]"],
    ["sizes: []", ["set", "sizes", [1, 2]], "sizes: [1, 2]"],
    ["sizes: [\n  1  # one\n]", ["append", "sizes", 2], "sizes: [\n  1,  # one\n  2\n]"],
    [
      "sizes: 1 # a\nsizes: 2 # b\n",
      ["set", "sizes", [3, 4, 5]],
      "sizes: 3 # a\nsizes: 4 # b\nsizes: 5\n",
    ],
    ["sizes: [1, 2, 3]", ["delete", "sizes[1]"], "sizes: [1, 3]"],
    ["sizes: [1, 2, 3]", ["set", "sizes", [1]], "sizes: [1]"],
    ["# a\ncount: 1\r\n\nrate: 2", ["delete", "count"], "# a\n\nrate: 2"],
    ["count: 1\nrate: 2", ["delete", "rate"], "count: 1"],
    ["child {\n  count: 1  # why\n}", ["delete", "child.count"], "child {\n  # why\n}"],
    ["child { count: 1; rate: 2 }", ["delete", "child.count"], "child { rate: 2 }"],
    ["count:1[edit.priority]:2;rate:3", ["delete", "[edit.priority]"], "count:1 rate:3"],
    [
      "flag: true  # mode\ncount: 1",
      ["set", "left.count", 2],
      "left {\n  count: 2\n}  # mode\ncount: 1",
    ],
    ["names { key: 1 }", ["set", "names[1]", "a"], 'names { key: 1 value: "a" }'],
    [
      "",
      ["set", 'table["a.b"].count', 1],
      'table {\n  key: "a.b"\n  value {\n    count: 1\n  }\n}\n',
    ],
    ["Extra { size: 1 }", ["set", "extra.size", 2], "Extra { size: 2 }"],
    ["rate: 1", ["set", "rate", "1e-3", { raw: true }], "rate: 1e-3"],
    ["", ["set", "child", "count: 1 # why", { coerce: true }], "child {\n  count: 1  # why\n}\n"],
  ])("%j after %j", ([text, edit, expected]) => {
    expect(editText(text, edit)).toBe(expected);
  });

  test("a float is written with its shortest digits", () => {
    expect(editText("", ["set", "floats", [0.1234567]], Sink)).toBe("floats: 0.1234567\n");
  });

  test.for([
    ["UTF-8 with a byte order mark", (text) => Buffer.from(`\uFEFF${text}`)],
    ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
    ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ])("%s is kept", ([, encode]) => {
    const document = parseTextDocument(encode("# é\ngpu_options { allow_growth: false }"));
    document.set("gpu_options.allow_growth", true);
    expect(Buffer.from(document.toBytes())).toEqual(
      encode("# é\ngpu_options { allow_growth: true }"),
    );
  });

  test("toString rejects bytes that a string would lose", () => {
    expect(captureError(() => open(Buffer.from("# é", "latin1")).toString()).code).toBe(
      "INVALID_UTF8",
    );
  });
});

describe("get", () => {
  test("returns values as decoded messages have them", () => {
    const document = open(
      "large: 1 floats: [0.5, 2] data: 'a' by_name { key: 'k' value: GREEN } inner {}",
      Sink,
    );
    const message = document.toMessage();
    for (const { name, property } of Sink.fields)
      expect(document.get(name)).toEqual(message[property]);
    expect(
      [
        "floats[1]",
        "floats[2]",
        'by_name["k"]',
        'by_name["x"]',
        "inner.small",
        "inner.inner.small",
      ].map((path) => document.get(path)),
    ).toEqual([2, undefined, "GREEN", undefined, 0, undefined]);
    expect(["inner", "inner.small"].map((path) => document.has(path))).toEqual([true, false]);
  });

  test("selects an element by its name", () => {
    const document = open(
      "node { name: 'a' } node { name: 'b' op: 'Add' } node { name: 'a' }",
      GraphDef,
    );
    expect(document.get('node["b"].op')).toBe("Add");
    expect(captureError(() => document.get('node["a"]')).reason).toMatch(/several elements/);
    expect(captureError(() => document.set('node["c"].op', "")).code).toBe("MISSING_FIELD");
  });

  test("print writes a line for each value, and defaults", () => {
    const document = open("floats: [0.1, 2] text: 'a\"b' inner { large: 1 }", Sink);
    const paths = ["floats", "text", "inner", "color", "inner.inner", "floats[2]"];
    expect(paths.map((path) => document.print(path))).toEqual([
      "0.1\n2\n",
      'a"b\n',
      "large: 1\n",
      "RED\n",
      undefined,
      undefined,
    ]);
    expect(document.print("inner", { json: true })).toBe('{\n  "large": "1"\n}\n');
    expect(open("", TrainEvalPipelineConfig).print("train_config.batch_size")).toBe("32\n");
  });
});

describe("Any", () => {
  const text = "any { [type.googleapis.com/kitchen.Sink] { small: 1 } }";

  test("a path continues into the expanded content", () => {
    expect(open(text, Sink).get("any.small")).toBe(1);
    expect(open(text, Sink).get("any.type_url")).toBe("type.googleapis.com/kitchen.Sink");
    expect(editText(text, ["set", "any.small", 2], Sink)).toBe(text.replace("1", "2"));
    expect(captureError(() => editText(text, ["set", "any.type_url", "a/b"], Sink)).code).toBe(
      "WRONG_TYPE",
    );
  });

  test("a type URL in the path creates the content", () => {
    const path = "any.[type.googleapis.com/kitchen.Sink].small";
    expect(Sink.fromText(editText("", ["set", path, 1], Sink))).toEqual(Sink.fromText(text));
  });
});

describe("a failed edit changes nothing", () => {
  test.for([
    [["set", "count", "1"], "INVALID_VALUE", "count", /expected an integer/],
    [["set", "count", undefined], "INVALID_VALUE", "count", /got undefined/],
    [["set", "mode", "FASt"], "INVALID_VALUE", "mode", /did you mean FAST/],
    [["set", "child", { cuont: 1 }], "UNKNOWN_FIELD", "child.cuont", /did you mean count/],
    [
      ["set", "child", { $unknown: Uint8Array.of(0xf8, 1, 1) }],
      "UNKNOWN_FIELD",
      "child",
      /only by number/,
    ],
    [["set", "sizes", [1, 0.5]], "INVALID_VALUE", "sizes[1]", /expected an integer/],
    [["set", "child.cuont", 1], "UNKNOWN_FIELD", "child.cuont", /did you mean count/],
    [["set", "sizes[2]", 1], "MISSING_FIELD", "sizes[2]", /sizes has 1 element/],
    [["set", "items.count", 1], "WRONG_TYPE", "items", /add an index/],
    [["set", "count.count", 1], "WRONG_TYPE", "count", /has type sint32/],
    [["set", "count..", 1], "INVALID_ARGUMENT", "count..", /invalid path/],
    [["set", "label", "\ud800"], "INVALID_UTF8", "label", /surrogate/],
    [
      ["set", "count", "1 rate: 2", { coerce: true }],
      "INVALID_VALUE",
      "count",
      /expected one value/,
    ],
    [
      ["set", "child", "} left {", { coerce: true }],
      "INVALID_VALUE",
      "child",
      /expected one value/,
    ],
    [["append", "sizes", "[1, 2]", { raw: true }], "INVALID_VALUE", "sizes", /single value/],
    [["append", "count", 1], "WRONG_TYPE", "count", /repeated field/],
    [["delete", "strict.id"], "MISSING_FIELD", "strict.id", /required/],
    [["set", "child.strict.size", 1], "MISSING_FIELD", "child.strict.id", /required/],
  ])("%j", ([[method, ...args], code, path, reason]) => {
    const text = "sizes: 1 strict { id: 1 }";
    const document = open(text);
    expect(captureError(() => document[method](...args))).toMatchObject({
      code,
      path,
      reason: expect.stringMatching(reason),
    });
    expect(document.toString()).toBe(text);
  });

  test.for([Node, null])("nesting beyond maxDepth: %#", (type) => {
    const document = parseTextDocument("", { type, maxDepth: 2 });
    for (const [path, value] of [
      ["child.child.child.count", 1],
      ["child.child", { child: {} }],
    ]) {
      expect(captureError(() => document.set(path, value)).code).toBe("LIMIT_EXCEEDED");
    }
    document.set("child.child", { count: 1 });
  });
});

describe("duplicate fields", () => {
  const text = "train_config { batch_size: 1 num_steps: 5 }\ntrain_config { batch_size: 2 }\n";

  test("each type is read as its consumer reads it, unless mergeDuplicates is set", () => {
    expect(TrainEvalPipelineConfig.fromText(text).trainConfig).toMatchObject({
      batchSize: 2,
      numSteps: 5,
    });
    expect(parseTextDocument(text).type).toBe(TrainEvalPipelineConfig);
    expect(captureError(() => parseTextDocument(text, { mergeDuplicates: false })).line).toBe(2);
    const config = "gpu_options {} gpu_options { allow_growth: true }";
    expect(captureError(() => ConfigProto.fromText(config)).reason).toMatch(/already set/);
    expect(ConfigProto.fromText(config, { mergeDuplicates: true }).gpuOptions.allowGrowth).toBe(
      true,
    );
  });

  test("set changes the occurrence that has effect, and delete removes all", () => {
    const edit = (...args) => editText(text, args, TrainEvalPipelineConfig);
    expect(edit("set", "train_config.batch_size", 8)).toBe(text.replace("2", "8"));
    expect(edit("set", "train_config.num_steps", 8)).toBe(text.replace("5", "8"));
    expect(edit("delete", "train_config.batch_size")).toBe(
      "train_config { num_steps: 5 }\ntrain_config { }\n",
    );
  });
});

describe("without a schema", () => {
  const text = "name: 'net'\nlayer { name: 'a' phase: TRAIN }\nlayer { name: 'b' top: [1] }\n";

  test("text that matches no type is read by syntax", () => {
    const document = parseTextDocument(text);
    expect(document.type).toBeUndefined();
    expect(document.get("layer")).toEqual([
      { name: "a", phase: "TRAIN" },
      { name: "b", top: [1] },
    ]);
    expect(
      open(
        "a: 0x10 a: -inf a: 9007199254740993 a: 1f a: true a: '\\xff' __proto__: []",
        null,
      ).toMessage(),
    ).toEqual({
      a: [16, -Infinity, 9007199254740993n, 1, true, Uint8Array.of(255)],
      ["__proto__"]: [],
    });
  });

  test.for([
    [["set", 'layer["a"].phase', "TEST"], "TRAIN", "TEST"],
    [["set", "name", "TEST"], "'net'", "'TEST'"],
    [["set", "name", "12", { coerce: true }], "'net'", "'12'"],
    [["set", "layer[0].rate", "1e-3", { coerce: true }], "TRAIN", "TRAIN rate: 1e-3"],
    [["set", "layer[0].path", "/a b", { coerce: true }], "TRAIN", "TRAIN path: '/a b'"],
    [["set", "layer[0].inner", { size: [1, 2] }], "TRAIN", "TRAIN inner { size: 1 size: 2 }"],
    [["append", "layer[1].top", 2], "[1]", "[1, 2]"],
    [["set", "layer[0]", 5], " { name: 'a' phase: TRAIN }", ": 5"],
    [["delete", "layer[0]"], "layer { name: 'a' phase: TRAIN }\n", ""],
  ])("%j", ([edit, before, after]) => {
    expect(editText(text, edit, null)).toBe(text.replace(before, after));
  });

  test("an ambiguous path or an invalid name is an error", () => {
    for (const path of ["layer", "layer.name"]) {
      expect(captureError(() => open(text, null).set(path, 1)).reason).toMatch(/add an index/);
    }
    expect(captureError(() => open(text, null).set("a", { "b: 1 c": 2 })).code).toBe(
      "INVALID_VALUE",
    );
  });

  test("with ignoreUnknown, unknown fields are kept and can be edited", () => {
    const config = "newer { size: 1 }\nlog_device_placement: true\n";
    expect(captureError(() => open(config, ConfigProto)).code).toBe("UNKNOWN_FIELD");
    const document = parseTextDocument(config, { type: ConfigProto, ignoreUnknown: true });
    document.set("newer.size", 2);
    document.delete("log_device_placement");
    expect(document.toString()).toBe("newer { size: 2 }\n");
  });
});

test("locate and listStrings give spans of toString", () => {
  const text =
    "\uFEFF# 😀\nchild { tags: ['é', 'b' 'c'] }\nchild { tags: \"d\" }\nnames { value: 'e' }";
  const document = open(text);
  expect(document.locate("child.tags[1]")).toEqual({
    name: { line: 2, column: 9, offset: 14, length: 4, text: "tags" },
    value: { line: 2, column: 21, offset: 26, length: 7, text: "'b' 'c'" },
  });
  expect(document.locate("count")).toBeUndefined();
  const strings = document.listStrings();
  expect(strings.map(({ path }) => path)).toEqual([
    "child.tags[0]",
    "child.tags[1]",
    "child.tags[2]",
    "names[0]",
  ]);
  for (const { path, span } of strings) expect(document.locate(path).value).toEqual(span);
});
