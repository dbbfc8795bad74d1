import {
  type AnyIterable,
  requireIterable,
  requireString,
  throwArgumentError,
} from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import { encodeText } from "../base/utf8.js";
import { checkOptions } from "../wasm/check-options.js";
import { writeFileSet } from "./output.js";
import type { OutputDirectory, TaskOptions } from "./types.js";

/** A path relative to the output directory, and the file's content. A string is written as UTF-8. */
export type NamedChunks = readonly [name: string, chunks: AnyIterable<BytesLike | string>];

/** Adds `files` to `directory` once all are written. After an error, the directory is unchanged. */
export async function writeFiles(
  directory: OutputDirectory,
  files: AnyIterable<NamedChunks>,
  options?: Pick<TaskOptions, "signal">,
): Promise<void> {
  const signal = checkOptions(options)?.signal;
  requireIterable(files, "an iterable of [name, chunks]");
  await writeFileSet(
    directory,
    async ({ create }) => {
      for await (const entry of files) {
        const [name, chunks] = requireIterable(entry, "[name, chunks]");
        const file = await create(requireString(name, "a file name"));
        for await (const chunk of requireIterable(chunks, "an iterable of chunks")) {
          signal?.throwIfAborted();
          await file.write(toBytes(chunk));
        }
        await file.close();
      }
    },
    { signal },
  );
}

function toBytes(chunk: BytesLike | string): Uint8Array {
  if (typeof chunk === "string") return encodeText(chunk);
  return viewBytes(chunk) ?? throwArgumentError("bytes or a string", chunk);
}
