import { listEcosystemSchemas } from "../generated/ecosystem-schemas.js";
import { allMessages } from "../generated/models.js";
import type { EmbeddedSchema } from "../message/embedded-schema.js";
import { type AnyMessage, type MessageType, getMessageType } from "../message/message-type.js";
import type { TypeModel } from "../schema/model.js";
import { runCall } from "../wasm/instance.js";
import { matchTypeName, resolveTypeName } from "./type-names.js";

/** The types of TensorFlow and Serving, and the other names that have been looked up. */
let modelsByName: Map<string, TypeModel> | undefined;

function listCoreTypeNames(): string[] {
  return allMessages().map(({ name }) => name);
}

function listEcosystemTypeNames(schemas: readonly EmbeddedSchema[]): string[] {
  return runCall(undefined, () => schemas.flatMap((schema) => schema.listTypeNames()));
}

/** Returns the full name of every built-in message type. */
export function messageTypeNames(): string[] {
  return [...new Set([...listCoreTypeNames(), ...listEcosystemTypeNames(listEcosystemSchemas())])];
}

/**
 * Returns a built-in type, by its full name (`"tensorflow.ConfigProto"`) or by a suffix of that name that no
 * other type shares (`"ConfigProto"`). The types of TensorFlow and Serving take precedence.
 */
export function messageType<T extends object = AnyMessage>(name: string): MessageType<T> {
  modelsByName ??= new Map(allMessages().map((model) => [model.name, model]));
  const model = modelsByName.get(name) ?? findModel(name, modelsByName);
  // A type URL can have any prefix, so caching those would let the map grow without limit.
  if (!name.includes("/")) modelsByName.set(name, model);
  return getMessageType(model) as unknown as MessageType<T>;
}

function findModel(name: string, models: Map<string, TypeModel>): TypeModel {
  const coreNames = listCoreTypeNames();
  if (matchTypeName(name, coreNames).length > 0)
    return models.get(resolveTypeName(name, coreNames)) as TypeModel;
  // A full name loads only its own package.
  const allSchemas = listEcosystemSchemas();
  const owner = allSchemas.find(({ packageName }) => name.startsWith(`${packageName}.`));
  const schemas = owner ? [owner] : allSchemas;
  const fullName = resolveTypeName(name, [
    ...new Set([...coreNames, ...listEcosystemTypeNames(schemas)]),
  ]);
  const schema = schemas.find((schema) => listEcosystemTypeNames([schema]).includes(fullName));
  const model = (schema as EmbeddedSchema).findType(fullName);
  models.set(fullName, model);
  return model;
}
