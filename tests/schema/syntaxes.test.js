import { loadSchema } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { compileSources } from "../support/protoc.js";
import {
  concatBytes,
  encodeDelimited,
  encodeGroup,
  encodeInteger,
  encodePacked,
} from "../support/wire.js";

const schema = loadSchema(
  compileSources({
    "two.proto": String.raw`
      syntax = "proto2";
      package two;
      enum Mode { FAST = 5; SLOW = 6; }
      message Defaults {
        optional int64 large = 1 [default = -9007199254740993];
        optional float rate = 2 [default = 0.1];
        optional double limit = 3 [default = -inf];
        optional bool on = 4 [default = true];
        optional string name = 5 [default = "é\"\n"];
        optional bytes data = 6 [default = "\0\377\""];
        optional Mode mode = 7 [default = SLOW];
        optional Mode first_mode = 8;
        optional uint32 plain = 9;
      }
      message Model {
        required int32 id = 1;
        repeated int32 sizes = 2;
        optional group Part = 3 { optional int32 count = 1; }
        optional Mode mode = 4;
        extensions 100 to 199;
      }
      message Outer { optional Middle middle = 1; }
      message Middle { repeated Model models = 1; optional Outer outer = 2; }
      extend Model { optional string note = 100; }`,
    "edition.proto": `
      edition = "2023";
      package edition;
      message Model {
        int32 explicit = 1;
        int32 implicit = 2 [features.field_presence = IMPLICIT];
        repeated int32 packed = 3;
        repeated int32 expanded = 4 [features.repeated_field_encoding = EXPANDED];
        Model child = 5 [features.message_encoding = DELIMITED];
      }`,
    "hostile.proto": `
      syntax = "proto3";
      package __proto__;
      enum valueOf { __proto__ = 0; toString = 1; }
      message constructor {
        int32 __proto__ = 1;
        constructor constructor = 2;
        map<string, valueOf> hasOwnProperty = 3;
        optional string toString = 4;
        repeated valueOf length = 5;
      }`,
    "clash.proto": `
      syntax = "proto2";
      message Clash { optional int32 __proto__ = 1; optional int32 Proto = 2 [json_name = "p"]; }`,
  }),
);

describe("proto2", () => {
  const Model = schema.messageType("two.Model");

  test("fields report their defaults, which messages do not hold", () => {
    const { fields, create, toJson } = schema.messageType("Defaults");
    expect(fields.map((field) => field.default)).toEqual([
      ...[-9007199254740993n, Math.fround(0.1), -Infinity, true, 'é"\n'],
      ...[Uint8Array.of(0, 255, 34), "SLOW", "FAST", 0],
    ]);
    expect(Object.values(create())).toEqual(fields.map(() => undefined));
    expect(toJson({ plain: 0, on: true })).toBe('{"on":true,"plain":0}');
  });

  test("groups, extensions and lists that are not packed, in all three encodings", () => {
    const message = Model.create({ id: 0, sizes: [1, 2], part: { count: 3 }, "[two.note]": "a" });
    const bytes = concatBytes(
      encodeInteger(1, 0),
      encodeInteger(2, 1),
      encodeInteger(2, 2),
      encodeGroup(3, encodeInteger(1, 3)),
      encodeDelimited(100, "a"),
    );
    const text = 'id: 0\nsizes: 1\nsizes: 2\nPart {\n  count: 3\n}\n[two.note]: "a"\n';
    const json = '{"id":0,"sizes":[1,2],"part":{"count":3},"[two.note]":"a"}';
    expect([Model.encode(message), Model.toText(message), Model.toJson(message)]).toEqual([
      bytes,
      text,
      json,
    ]);
    for (const read of [Model.decode(bytes), Model.fromText(text), Model.fromJson(json)]) {
      expect(read).toEqual(message);
    }
  });

  test("a missing required field is found at any depth", () => {
    const { decode, encode, fromText, fromJson } = schema.messageType("Outer");
    for (const call of [
      () => decode(encodeDelimited(1, encodeDelimited(1))),
      () => encode({ middle: { models: [{}] } }),
      () => fromText("middle { models {} }"),
      () => fromJson('{"middle":{"models":[{}]}}'),
    ]) {
      expect(captureError(call)).toMatchObject({
        code: "MISSING_FIELD",
        path: "middle.models[0].id",
      });
    }
  });

  test("a closed enum keeps a number that it lacks among the unknown fields", () => {
    const message = Model.decode(concatBytes(encodeInteger(1, 1), encodeInteger(4, 9)));
    expect([message.mode, message.$unknown]).toEqual([undefined, encodeInteger(4, 9)]);
    expect(captureError(() => Model.fromJson('{"id":1,"mode":9}')).reason).toContain("FAST, SLOW");
  });
});

