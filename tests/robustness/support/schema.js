// A loaded schema with every type of field under every label, and the types that tests go through.
import { loadSchema, messageType, messageTypeNames } from "tensorproto";
import { compileSources } from "../../support/protoc.js";

const keyTypes = ["int32", "sint32", "sfixed32", "uint32", "fixed32", "bool", "string"];
keyTypes.push("int64", "sint64", "sfixed64", "uint64", "fixed64");
const valueTypes = [...keyTypes, "float", "double", "bytes", "Color", "All"];

/** Their numbers make tags of one to three bytes. */
const numberFields = (fields, first = 1) =>
  fields.map((field, i) => `${field} = ${first + Math.ceil(i ** 2 / 3) + i};`).join("\n");
const declareFields = (label, name) => valueTypes.map((type) => `${label} ${type} ${name}_${type}`);
const shared = [
  ...declareFields("optional", "maybe"),
  ...declareFields("repeated", "list"),
  ...valueTypes.map((type) => `map<string, ${type}> to_${type}`),
  ...keyTypes.map((type) => `map<${type}, string> from_${type}`),
];
const choice = `oneof choice { ${numberFields(declareFields("", "choice"), 2 ** 28)} }`;

export const descriptorSet = compileSources({
  "three.proto": `syntax = "proto3";
    package three;
    import "google/protobuf/any.proto";
    enum Color { RED = 0; GREEN = 1; BLACK = -1; }
    message All { ${numberFields([...declareFields("", "one"), ...shared, "google.protobuf.Any any"])} ${choice} }`,
  "two.proto": `syntax = "proto2";
    package two;
    enum Color { RED = 0; GREEN = 1; BLACK = -1; }
    message All {
      ${numberFields(shared)} ${choice}
      repeated group Row = 9000 { required int32 id = 1; optional All all = 2; }
      extensions 10000;
    }
    extend All { optional sint64 extra = 10000; }`,
});

const loaded = loadSchema(descriptorSet);
const builtIn = { messageType, messageTypeNames };

/** Each as `{ type, schema }`. */
export const loadedTypes = ["three.All", "two.All"].map((name) => ({
  type: loaded.messageType(name),
  schema: loaded,
}));
export const builtInTypes = messageTypeNames().map((name) => ({
  type: messageType(name),
  schema: builtIn,
}));
