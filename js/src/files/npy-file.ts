import { type Limits, pickLimits } from "../base/options.js";
import { TensorProto } from "../generated/messages.js";
import { decodeNpy, extendDefaultLimits } from "../interchange/npy.js";
import { encodeTensor } from "../tensor/encode.js";
import { openMessage } from "./message-file.js";
import type { Settings } from "./settings.js";
import type { OpenedMessage } from "./types.js";

/** As for a variable, the default limits do not apply to the bytes that a .npy file stores. */
export function getNpyLimits(fileSize: number, settings: Settings): Limits {
  // A float16 array doubles in size when it is decoded.
  return extendDefaultLimits(pickLimits(settings), 2 * fileSize);
}

/** Opens the content of a .npy file as a TensorProto. */
export function openNpyFile(
  input: Uint8Array,
  stored: Pick<OpenedMessage, "name" | "size">,
  settings: Settings,
): OpenedMessage {
  const limits = pickLimits(settings);
  const bytes = encodeTensor(decodeNpy(input, limits, "view"), limits);
  const type = settings.type ?? TensorProto.typeName;
  return Object.assign(openMessage(bytes, stored, { ...settings, type }), {
    encoding: "npy" as const,
  });
}
