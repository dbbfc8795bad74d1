import * as library from "tensorproto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { captureError } from "../support/errors.js";
import { concatBytes, encodeInteger } from "../support/wire.js";

const { AttrValue, ConfigProto, DataType, GPUOptions, messageType, RewriterConfig, TensorProto } =
  library;

describe("merge", () => {
  test("changes the target in place, as decoding one after the other would", () => {
    const first = { deviceCount: { a: 1, b: 1 }, placementPeriod: 3, deviceFilters: ["x"] };
    const second = { deviceCount: { b: 2 }, deviceFilters: ["y"], $unknown: encodeInteger(99, 1) };
    const target = ConfigProto.create({ ...first, gpuOptions: { allowGrowth: true } });
    const source = ConfigProto.create({ ...second, gpuOptions: { allocatorType: "BFC" } });
    const expected = ConfigProto.decode(
      concatBytes(ConfigProto.encode(target), ConfigProto.encode(source)),
    );
    const { gpuOptions } = target;
    expect(ConfigProto.merge(target, source)).toBe(target);
    expect(target).toEqual(expected);
    expect(target.gpuOptions).toBe(gpuOptions);
  });

  test("joins typed arrays, and switches a oneof", () => {
    const tensor = TensorProto.merge(TensorProto.create({ intVal: [1] }), { intVal: [2] });
    expect(tensor.intVal).toEqual(Int32Array.of(1, 2));
    expect(AttrValue.merge(AttrValue.create({ i: 1 }), { b: false })).toEqual({ b: false });
  });

  test("shares nothing with the source", () => {
    const source = AttrValue.create({ list: { s: [Uint8Array.of(1)], f: [1] } });
    const target = AttrValue.merge(AttrValue.create(), source);
    source.list.s[0][0] = source.list.f[0] = 9;
    expect(target.list).toMatchObject({ s: [Uint8Array.of(1)], f: Float32Array.of(1) });
  });

  test("leaves the target unchanged when the source is rejected", () => {
    const target = ConfigProto.create();
    captureError(() =>
      ConfigProto.merge(target, { placementPeriod: 1, logDevicePlacement: "yes" }),
    );
    expect(target).toEqual(ConfigProto.create());
  });
});

test.each([
  [ConfigProto, { deviceCount: { a: 1, b: 2 } }, { deviceCount: { b: 2, a: 1 } }, true],
  [ConfigProto, {}, { placementPeriod: 0, deviceFilters: [] }, true],
  [ConfigProto, {}, { gpuOptions: {} }, false],
  [ConfigProto, {}, { $unknown: encodeInteger(99, 1) }, false],
  [AttrValue, { f: NaN }, { f: NaN }, true],
  [AttrValue, { f: 0 }, { f: -0 }, false],
  [AttrValue, { i: 1 }, { i: 1n }, true],
  [AttrValue, { s: new Uint8Array(9000) }, { s: new Uint8Array(9000).fill(1, 8999) }, false],
])("equals, case %#", (type, a, b, expected) => {
  expect(type.equals(a, b)).toBe(expected);
});

describe("types", () => {
  test("have their nested types as members, and enums go both ways", () => {
    expect(GPUOptions.Experimental.typeName).toBe("tensorflow.GPUOptions.Experimental");
    expect([RewriterConfig.Toggle.OFF, DataType.DT_FLOAT, DataType[9]]).toEqual([2, 1, "DT_INT64"]);
    expect(library.SavedObject.typeName).toBe("tensorflow.SavedObject");
    expect(library.KerasSavedObject.typeName).toMatch(/keras/);
  });

  test("are found by name", () => {
    expect(messageType("tensorflow.ConfigProto")).toBe(ConfigProto);
    expect(messageType("PredictRequest")).toBe(library.PredictRequest);
    expect(captureError(() => messageType("ConfigPorto")).message).toMatch(
      /did you mean ConfigProto/,
    );
    expect(captureError(() => messageType("Experimental")).message).toMatch(/may be .* or /);
  });

  test("describe their fields", () => {
    expect(ConfigProto.fields[0]).toMatchObject({
      name: "device_count",
      number: 1,
      property: "deviceCount",
      label: "map",
      keyType: "string",
      type: "int32",
    });
    expect(AttrValue.fields.find(({ name }) => name === "type")).toMatchObject({
      label: "optional",
      oneof: "value",
      typeName: "tensorflow.DataType",
      default: "DT_INVALID",
      enumValues: { DT_FLOAT: 1 },
    });
  });

  test("have the properties that their fields name, unless they are just one oneof", () => {
    for (const { create, fields } of library.messageTypeNames().map(messageType)) {
      const isSingleOneof = fields.every(({ oneof }) => oneof && oneof === fields[0].oneof);
      expect(Object.keys(create())).toEqual(
        isSingleOneof ? [] : fields.map(({ property }) => property),
      );
    }
  });
});

test("a type is found by the URL that an Any has", () => {
  expect(messageType("type.googleapis.com/tensorflow.AttrValue").typeName).toBe(
    "tensorflow.AttrValue",
  );
});

test("merge rejects a target that it cannot change", () => {
  const source = { deviceFilters: ["a"] };
  for (const target of [Object.freeze({}), { deviceFilters: Object.freeze([]) }]) {
    expect(captureError(() => ConfigProto.merge(target, source)).reason).toMatch(
      /merge into a clone/,
    );
  }
});

test("a type keeps its fields behind a proxy, and with a spy on its decode", () => {
  const { fields } = GPUOptions;
  expect(new Proxy(GPUOptions, {}).fields).toBe(fields);
  const spy = vi.spyOn(GPUOptions, "decode");
  onTestFinished(() => spy.mockRestore());
  expect(GPUOptions.fields).toBe(fields);
});
