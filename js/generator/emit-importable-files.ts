import type { DescFile } from "@bufbuild/protobuf";
import { encodeDescriptorSet } from "./fragment.js";

/** Emits the files that a user's .proto source may import without having them. */
export function emitImportableFiles(files: readonly DescFile[]): string[] {
  return [
    "export const importableFiles: ReadonlyMap<string, string> = new Map([",
    ...files.map(
      (file) => `  ["${file.proto.name}", "${encodeDescriptorSet([file]).toString("base64")}"],`,
    ),
    "]);",
  ];
}
