// Opens a source, or two for a comparison, as one log directory.
import { type LogDirectory, type LogOptions, openLogDirectory } from "tensorproto";
import type { Source, SourceFile } from "../source.ts";
import type { SourceContext } from "../source-api.ts";

function hasEventFileNames({ files }: Source): boolean {
  return files.every(({ path }) => /tfevents[^/]*$/.test(path));
}

/** Returns the name of the dropped directory or file, and the paths relative to it. */
export function splitRoot({ files, name }: Source): { root: string; files: readonly SourceFile[] } {
  const [root, ...rest] = files[0].path.split("/");
  if (rest.length === 0 || !files.every(({ path }) => path.startsWith(`${root}/`))) {
    return { root: name, files };
  }
  return {
    root,
    files: files.map(({ path, file }) => ({ path: path.slice(root.length + 1), file })),
  };
}

export async function openLogs(
  { source, other }: SourceContext,
  options: LogOptions,
): Promise<{ logs: LogDirectory; root: string }> {
  const first = splitRoot(source);
  if (!other || !hasEventFileNames(source) || !hasEventFileNames(other)) {
    const input = source.kind === "logDirectory" ? first.files : source.files[0].file;
    return { logs: await openLogDirectory(input, options), root: first.root };
  }
  const second = splitRoot(other);
  if (second.root === first.root) second.root += " (2)";
  const files = [first, second].flatMap(({ root, files }) =>
    files.map(({ path, file }) => ({ path: `${root}/${path}`, file })),
  );
  return { logs: await openLogDirectory(files, options), root: first.root };
}
