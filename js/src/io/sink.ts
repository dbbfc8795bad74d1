// A destination that takes bytes synchronously.
import type { TensorProtoError } from "../base/errors.js";
import { createWriteError } from "./writable-directory.js";

/** After an error, every call reports it, so that nothing is appended to an incomplete write. */
export interface ByteSink {
  readonly path: string | undefined;
  /** The caller must not change `bytes` afterwards. */
  readonly write: (bytes: Uint8Array) => void;
  readonly flush: () => Promise<void>;
  readonly close: () => Promise<void>;
}

export function createStreamSink(stream: WritableStream<Uint8Array>): ByteSink {
  if (stream.locked) throw createWriteError("stream", "it already has a writer");
  const writer = stream.getWriter();
  let writeError: TensorProtoError | undefined;
  let lastWrite: Promise<void> | undefined;
  const storeError = (cause: unknown) => {
    writeError ??= createWriteError("stream", String(cause), cause);
  };
  async function flush(): Promise<void> {
    await lastWrite;
    if (writeError) throw writeError;
  }
  return {
    path: undefined,
    write(bytes) {
      if (writeError) throw writeError;
      lastWrite = writer.write(bytes).catch(storeError);
    },
    flush,
    async close() {
      await flush();
      lastWrite = writer.close().catch(storeError);
      await flush();
    },
  };
}
