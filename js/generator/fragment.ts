import { create, type DescFile, toBinary } from "@bufbuild/protobuf";
import {
  type DescriptorProto,
  type FieldDescriptorProto,
  FieldDescriptorProto_Label as Label,
  FileDescriptorSetSchema,
} from "@bufbuild/protobuf/wkt";
import { getPropertyNames } from "../src/schema/field.js";
import type { DescType } from "./catalog.js";

/**
 * Returns a descriptor set that holds `type` alone, with only what the C++ loader reads, as a string of
 * one character for each byte. A nested type's scope is used as its package.
 */
export function encodeDescriptorFragment(type: DescType): string {
  const file = {
    package: type.typeName.slice(0, -type.name.length - 1),
    syntax: type.file.proto.syntax || undefined,
    messageType: type.kind === "message" ? [stripMessage(type.proto)] : [],
    enumType:
      type.kind === "enum"
        ? [{ name: type.name, value: type.values.map(({ name, number }) => ({ name, number })) }]
        : [],
  };
  return encodeFiles([file]).toString("latin1");
}

/** Returns a descriptor set of `files`, with only what the C++ loader reads. */
export function encodeDescriptorSet(files: readonly DescFile[]): Buffer {
  const stripRecursively = (proto: DescriptorProto): object => ({
    ...stripMessage(proto),
    nestedType: proto.nestedType.map(stripRecursively),
    enumType: proto.enumType,
    extensionRange: proto.extensionRange,
  });
  return encodeFiles(
    files.map(({ proto }) => ({
      name: proto.name,
      package: proto.package,
      dependency: proto.dependency,
      syntax: proto.syntax || undefined,
      messageType: proto.messageType.map(stripRecursively),
      enumType: proto.enumType,
    })),
  );
}

function encodeFiles(files: object[]): Buffer {
  const set = create(FileDescriptorSetSchema, { file: files });
  return Buffer.from(toBinary(FileDescriptorSetSchema, set));
}

function stripMessage(proto: DescriptorProto): object {
  return {
    name: proto.name,
    field: proto.field.map(stripField),
    nestedType: proto.nestedType.filter(({ options }) => options?.mapEntry).map(stripMessage),
    oneofDecl: proto.oneofDecl,
    reservedName: proto.reservedName,
    options: proto.options,
  };
}

function stripField(field: FieldDescriptorProto): object {
  const [defaultJsonName] = getPropertyNames([field.name]);
  // A field that is not set is inherited, so it is not spread.
  return {
    ...field,
    label: field.label === Label.OPTIONAL ? undefined : field.label,
    jsonName: field.jsonName === defaultJsonName ? undefined : field.jsonName,
  };
}
