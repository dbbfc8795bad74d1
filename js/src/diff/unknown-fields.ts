import { type BytesLike, viewBytes } from "../base/bytes.js";
import { type Limits, pickLimits } from "../base/options.js";
import { hasUnknownFields } from "../convert/convert-message.js";
import { getTypeModel, type MessageInit, type MessageType } from "../message/message-type.js";
import { checkOptions } from "../wasm/check-options.js";
import { diff } from "./diff.js";

/** Lists the paths of the fields that `ignoreUnknown` would drop, such as `gpu_options.1007`. */
export function listUnknownFields<T extends object>(
  type: MessageType<T>,
  message: NoInfer<MessageInit<T>> | BytesLike,
  options?: Limits,
): string[] {
  const limits = pickLimits(checkOptions(options) ?? {});
  const model = getTypeModel(type);
  const bytes = viewBytes(message);
  if (bytes && !hasUnknownFields(model, bytes, limits)) return [];
  const decoded = (bytes ? type.decode(bytes, limits) : message) as MessageInit<T>;
  const known = type.encode(decoded, { ...limits, ignoreUnknown: true });
  if (known.length === type.byteLength(decoded, limits)) return [];
  return diff(type, decoded, known, limits).map(({ path }) => path);
}
