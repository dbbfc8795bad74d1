// Resolves the type names in descriptors by protobuf's scoping rules.
import { formatName } from "../base/errors.js";
import { nearestName } from "../syntax/nearest-name.js";
import {
  type Declarations,
  type EnumDescriptor,
  type FieldDescriptor,
  type FileDescriptor,
  type MessageDescriptor,
  qualifyName,
} from "./descriptor.js";
import type { SourceFile } from "./source-file.js";

export interface ProtoFile {
  readonly descriptor: FileDescriptor;
  /** A built-in file has no source, and its type names are resolved already. */
  readonly source?: SourceFile;
}

interface TypeSymbol {
  readonly file: ProtoFile;
  readonly type: MessageDescriptor | EnumDescriptor;
}

const MAX_FIELD_NUMBER = 2 ** 29 - 1;

export function linkFiles(files: readonly ProtoFile[]): void {
  const table = new SymbolTable();
  // Built-in files come first, so that a duplicate is reported in a file that has a source.
  for (const file of files.filter(({ source }) => !source)) table.addFile(file);
  for (const file of files.filter(({ source }) => source)) table.addFile(file);
  for (const { descriptor, source } of files) {
    if (!source) continue;
    for (const [scope, declarations] of listScopes(descriptor)) {
      const { field: fields = [], options } = declarations as Partial<MessageDescriptor>;
      const isMapEntry = options !== undefined && "mapEntry" in options;
      for (const field of [...fields, ...declarations.extension]) {
        const reason = linkField(table, qualifyName(descriptor.package, scope), field);
        if (reason === undefined) continue;
        const subject = isMapEntry
          ? findMapField(descriptor, scope)
          : qualifyName(scope, field.name);
        throw source.createError(subject, `field ${subject} ${reason}`);
      }
    }
  }
}

type Scope = [name: string, declarations: Declarations];

/** Lists the file and its messages, each with its name within the package. */
function listScopes(file: FileDescriptor): Scope[] {
  const listMessages = (scope: string, messages: MessageDescriptor[]): Scope[] =>
    messages.flatMap((message) => {
      const name = qualifyName(scope, message.name);
      return [[name, message], ...listMessages(name, message.nestedType)];
    });
  return [["", file], ...listMessages("", file.messageType)];
}

function findMapField(file: FileDescriptor, entryName: string): string {
  const scope = entryName.slice(0, entryName.lastIndexOf("."));
  const owner = new Map(listScopes(file)).get(scope) as MessageDescriptor;
  const field = owner.field.find(({ typeName }) => typeName?.endsWith(`.${entryName}`));
  return qualifyName(scope, field?.name ?? "");
}

/** Returns the reason if `field` is invalid. */
function linkField(table: SymbolTable, scope: string, field: FieldDescriptor): string | undefined {
  if (field.extendee !== undefined) {
    const fullName = table.resolveName(scope, field.extendee);
    if (fullName === undefined) return `extends ${table.formatUndefinedName(field.extendee)}`;
    field.extendee = `.${fullName}`;
  } else if (field.number < 1 || field.number > MAX_FIELD_NUMBER) {
    return `has the number ${field.number}; expected 1 to ${MAX_FIELD_NUMBER}`;
  }
  if (field.typeName === undefined) return undefined;
  const fullName = table.resolveName(scope, field.typeName);
  if (fullName === undefined) return `has the type ${table.formatUndefinedName(field.typeName)}`;
  const { type } = table.types.get(fullName) as TypeSymbol;
  field.typeName = `.${fullName}`;
  field.type ??= "value" in type ? "TYPE_ENUM" : "TYPE_MESSAGE";
  const { defaultValue } = field;
  if (defaultValue === undefined) return undefined;
  if ("value" in type && type.value.some(({ name }) => name === defaultValue)) return undefined;
  return `has the default ${formatName(defaultValue)}, which is not a value of ${fullName}`;
}

class SymbolTable {
  readonly types = new Map<string, TypeSymbol>();
  readonly #packages = new Set<string>();

  addFile(file: ProtoFile): void {
    const { descriptor } = file;
    for (const scope of listEnclosingScopes(descriptor.package ?? "")) this.#packages.add(scope);
    for (const [scope, declarations] of listScopes(descriptor)) {
      if (scope !== "") this.#addType(file, scope, declarations as MessageDescriptor);
      for (const type of declarations.enumType) {
        const name = qualifyName(scope, type.name);
        if (type.value.length === 0 && file.source)
          throw file.source.createError(name, `enum ${name} has no values`);
        this.#addType(file, name, type);
      }
    }
  }

  #addType(file: ProtoFile, name: string, type: TypeSymbol["type"]): void {
    const fullName = qualifyName(file.descriptor.package, name);
    const other = this.types.get(fullName)?.file;
    if (other && file.source) {
      const otherPath = other.source?.path ?? other.descriptor.name ?? "";
      throw file.source.createError(
        name,
        `${fullName} is also defined in ${formatName(otherPath)}`,
      );
    }
    this.types.set(fullName, { file, type });
  }

  /** Searches from the innermost scope. The first component of `name` alone selects the scope. */
  resolveName(scope: string, name: string): string | undefined {
    const [first, ...others] = name.split(".");
    const isMatch = (candidate: string) =>
      this.types.has(candidate) || (others.length > 0 && this.#packages.has(candidate));
    const owner = listEnclosingScopes(scope).find((outer) => isMatch(qualifyName(outer, first)));
    const fullName = first === "" ? others.join(".") : qualifyName(owner, name);
    return this.types.has(fullName) ? fullName : undefined;
  }

  formatUndefinedName(name: string): string {
    const shortNames = [...this.types.values()].map(({ type }) => type.name);
    const shortName = name.slice(name.lastIndexOf(".") + 1);
    const nearest = shortNames.includes(shortName) ? shortName : nearestName(shortName, shortNames);
    const [suggestion] = [...this.types].find(([, { type }]) => type.name === nearest) ?? [];
    const advice = suggestion ? `; did you mean ${suggestion}?` : "; an import may be missing";
    return `${formatName(name)}, which is not defined${advice}`;
  }
}

/** Returns `a.b`, `a` and the empty name for `a.b`. */
function listEnclosingScopes(scope: string): string[] {
  const components = scope.split(".").filter(Boolean);
  return [...components.map((_, i) => components.slice(0, components.length - i).join(".")), ""];
}
