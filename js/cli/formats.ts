// The formats in which one message can be written.
import { extname } from "node:path";
import { type ByteLanguage, byteLanguages, findByteLanguage } from "tensorproto";
import { createChoiceParser } from "./flags.js";

export type Format = "binary" | "text" | "json" | ByteLanguage;

const formatAliases = new Map<string, Format>([
  ...["pb", "binpb", "bin", "meta"].map((name) => [name, "binary"] as const),
  ...["pbtxt", "txtpb", "txt", "textproto", "prototxt", "config", "conf", "cfg"].map(
    (name) => [name, "text"] as const,
  ),
  ...["h", "cc", "hpp"].map((name) => [name, "c"] as const),
  ["json", "json"],
  ["mjs", "javascript"],
]);

const findFormat = (name: string) => formatAliases.get(name) ?? findByteLanguage(name);

export const parseFormat = createChoiceParser<Format>(
  ["binary", "text", "json", ...byteLanguages],
  findFormat,
);

export function getFormatFromPath(path: string): Format | undefined {
  return findFormat(getExtension(path));
}

export function getExtension(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

export function isLiteral(format: Format): format is ByteLanguage {
  return format !== "binary" && format !== "text" && format !== "json";
}
