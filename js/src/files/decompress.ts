import { type BytesLike, requireBytes } from "../base/bytes.js";
import { checkMessageSize, type Limits, resolveLimits } from "../base/options.js";
import { readPrefix } from "../io/byte-reader.js";
import { createFileContent } from "../io/content.js";
import { createMemoryFile } from "../io/stored-file.js";
import type { Compression } from "../io/types.js";
import { readHead } from "../records/read-head.js";
import { resolveSettings } from "./settings.js";

/** Returns the content that `open` would parse, and the compression that it would detect. */
export async function decompress(
  input: BytesLike,
  options?: Limits,
): Promise<{ bytes: Uint8Array; compression: Compression }> {
  const settings = await resolveSettings(options);
  const limits = resolveLimits(settings);
  const content = createFileContent(createMemoryFile(requireBytes(input), undefined));
  const { compression } = await readHead(content, settings);
  const maxBytes = limits.maxMessageBytes + 1;
  const { bytes, failure } = await readPrefix(content, compression, "consume", maxBytes, settings);
  checkMessageSize(bytes.length, limits);
  if (failure) throw failure;
  return { bytes, compression };
}
