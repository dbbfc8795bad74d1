import { ConfigProto, RewriterConfig, TensorProtoError } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { Sink } from "../support/kitchen.js";
import { corruptBytes } from "../support/random.js";

/** `marked` has ▸ at the expected location. */
function expectLocatedError(type, marked, advice) {
  const before = marked.slice(0, marked.indexOf("▸")).split("\n");
  const error = captureError(() => type.fromJson(marked.replace("▸", "")));
  expect(error.reason).toContain(advice);
  expect([error.line, error.column]).toEqual([before.length, before.at(-1).length + 1]);
  expect(error.excerpt.split("\n")[1]).toBe(`${" ".repeat(error.column - 1)}^`);
}

test.each([
  ['{\n▸"logDevicePlacment": true}', "did you mean logDevicePlacement?"],
  ['{▸"AllowSoftPlacement": true}', "JSON spells it allowSoftPlacement"],
  ['{▸"allowGrowth": true}', "it belongs inside gpuOptions"],
  ['{▸"allow_growth": true}', "it belongs inside gpuOptions"],
  ['{▸"": true}', 'has no field ""'],
  ['{"gpuOptions": {\n▸"allowSoftPlacement": true}', "gpuOptions, opened on line 1, is not closed"],
  [
    '{\n"gpuOptions": {\n"allowGrowth": true▸\n',
    "gpuOptions, opened on line 2, is not closed; add }",
  ],
  ['{"gpuOptions": {}▸', "ConfigProto, opened on line 1, is not closed; add }"],
  ['{"deviceFilters": ["a"\n▸}', "deviceFilters, opened on line 1, is not closed; add ]"],
  ['{"deviceFilters": ["a",▸', "deviceFilters, opened on line 1, is not closed; add ]"],
  ['{"gpuOptions": {"allocatorType": ▸“BFC”}}', "curly quote"],
  ["{▸“gpuOptions”: {}}", "curly quote"],
  ['{"gpuOptions": {"allocatorType": ▸"BFC”}}', "end it with a straight quote"],
  ['{\n▸\u00a0 "gpuOptions": {}}', "no-break space"],
  ['{"deviceFilters": ["C:▸\\models"]}', "in a Windows path, double each backslash"],
  ['{"deviceFilters": ["C:▸\\users"]}', "in a Windows path, double each backslash"],
  ['{"deviceFilters": ["a▸\tb"]}', "\\t for a tab"],
  ['{"placementPeriod": 1▸,\n}', "no trailing comma"],
  ['{"deviceFilters": ["a"▸, ]}', "no trailing comma"],
  ['{"placementPeriod": 1\n▸"gpuOptions": {}}', "expected a comma or }"],
  ['{\n▸// threads\n"placementPeriod": 1}', "JSON has no comments"],
  ['{"placementPeriod": 1 ▸/* s */}', "JSON has no comments"],
  ["▸# threads\n{}", "JSON has no comments"],
  ["{▸'placementPeriod': 1}", "double quotes"],
  ["{▸placementPeriod: 1}", "a name in double quotes"],
  ['{"placementPeriod" ▸= 1}', "write a colon"],
  ['{"allowSoftPlacement": ▸True}', "JSON spells it true"],
  ['{"gpuOptions": ▸None}', "JSON spells it null"],
  ['{"allowSoftPlacement": ▸"true"}', "without quotes"],
  ['{"gpuOptions": {"perProcessGpuMemoryFraction": ▸NaN}}', 'quotes around "NaN"'],
  ['{"gpuOptions": {"perProcessGpuMemoryFraction": ▸.5}}', "0.5"],
  ['{"gpuOptions": {"perProcessGpuMemoryFraction": 0▸,5}}', "write a decimal point"],
  ['{"gpuOptions": {"visibleDeviceList": ▸0}}', "a string in double quotes for visibleDeviceList"],
  ['{"deviceFilters": ▸"a"}', "[ to open the list deviceFilters"],
  ['{"placementPeriod": ▸[1]}', "not a list"],
  ['{"placementPeriod": 1,\n▸"placement_period": 2}', "already set on line 1"],
  ['{"deviceFilters": [],\n▸"deviceFilters": []}', "already set on line 1"],
  ['{"deviceCount": {"a": 1, "b": 1,\n▸"a": 2}}', "already set on line 1"],
  ["▸gpu_options { allow_growth: true }", "may be text format"],
  ["▸# threads\nplacement_period: 1", "may be text format"],
  ["{}\n▸{}", "the end of the input"],
  ["▸[{}]", "{ to open ConfigProto"],
  ["▸", "the text is empty"],
  ["▸```json\n{}\n```", "Markdown code fence"],
])("%j: %s", (marked, advice) => {
  expectLocatedError(ConfigProto, marked, advice);
});

test("an enum's values are listed", () => {
  expectLocatedError(
    RewriterConfig,
    '{"remapping": ▸"off"}',
    "did you mean OFF? Its values are DEFAULT",
  );
});

