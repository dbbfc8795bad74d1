// Compiles proto/ into the descriptor set from which all tables and types are generated.
import { mkdirSync } from "node:fs";
import path from "node:path";
import { listFiles } from "../lib/files.js";
import { runIfChanged } from "../lib/incremental.js";
import { runNpmTool } from "../lib/process.js";

export const DESCRIPTORS = "build/generated/builtin.binpb";
/** Protobuf's own files, which users' .proto sources import. */
export const WELL_KNOWN_DESCRIPTORS = "build/generated/well-known.binpb";

const WELL_KNOWN_NAMES = `any api descriptor duration empty field_mask source_context struct
  timestamp type wrappers`.split(/\s+/);

export function buildDescriptors() {
  const files = listFiles("proto").filter((file) => file.endsWith(".proto"));
  const inputs = [...files, "node_modules/protoc/package.json", import.meta.filename];
  runIfChanged({ name: "descriptors", inputs, output: DESCRIPTORS }, () => {
    console.log("Compiling the schemas");
    mkdirSync(path.dirname(DESCRIPTORS), { recursive: true });
    runNpmTool("protoc", [
      "--proto_path=proto",
      "--include_imports",
      "--include_source_info",
      `--descriptor_set_out=${DESCRIPTORS}`,
      ...files,
    ]);
    runNpmTool("protoc", [
      `--descriptor_set_out=${WELL_KNOWN_DESCRIPTORS}`,
      ...WELL_KNOWN_NAMES.map((name) => `google/protobuf/${name}.proto`),
    ]);
  });
}
