import type { DescEnumValue, DescField } from "@bufbuild/protobuf";
import type { DescType } from "./catalog.js";

export type Commented = DescType | DescField | DescEnumValue;

/** Returns the comment above `item` on one line. Comments in Google's files are third-party text, so are omitted. */
export function getComment(item: Commented): string {
  const { file } = item.kind === "field" || item.kind === "enum_value" ? item.parent : item;
  if (file.name.startsWith("google/")) return "";
  const itemPath = getSourcePath(item).join();
  const location = file.proto.sourceCodeInfo?.location.find(({ path }) => path.join() === itemPath);
  return (location?.leadingComments ?? "").replace(/\s+/g, " ").trim();
}

/** Returns the field numbers and indexes that lead to `item` within its FileDescriptorProto. */
function getSourcePath(item: Commented): number[] {
  switch (item.kind) {
    case "field":
      return [...getSourcePath(item.parent), 2, item.parent.proto.field.indexOf(item.proto)];
    case "enum_value":
      return [...getSourcePath(item.parent), 2, item.parent.proto.value.indexOf(item.proto)];
    case "message":
      return item.parent
        ? [...getSourcePath(item.parent), 3, item.parent.proto.nestedType.indexOf(item.proto)]
        : [4, item.file.proto.messageType.indexOf(item.proto)];
    case "enum":
      return item.parent
        ? [...getSourcePath(item.parent), 4, item.parent.proto.enumType.indexOf(item.proto)]
        : [5, item.file.proto.enumType.indexOf(item.proto)];
  }
}
