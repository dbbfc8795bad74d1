// Regression inputs on which a target once failed, by target and description.
import { compileSources } from "../support/protoc.js";
import {
  concatBytes,
  encodeDelimited,
  encodeGroup,
  encodeInteger,
  encodeTensorHeader,
} from "../support/wire.js";

const compileProto2 = (source) =>
  compileSources({ "finding.proto": `syntax = "proto2"; ${source}` });

export const findings = {
  json: {
    "a FieldMask with an empty path": 'google.protobuf.FieldMask\n"a,"',
  },
  literals: {
    "a backslash before a character of two bytes": String.raw`"\é"`,
  },
  schemas: {
    "a name that is the JSON name of another field": compileProto2(
      'message M { optional int32 _a = 1; optional int32 A = 2 [json_name = "b"]; }',
    ),
    "fields with one JSON name": compileProto2(
      "message M { optional int32 a_b = 1; optional int32 aB = 2; optional int32 a__b = 3; }",
    ),
  },
  tensors: {
    "corrupt varints in a field that tensor_content overrides": concatBytes(
      encodeTensorHeader(1, []),
      encodeDelimited(4, Float32Array.of(1)),
      encodeDelimited(7, new Uint8Array(300).fill(0xff)),
    ),
    "corrupt varints in a tensor inside a variant": concatBytes(
      encodeTensorHeader(21, []),
      encodeDelimited(15, encodeDelimited(3, encodeDelimited(7, new Uint8Array(300).fill(0xff)))),
    ),
  },
  wire: {
    "a FieldMask with one empty path": concatBytes(
      "google.protobuf.FieldMask\n",
      encodeDelimited(1),
    ),
    "a MessageSet item with two ids": concatBytes(
      "editions.Set\n",
      encodeGroup(1, encodeInteger(2, 10), encodeDelimited(3, [1]), encodeInteger(2, 16)),
    ),
    "a MessageSet item with two payloads": concatBytes(
      "editions.Set\n",
      encodeGroup(
        1,
        encodeInteger(2, 10),
        encodeDelimited(3, encodeDelimited(1)),
        encodeDelimited(3),
      ),
    ),
  },
};
