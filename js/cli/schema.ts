// Looks up message types in the user's schema and among the built-in types.
import { accessSync } from "node:fs";
import {
  type AnyMessageType,
  compileSchema,
  loadSchema,
  messageType,
  type Schema,
  TensorProtoError,
} from "tensorproto";
import type { FlagValues } from "./command.js";
import { runWithFileContext, UsageError } from "./errors.js";
import type { schemaFlags } from "./flags.js";
import { checkOutputIsNotProtoSource } from "./overwrite.js";

const loadedSchemas = new Map<string | undefined, Schema>();

/** Compiles the file of --schema. It runs before the command, so that `readSchema` need not wait. */
export async function preloadSchema(
  flags: FlagValues<typeof schemaFlags> & { readonly output?: string },
): Promise<void> {
  const { schema: path, "proto-path": importPaths } = flags;
  if (path === undefined) {
    if (importPaths) throw new UsageError("--proto-path needs --schema");
    return;
  }
  checkOutputIsNotProtoSource(flags.output);
  await runWithFileContext(path, async () => {
    // The library's error for a missing path also mentions checkpoints.
    accessSync(path);
    loadedSchemas.set(path, loadSchema(await compileSchema(path, { importPaths })));
  });
}

export function readSchema(path: string | undefined): Schema | undefined {
  return loadedSchemas.get(path);
}

/** Returns the type `name`, or throws a UsageError that suggests the nearest name. */
export function findType(name: string, schema: Schema | undefined): AnyMessageType {
  const errors = [];
  for (const find of schema ? [schema.messageType, messageType] : [messageType]) {
    try {
      return find(name);
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      errors.push(error.reason);
    }
  }
  throw new UsageError(errors[0]);
}
