// Compares two messages as `diff` does, and also the values of tensors whose dtypes differ.
import { hasErrorCode } from "../base/error-context.js";
import { pickLimits } from "../base/options.js";
import { UniqueNames } from "../base/unique-names.js";
import { diff, type Difference, type DiffOptions } from "../diff/diff.js";
import { prependPath } from "../diff/difference.js";
import { TensorFinder } from "../diff/find-tensors.js";
import { TensorProto } from "../generated/messages.js";
import type { TaskOptions } from "../io/types.js";
import { type AnyMessage, type AnyMessageType, getTypeModel } from "../message/message-type.js";
import type { TensorEntry } from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { listTensors } from "../tensor/message-tensors.js";
import type { Pair } from "./diff-pair.js";
import { addTensorReader, diffEntries } from "./diff-weights.js";
import type { OpenedFile } from "./types.js";

/** A larger fill inside a message is not expanded, so that time follows the size of the input. */
const MAX_EXPANDED_ELEMENTS = 0x1_0000;

export async function* diffMessages(
  files: Pair<OpenedFile>,
  type: AnyMessageType,
  messages: Pair<AnyMessage>,
  options: DiffOptions & TaskOptions,
): AsyncGenerator<Difference> {
  const finders = messages.map((message) => new TensorFinder(getTypeModel(type), message));
  const createEntry = (tensor: object) =>
    listTensors(
      getTypeModel(TensorProto),
      tensor as AnyMessage,
      new UniqueNames(),
      pickLimits(options),
    )[0];

  for (const difference of diff(type, ...messages, options)) {
    const { kind, path } = difference;
    const a = (kind === "changed" || kind === "values") && finders[0].findTensor(path);
    const b = a && finders[1].findTensor(path);
    if (!a || !b) {
      yield difference;
      continue;
    }
    const entries = [createEntry(a), createEntry(b)] as const;
    if (kind === "values") yield addTensorReader(difference, files, entries, options);
    else if (path && entries.some(isLargeFill)) yield difference;
    else {
      const differences = await diffEntries(files, entries, options).catch((error: unknown) => {
        if (!path || !hasErrorCode(error, "INVALID_TENSOR")) throw error;
        return [{ ...difference, path: "" }];
      });
      yield* differences.map((each) => prependPath(path, each));
    }
  }
}

function isLargeFill({ shape, storage }: TensorEntry): boolean {
  return getElementCount(shape) > Math.max(storage.count, MAX_EXPANDED_ELEMENTS);
}
