import { ConfigProto, convertMessage, listUnknownFields, loadSchema } from "tensorproto";
import { expect, test } from "vitest";
import { compileSources } from "../support/protoc.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";

test("listUnknownFields gives the paths at every depth, for bytes and for an object", () => {
  const bytes = concatBytes(
    encodeInteger(7, 1),
    encodeDelimited(6, encodeInteger(1007, 7)),
    encodeInteger(999, 1),
  );
  for (const message of [bytes, ConfigProto.decode(bytes)]) {
    expect(listUnknownFields(ConfigProto, message)).toEqual(["gpu_options.1007", "999"]);
  }
  expect(listUnknownFields(ConfigProto, { allowSoftPlacement: true })).toEqual([]);
});

test("an undeclared value in a packed list of a closed enum is an unknown field", () => {
  const source = "enum E { A = 1; } message M { repeated E values = 1 [packed = true]; }";
  const type = loadSchema(
    compileSources({ "m.proto": `syntax = "proto2"; ${source}` }),
  ).messageType("M");
  const bytes = Uint8Array.of(0x0a, 2, 1, 9);
  expect(listUnknownFields(type, bytes)).toEqual(["1"]);
  expect(convertMessage(type, bytes, { to: "binary", ignoreUnknown: true })).toEqual(
    Uint8Array.of(0x0a, 1, 1),
  );
});
