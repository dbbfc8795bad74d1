import type {
  inflateNatively as inflateInNode,
  nativeZipCodec as zipCodecInNode,
  tryInflateSync as inflateSyncInNode,
} from "./zlib.node.js";

/** DecompressionStream is absent here, because it rejects concatenated gzip members. */
export const inflateNatively: typeof inflateInNode = undefined;

export const nativeZipCodec: typeof zipCodecInNode = undefined;

export const tryInflateSync: typeof inflateSyncInNode = undefined;
