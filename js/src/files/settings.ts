import { throwOptionError } from "../base/arguments.js";
import { getTypeTag } from "../base/errors.js";
import { type Options, pickLimits, resolveLimits } from "../base/options.js";
import type { DetectOptions } from "../detect/index.js";
import type { TaskOptions } from "../io/types.js";
import { compileSchema, type SchemaSource } from "../proto-source/compile-schema.js";
import { loadSchema, type Schema } from "../registry/load-schema.js";
import { checkOptions } from "../wasm/check-options.js";
import type { OpenOptions } from "./types.js";

/** The options of `open`, validated. */
export type Settings = DetectOptions & TaskOptions;

/** Returns a validated copy of the options. */
export function checkOpenOptions(userOptions: OpenOptions | undefined): OpenOptions {
  // `paths.map(open)` passes an index here, which spreads to nothing.
  const options = { ...checkOptions(userOptions) };
  resolveLimits(options);
  return options;
}

export async function resolveSettings(userOptions: OpenOptions | undefined): Promise<Settings> {
  const options = checkOpenOptions(userOptions);
  return {
    ...options,
    name: typeof options.name === "string" ? options.name : undefined,
    type: options.type as Settings["type"],
    schema: options.schema == null ? undefined : await resolveSchema(options.schema, options),
  };
}

async function resolveSchema(schema: Schema | SchemaSource, options: OpenOptions): Promise<Schema> {
  if (isSchema(schema as Schema)) return schema as Schema;
  if (typeof schema !== "string" && !isSourceObject(schema)) {
    const expected = "a result of loadSchema, .proto files or a descriptor set";
    throwOptionError(`schema must be ${expected}`, schema);
  }
  return loadSchema(await compileSchema(schema as SchemaSource, options));
}

function isSourceObject(value: unknown): boolean {
  return typeof value === "object" && getTypeTag(value) !== "Object";
}

function isSchema({ messageType, messageTypeNames }: Partial<Schema>): boolean {
  return typeof messageType === "function" && typeof messageTypeNames === "function";
}

/** Returns the settings that also apply to the file's records and tensors. */
export function getInheritedOptions(settings: Settings): Options {
  return { ...pickLimits(settings), ignoreUnknown: settings.ignoreUnknown };
}
