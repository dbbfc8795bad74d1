import { ConfigProto, GraphDef, TensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { viewBytes } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { Sink } from "../support/kitchen.js";
import { createRandomBytes } from "../support/random.js";
import { encodeInteger } from "../support/wire.js";

describe("options", () => {
  const config = { deviceCount: { GPU: 0 }, gpuOptions: { allowGrowth: true }, graphOptions: {} };

  test("compact, in camelCase and without defaults", () => {
    expect(ConfigProto.toJson(config)).toBe(
      '{"deviceCount":{"GPU":0},"gpuOptions":{"allowGrowth":true},"graphOptions":{}}',
    );
  });

  test.each([1, 2, 10])("indent %i lays out as JSON.stringify does", (indent) => {
    const json = ConfigProto.toJson(config, { indent, emitDefaults: true });
    expect(json).toBe(JSON.stringify(JSON.parse(json), null, indent));
  });

  test.each([-1, 11, 1.5, "\t"])("indent %j is rejected", (indent) => {
    expect(captureError(() => ConfigProto.toJson({}, { indent })).code).toBe("INVALID_ARGUMENT");
  });

  test("protoNames, which fromJson reads too", () => {
    const json = Sink.toJson({ unsignedLarge: 1, renamed: 2 }, { protoNames: true });
    expect(json).toBe('{"unsigned_large":"1","renamed":2}');
    expect(Sink.toJson(Sink.fromJson(json))).toBe('{"unsignedLarge":"1","other \\"name\\"":2}');
  });

  test("emitDefaults omits the fields that have presence", () => {
    expect(JSON.parse(Sink.toJson({}, { emitDefaults: true }))).toEqual({
      ...{ small: 0, large: "0", unsignedLarge: "0", floats: [], doubles: [], text: "", data: "" },
      ...{ color: "RED", colors: [], byName: {}, byNumber: {}, 'other "name"': 0 },
    });
    expect(Sink.toJson({ flag: false, first: 0 })).toBe('{"flag":false,"first":0}');
  });

  test("unknown fields are rejected with their path, unless ignored", () => {
    const graph = { node: [{}, { attr: { T: { $unknown: encodeInteger(999, 1) } } }] };
    expect(captureError(() => GraphDef.toJson(graph))).toMatchObject({
      code: "UNKNOWN_FIELD",
      path: 'node[1].attr["T"]',
    });
    expect(GraphDef.toJson(graph, { ignoreUnknown: true })).toBe('{"node":[{},{"attr":{"T":{}}}]}');
  });
});

describe("numbers", () => {
  test.each([
    ["9007199254740993", 9007199254740993n],
    ['"-9223372036854775808"', -(2n ** 63n)],
    ["9007199254740993.000", 9007199254740993n],
    ["9.223372036854775807e18", 2n ** 63n - 1n],
    ['"1200E-2"', 12n],
    ["-0", 0n],
    ["0e999999999999999999999", 0n],
  ])("%s is exactly an integer", (json, value) => {
    expect(Sink.fromJson(`{"large":${json}}`).large).toBe(value);
  });

  test.each([
    ["large", "9223372036854775808", "out of range for int64"],
    ["unsignedLarge", "18446744073709551616", "out of range for uint64"],
    ["unsignedLarge", "1e999999999999999999999", "out of range"],
    ["unsignedLarge", "-1", "out of range"],
    ["large", "9007199254740993.0000001", "takes an integer"],
    ["small", '""', "takes an integer"],
    ["small", "0x10", "takes an integer, not 0x10"],
    ["floats", "[3.5e38]", "out of range for float"],
  ])("%s rejects %s", (name, json, reason) => {
    expect(captureError(() => Sink.fromJson(`{"${name}":${json}}`)).reason).toContain(reason);
  });

  test("floats take the fewest digits, and keep what JSON's numbers lack", () => {
    const floatVal = [0.1, 16777216, 3.4028234663852886e38, 1e-45, -0, NaN, -Infinity];
    const json = TensorProto.toJson({ floatVal });
    expect(json).toBe('{"floatVal":[0.1,1.6777216e+07,3.4028235e+38,1e-45,-0,"NaN","-Infinity"]}');
    expect(TensorProto.fromJson(json).floatVal).toEqual(Float32Array.from(floatVal));
  });

  test("random floats and doubles round-trip, also through JSON.parse", () => {
    // The one float whose shortest digits are misread through a double.
    const awkward = new Float32Array(Uint32Array.of(0x15ae43fd, 0x95ae43fd).buffer);
    const floats = Float32Array.of(
      ...awkward,
      ...new Float32Array(createRandomBytes("f", 40_000).buffer),
    );
    const doubles = new Float64Array(createRandomBytes("d", 80_000).buffer);
    const json = Sink.toJson({ floats, doubles });
    for (const read of [Sink.fromJson(json), JSON.parse(json)]) {
      expect([...Float32Array.from(read.floats)]).toEqual([...floats]);
      expect([...Float64Array.from(read.doubles)]).toEqual([...doubles]);
    }
  });

  test("doubles have the digits that JavaScript gives them", () => {
    const doubles = new Float64Array(createRandomBytes("digits", 8000).buffer).filter(
      Number.isFinite,
    );
    const digits = (text) => text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");
    const printed = /\[(.*)\]/.exec(Sink.toJson({ doubles }))[1].split(",");
    expect(printed.map(digits)).toEqual(Array.from(doubles, (value) => digits(String(value))));
  });
});

describe("strings and bytes", () => {
  test("an escape at each index of a string of each size", () => {
    for (const special of ['"', "\\", "\n", "\0", "\x1f", "é", "©", "😀", "/"]) {
      for (let size = 0; size < 36; size++) {
        for (let at = 0; at <= size; at++) {
          const text = "a".repeat(at) + special + "b".repeat(size - at);
          const json = JSON.stringify({ text });
          expect([Sink.toJson({ text }), Sink.fromJson(json).text]).toEqual([json, text]);
        }
      }
    }
  });

  test("controls that a terminal would interpret are escaped", () => {
    expect(Sink.toJson({ text: "\x1b\x7f\x9b" })).toBe('{"text":"\\u001b\\u007f\\u009b"}');
  });

  test("base64 of each size, in both alphabets and with or without padding", () => {
    for (let size = 1; size < 100; size++) {
      const data = createRandomBytes(size, size);
      expect(Sink.toJson({ data })).toBe(`{"data":"${viewBytes(data).toString("base64")}"}`);
      for (const alphabet of ["base64", "base64url"]) {
        expect(Sink.fromJson(`{"data":"${viewBytes(data).toString(alphabet)}"}`).data).toEqual(
          data,
        );
      }
    }
  });

  test.each(["A", "AAAAA", "AA=A", "A===", "AAAA AAAAAAAAAAAAAAA", "é"])(
    "%j is no base64",
    (text) => {
      expect(captureError(() => Sink.fromJson(`{"data":"${text}"}`)).reason).toContain("base64");
    },
  );

  test("__proto__ is a key like any other", () => {
    const json = '{"byName":{"__proto__":"GREEN","constructor":"RED"}}';
    expect(Object.keys(Sink.fromJson(json).byName)).toEqual(["__proto__", "constructor"]);
    expect(Sink.toJson(Sink.fromJson(json))).toBe(json);
  });
});

describe("well-known types", () => {
  test.each([
    { time: "0001-01-01T00:00:00Z", duration: "-0.500s", mask: "a.fooBar,b", wrapped: "0" },
    { time: "1969-12-31T23:59:59.000001Z", value: { a: [1, null, "x", false, {}] } },
    { value: null },
    { any: {} },
    {
      any: {
        "@type": "x/kitchen.Sink",
        any: { "@type": "x/google.protobuf.Duration", value: "1s" },
      },
    },
  ])("%j comes back", (value) => {
    expect(JSON.parse(Sink.toJson(Sink.fromJson(JSON.stringify(value))))).toEqual(value);
  });

  test("timestamps agree with Date", () => {
    for (const days of new Int16Array(createRandomBytes("days", 400).buffer)) {
      const date = new Date(days * 20 * 86_400_000 + 45_296_789);
      const { time } = Sink.fromJson(JSON.stringify({ time: date }));
      expect(Number(time.seconds) * 1000 + time.nanos / 1e6).toBe(date.getTime());
      expect(Sink.toJson({ time })).toBe(JSON.stringify({ time: date }));
    }
    expect(captureError(() => Sink.fromJson('{"time":"2023-02-29T00:00:00Z"}')).path).toBe("time");
  });

  test("an Any of an unknown type is rejected both ways, unless ignored", () => {
    const message = { any: { typeUrl: "x/no.Such", value: encodeInteger(1, 1) } };
    const json = '{"any":{"a":[1],"@type":"x/no.Such"},"small":1}';
    expect(captureError(() => Sink.toJson(message))).toMatchObject({
      code: "UNKNOWN_TYPE",
      path: "any",
    });
    expect(captureError(() => Sink.fromJson(json))).toMatchObject({
      code: "UNKNOWN_TYPE",
      path: "any",
    });
    expect(Sink.toJson(message, { ignoreUnknown: true })).toBe('{"any":{}}');
    expect(Sink.toJson(Sink.fromJson(json, { ignoreUnknown: true }))).toBe('{"small":1,"any":{}}');
  });
});
