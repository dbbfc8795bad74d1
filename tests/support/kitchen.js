// A schema with every kind of field, including those that the built-in types lack.
import { readFileSync } from "node:fs";
import { loadSchema } from "tensorproto";
import { compileSources } from "./protoc.js";

export const kitchenSource = readFileSync(
  new URL("../native/schemas/kitchen.proto", import.meta.url),
  "utf8",
);

export const kitchenSet = compileSources({ "kitchen.proto": kitchenSource });
export const Sink = loadSchema(kitchenSet).messageType("kitchen.Sink");
