import type { Catalog } from "./catalog.js";
import { getComment } from "./comment.js";

/** Emits the comments of proto/, by full name. */
export function emitComments({ types }: Catalog): string[] {
  const entries = types.flatMap((type) => [
    [type.typeName, getComment(type)],
    ...(type.kind === "enum" ? type.values : type.fields).map((member) => [
      `${type.typeName}.${member.name}`,
      getComment(member),
    ]),
  ]);
  const comments = Object.fromEntries(entries.filter(([, comment]) => comment !== "")) as object;
  return [`export const comments: Record<string, string> = ${JSON.stringify(comments, null, 2)};`];
}
