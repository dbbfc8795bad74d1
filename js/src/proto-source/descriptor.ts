// The parts of google/protobuf/descriptor.proto that this directory reads and writes.

export interface Declarations {
  enumType: EnumDescriptor[];
  extension: FieldDescriptor[];
}

export interface FileDescriptor extends Declarations {
  name?: string;
  package?: string | undefined;
  dependency: string[];
  syntax: string;
  edition?: string | undefined;
  messageType: MessageDescriptor[];
}

export interface MessageDescriptor extends Declarations {
  name: string;
  field: FieldDescriptor[];
  nestedType: MessageDescriptor[];
  oneofDecl?: { name: string }[];
  reservedName?: string[];
  options?: object;
}

export interface EnumDescriptor {
  name: string;
  value: { name: string; number: number }[];
  options?: object;
}

export interface FieldDescriptor {
  name: string;
  number: number;
  label: string;
  /** For a named type other than a group, it is set when `typeName` is resolved. */
  type?: string;
  typeName?: string;
  extendee?: string | undefined;
  defaultValue?: string | undefined;
  oneofIndex?: number | undefined;
  proto3Optional?: boolean | undefined;
  jsonName?: string | undefined;
  options?: object;
}

export function qualifyName(scope: string | undefined, name: string): string {
  return scope ? `${scope}.${name}` : name;
}
