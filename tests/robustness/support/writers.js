import { diff } from "tensorproto";

/**
 * Every function that takes a message. Each returns the encoding of the message that it read or, if
 * it produces no message, `expected` where its result is consistent with that.
 */
export const writers = {
  encode: (type, input) => type.encode(input),
  toText: (type, input) => type.encode(type.fromText(type.toText(input))),
  toJson: (type, input) => type.encode(type.fromJson(type.toJson(input))),
  clone: (type, input) => type.encode(type.clone(input)),
  merge: (type, input) => type.encode(type.merge(type.create(), input)),
  byteLength: (type, input, expected) => type.byteLength(input) === expected?.length && expected,
  equals: (type, input, expected) =>
    type.equals(type.decode(expected ?? EMPTY_BYTES), input) && expected,
  diff: (type, input, expected) =>
    diff(type, type.decode(expected ?? EMPTY_BYTES), input).length === 0 && expected,
};

const EMPTY_BYTES = new Uint8Array(0);
