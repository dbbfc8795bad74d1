// The baseline for detection: tensorproto's decoder with a known type and encoding.
import { messageType } from "tensorproto";

export function createCodec({ type: name, encoding }) {
  if (!encoding) return {};
  const { encode, decode, fromText, fromJson } = messageType(name);
  return { encode, open: { binary: decode, text: fromText, json: fromJson }[encoding] };
}
