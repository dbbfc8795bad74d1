import { ignoreError } from "./content.js";
import type { OutputFile } from "./writable-directory.js";

/** Returns a file whose content is compressed into `file`. */
export function createDeflatingFile(file: OutputFile, compression: "gzip" | "zlib"): OutputFile {
  const stream = new CompressionStream(compression === "gzip" ? "gzip" : "deflate");
  const writer = stream.writable.getWriter();
  // Node queues thousands of output chunks, so backpressure comes from `write` instead.
  const chunks: Uint8Array[] = [];
  const finished = stream.readable.pipeTo(
    new WritableStream({ write: (chunk: Uint8Array) => void chunks.push(chunk) }),
  );
  finished.catch(ignoreError);
  async function writeChunks(): Promise<void> {
    for (const chunk of chunks.splice(0)) await file.write(chunk);
  }
  async function closeFile(): Promise<void> {
    await writer.close();
    await finished;
    await writeChunks();
    await file.close();
  }
  let closing: Promise<void> | undefined;
  return {
    // The compressor may read its input after the write resolves, so it gets a copy.
    write: (bytes) => writer.write(new Uint8Array(bytes)).then(writeChunks),
    close: () => (closing ??= closeFile()),
  };
}