test("an edition's features", () => {
  const message = { explicit: 0, implicit: 0, packed: [1, 2], expanded: [1, 2], child: {} };
  expect(schema.messageType("edition.Model").encode(message)).toEqual(
    concatBytes(
      encodeInteger(1, 0),
      encodePacked(3, [1, 2]),
      encodeInteger(4, 1),
      encodeInteger(4, 2),
      encodeGroup(5),
    ),
  );
});

describe("names that mean something to JavaScript", () => {
  test("are names like any other", () => {
    const type = schema.messageType("__proto__.constructor");
    const text = `__proto__: 1 constructor { toString: "a" } length: [toString, __proto__]
      hasOwnProperty { key: "__proto__" value: __proto__ }`;
    const message = type.fromText(text);
    expect(Object.getPrototypeOf(message)).toBe(Object.prototype);
    expect([message.Proto, message.constructor.toString, message.toString]).toEqual([
      1,
      "a",
      undefined,
    ]);
    expect(message.length).toEqual(["toString", "__proto__"]);
    expect(Object.entries(message.hasOwnProperty)).toEqual([["__proto__", "__proto__"]]);
    for (const copy of [
      type.decode(type.encode(message)),
      type.fromJson(type.toJson(message)),
      type.merge({}, message),
      type.clone(structuredClone(message)),
    ]) {
      expect(type.toText(copy)).toBe(type.toText(message));
    }
    expect(type.encode({})).toHaveLength(0);
    expect(captureError(() => type.encode({ length: ["constructor"] })).path).toBe("length[0]");
  });

  test("are absent from a type that is just one oneof, until they are set", () => {
    const source = `syntax = "proto3"; message Op { oneof kind { int32 value_of = 1; int32 n = 2; } }`;
    const Op = loadSchema(compileSources({ "op.proto": source })).messageType("Op");
    expect(Op.create({ n: 1 }).valueOf).toBeUndefined();
    expect(Op.toText(Op.merge({ n: 1 }, {}))).toBe("n: 1\n");
  });

  test("never make a property __proto__", () => {
    const message = schema.messageType("Clash").fromText("__proto__: 1 Proto: 2");
    expect(message).toEqual({ $__proto__: 1, Proto: 2 });
  });
});

test("types are found by name", () => {
  expect(schema.messageType(".two.Model")).toBe(schema.messageType("two.Model"));
  expect(schema.messageTypeNames()).toContain("two.Model.Part");
  expect(captureError(() => schema.messageType("Model")).reason).toContain(
    "two.Model or edition.Model",
  );
  expect(captureError(() => schema.messageType("two.Defualts")).reason).toContain("mean Defaults?");
  expect(captureError(() => schema.messageType("toString")).code).toBe("UNKNOWN_TYPE");
});

test("oneofs stay apart, however many a message has", () => {
  const numbers = Array.from({ length: 70 }, (_, i) => i);
  const oneofs = numbers.map(
    (i) => `oneof o${i} { bool a${i} = ${2 * i + 1}; bool b${i} = ${2 * i + 2}; }`,
  );
  const set = compileSources({
    "many.proto": `syntax = "proto3"; message Many { ${oneofs.join(" ")} }`,
  });
  const Many = loadSchema(set).messageType("Many");
  const first = Object.fromEntries(numbers.map((i) => [`a${i}`, true]));
  expect(Many.decode(Many.encode(first))).toEqual(first);
  expect(captureError(() => Many.encode({ ...first, b64: true })).reason).toMatch(
    /^a64 is set too/,
  );
  expect(Many.merge(Many.create(first), { b64: true })).toEqual({
    ...first,
    a64: undefined,
    b64: true,
  });
});
