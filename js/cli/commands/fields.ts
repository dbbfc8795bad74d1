import { type FieldInfo, messageTypeNames, type Schema } from "tensorproto";
import { defineCommand } from "../command.js";
import { formatSuggestion, UsageError } from "../errors.js";
import { jsonFlag, schemaFlags } from "../flags.js";
import { printLines, printJson } from "../io/stdout.js";
import { findType, readSchema } from "../schema.js";
import {
  formatDescription,
  type EnumDescription,
  type MessageDescription,
} from "../view/fields.js";

/** A message type, or an enum if `enumValues` is set. */
type Target = Pick<FieldInfo, "enumValues"> & {
  readonly typeName: string;
  /** The name of the only field to list. */
  readonly selectedField?: string;
};

export const fields = defineCommand({
  name: "fields",
  summary: "List a type's fields, and what they mean",
  operands: ["[TYPE]"],
  description: `TYPE is a message or an enum, by its full name or the end of it, or a path of fields
    from a message. Without it, all message types are listed.`,
  flags: {
    recursive: { short: "r", help: "Also list every message and enum that it uses" },
    json: jsonFlag,
    ...schemaFlags,
  },
  examples: [
    ["A message", "tensorproto fields ConfigProto"],
    ["The type of one of its fields", "tensorproto fields ConfigProto.gpu_options"],
    ["An enum", "tensorproto fields RewriterConfig.Toggle"],
    ["Search for a setting", "tensorproto fields ConfigProto --recursive | grep -i xla"],
  ],
  async run(operands, flags) {
    const schema = readSchema(flags.schema);
    if (operands.length === 0) {
      const names = listTypeNames(schema).sort();
      return flags.json ? printJson(names) : printLines(names);
    }
    const root = findTarget(operands[0], schema);
    const targets = flags.recursive ? collectUsedTypes(root, schema) : [root];
    const { describe } = await import("tensorproto/descriptions");
    const described = targets.map((target): MessageDescription | EnumDescription => {
      const { typeName: type, enumValues } = target;
      const addDescription = <T extends { name: string }>(member: T) => ({
        ...member,
        description: describe(type, member.name),
      });
      const heading = { type, description: describe(type) };
      if (!enumValues)
        return { ...heading, fields: listFields(target, schema).map(addDescription) };
      const values = Object.entries(enumValues).map(([name, number]) =>
        addDescription({ name, number }),
      );
      return { ...heading, values };
    });
    if (flags.json) return printJson(flags.recursive ? described : described[0]);
    await printLines(described.flatMap((entry) => ["", ...formatDescription(entry)]).slice(1));
  },
});

function listTypeNames(schema: Schema | undefined): string[] {
  return schema?.messageTypeNames() ?? messageTypeNames();
}

function listFields(
  { typeName, enumValues, selectedField }: Target,
  schema: Schema | undefined,
): FieldInfo[] {
  const allFields = enumValues ? [] : findType(typeName, schema).fields;
  return allFields.filter(({ name }) => selectedField === undefined || name === selectedField);
}

function findTarget(name: string, schema: Schema | undefined): Target {
  try {
    return { typeName: findType(name, schema).typeName };
  } catch (error) {
    const target = findEnum(name, schema) ?? findField(name, schema);
    if (!target) throw error;
    return target;
  }
}

/** A schema exposes an enum only through the fields of that type. */
function findEnum(name: string, schema: Schema | undefined): Target | undefined {
  const used = listTypeNames(schema).flatMap((typeName) => listUsedTypes({ typeName }, schema));
  const candidates = used.filter(
    (entry) => entry.enumValues && `.${entry.typeName}`.endsWith(`.${name}`),
  );
  const names = [...new Set(candidates.map(({ typeName }) => typeName))];
  const exact = candidates.find(({ typeName }) => [name, `tensorflow.${name}`].includes(typeName));
  if (exact || names.length < 2) return exact ?? candidates.at(0);
  throw new UsageError(`${JSON.stringify(name)} may be ${names.join(" or ")}`);
}

function findField(path: string, schema: Schema | undefined): Target | undefined {
  const [, parentName, fieldName] = /^(.*[A-Z].*)\.([a-z]\w*)$/.exec(path) ?? [];
  if (!parentName || !fieldName) return undefined;
  const parent = findTarget(parentName, schema);
  const allFields = listFields(parent, schema);
  const field = allFields.find(
    ({ name, property }) => fieldName === name || fieldName === property,
  );
  if (!field) {
    const names = allFields.map(({ name }) => name);
    throw new UsageError(
      `${parent.typeName} has no field ${fieldName}${formatSuggestion(fieldName, names)}`,
    );
  }
  const { typeName, enumValues, name } = field;
  return typeName ? { typeName, enumValues } : { typeName: parent.typeName, selectedField: name };
}

function listUsedTypes(target: Target, schema: Schema | undefined): Target[] {
  return listFields(target, schema).flatMap(({ typeName, enumValues }) =>
    typeName ? [{ typeName, enumValues }] : [],
  );
}

function collectUsedTypes(root: Target, schema: Schema | undefined): Target[] {
  const targets = new Map([[root.typeName, root]]);
  for (const target of targets.values()) {
    for (const used of listUsedTypes(target, schema)) targets.set(used.typeName, used);
  }
  return [...targets.values()];
}