test("two members of a oneof", () => {
  expectLocatedError(
    Sink,
    '{"first": 1, ▸"second": ""}',
    "first is already set on line 1, and is in the same oneof",
  );
});

test("an Any without its type, or with a well-known type's fields", () => {
  expectLocatedError(Sink, '{"any": ▸{"small": 1}}', 'write {"@type"');
  const duration = '{"any": {"@type": "x/google.protobuf.Duration", ▸"seconds": 1}}';
  expectLocatedError(Sink, duration, 'under "value"');
});

test("a repeated key in a large map, in any spelling", () => {
  const entries = Array.from({ length: 50 }, (_, i) => `"${99 - i}": true,\n`).join("");
  expectLocatedError(Sink, `{"byNumber": {${entries}▸"9.8e1": true}}`, "already set on line 2");
});

test("the error has a code and the field's path", () => {
  const json = '{"inner": {"byName": {"k": "BLUE"}}}';
  expect(captureError(() => Sink.fromJson(json))).toMatchObject({
    code: "UNKNOWN_FIELD",
    path: 'inner.by_name["k"]',
  });
  expect(captureError(() => Sink.fromJson("{")).code).toBe("INVALID_JSON");
});

describe("encodings and line endings", () => {
  const json = '{\r\n\t"allowSoftPlacement" : true\r\n}\r\n';

  test.each([json, `\ufeff${json}`, Buffer.from(`\ufeff${json}`)])("%j", (saved) => {
    expect(ConfigProto.fromJson(saved).allowSoftPlacement).toBe(true);
  });

  test("UTF-16 without a byte order mark is rejected", () => {
    for (const bytes of [Buffer.from(json, "utf16le"), Buffer.from(json, "utf16le").swap16()]) {
      expect(captureError(() => ConfigProto.fromJson(bytes)).reason).toContain("UTF-16");
    }
  });

  test("Windows-1252 is rejected", () => {
    const bytes = Buffer.from('{"text": "é"}', "latin1");
    expect(captureError(() => Sink.fromJson(bytes)).reason).toContain("save the file as UTF-8");
  });
});

test("ignoreUnknown skips what the schema lacks, and reports each field", () => {
  const ignored = [];
  const json = `{"newer": {"a": [1, {}, null, "]"]}, "small": 1,
"colors": ["BLUE", "GREEN"],
"inner": {"byName": {"a": "BLUE", "b": "GREEN"}}}`;
  const message = Sink.fromJson(json, { ignoreUnknown: true, onIgnored: (f) => ignored.push(f) });
  expect(Sink.toJson(message)).toBe(
    '{"small":1,"colors":["GREEN"],"inner":{"byName":{"b":"GREEN"}}}',
  );
  expect(ignored).toEqual([
    { path: "newer", line: 1, column: 2 },
    { path: "colors", line: 2, column: 12 },
    { path: 'inner.by_name["a"]', line: 3, column: 27 },
  ]);
  expect(captureError(() => Sink.fromJson('{"newer": [1,]}', { ignoreUnknown: true })).line).toBe(
    1,
  );
});

test.each([
  ["messages", '{"inner":'],
  ["a Value", "["],
  ["what is skipped", '{"newer":'],
])("%s nested without end", (name, opening) => {
  const json = (name === "a Value" ? '{"value":' : "") + opening.repeat(200_000);
  for (const maxDepth of [100, 500]) {
    const error = captureError(() => Sink.fromJson(json, { ignoreUnknown: true, maxDepth }));
    expect(error.code).toBe("LIMIT_EXCEEDED");
  }
});

describe("corrupt input", () => {
  const json =
    Buffer.from(`{"small":-1e2,"text":"\\ud83d\\ude00é\\n","data":"AQID","floats":[1.5,"NaN"],
"byNumber":{"1":true},"any":{"value":"2020-01-01T00:00:00.5+01:00","@type":"x/google.protobuf.Timestamp"},
"value":{"a":[null,false]},"mask":"aB,c","duration":"-1.5s","inner":{"color":"GREEN"}}`);

  test("every truncation is rejected, with a location", () => {
    expect(Sink.fromJson(json).text).toBe("😀é\n");
    for (let size = 0; size < json.length; size++) {
      expect(captureError(() => Sink.fromJson(json.subarray(0, size))).line).toBeGreaterThan(0);
    }
  });

  test("accepted input is valid JSON, and round-trips", () => {
    let accepted = 0;
    for (let seed = 0; seed < 5000; seed++) {
      const bytes = corruptBytes(json, seed);
      let message;
      try {
        message = Sink.fromJson(bytes, { ignoreUnknown: seed % 2 === 0 });
      } catch (error) {
        if (error instanceof TensorProtoError) continue;
        throw error;
      }
      JSON.parse(Buffer.from(bytes).toString());
      expect(Sink.equals(Sink.fromJson(Sink.toJson(message)), message)).toBe(true);
      accepted++;
    }
    expect(accepted).toBeGreaterThan(50);
  });
});
