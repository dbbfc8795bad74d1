import { messageType, RunMetadata } from "tensorproto";
import { describe as describeField } from "tensorproto/descriptions";
import { expect, test } from "vitest";

test("every field of a tensor, a config and the options under them is described", () => {
  const types = new Set(["TensorProto", "ConfigProto", "RunOptions"].map(messageType));
  for (const { fields } of types) {
    for (const { type, typeName } of fields)
      if (type === "message") types.add(messageType(typeName));
  }
  expect(types).toContain(messageType("RewriterConfig"));
  const undescribed = [...types, RunMetadata].flatMap(({ typeName, fields }) =>
    fields
      .filter(({ name }) => !describeField(typeName, name))
      .map(({ name }) => `${typeName}.${name}`),
  );
  expect(undescribed).toEqual([]);
});

test("types and enum values are described too, and other names are not", () => {
  expect(describeField("tensorflow.GPUOptions", "allow_growth")).toMatch(/memory/);
  expect(describeField("tensorflow.GPUOptions")).toMatch(/GPU/);
  expect(describeField("tensorflow.DataType", "DT_HALF")).toMatch(/16/);
  expect(describeField("constructor")).toBeUndefined();
});
