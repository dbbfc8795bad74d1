import { TensorProtoError } from "../base/errors.js";
import { type Limits, pickLimits } from "../base/options.js";
import { SequenceExample } from "../generated/messages.js";

/** Returns whether the encoded fields in `record` include a SequenceExample's feature lists. */
export function hasFeatureLists(record: Uint8Array, limits: Limits): boolean {
  try {
    return SequenceExample.decode(record, pickLimits(limits)).featureLists !== undefined;
  } catch (error) {
    // Its use as an Example reports any error that applies.
    if (error instanceof TensorProtoError) return false;
    throw error;
  }
}
