import { StringIntLabelMap, TensorProtoError } from "tensorproto";

const MAX_LABEL_MAP_BYTES = 1_000_000;

/** Returns `undefined` if `file` is not a label map. */
export async function readLabelMap(file: File): Promise<StringIntLabelMap | undefined> {
  if (file.size > MAX_LABEL_MAP_BYTES) return undefined;
  try {
    return StringIntLabelMap.fromText(await file.bytes());
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}
