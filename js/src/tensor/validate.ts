import type { Limits } from "../base/options.js";
import type { TensorProto } from "../generated/messages.js";
import * as models from "../generated/models.js";
import { writeMessageForReading } from "../marshal/write.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { checkResult } from "../wasm/transfer.js";

/** Throws if `decodeTensor` would, for `tensor` or a tensor in its variants, except for its size. */
export function validateTensor(tensor: TensorProto, limits?: Limits): void {
  runFullCall(limits, () => {
    const { address } = writeMessageForReading(models.TensorProto, tensor);
    checkResult(getFullCore().validateTensor(models.TensorProto.getAddress(), address));
  });
}
