// Opens the operands of a command as one dataset.
import { type Dataset, openDataset } from "tensorproto";
import type { Flags, FlagValues } from "./command.js";
import { datasetFlags, getShardOptions, printDamageNote } from "./datasets.js";
import { runWithFileContext } from "./errors.js";
import { corruptionFlags, inputFlags, parseCount } from "./flags.js";
import { createSource } from "./io/source.js";
import { showProgress } from "./io/stderr.js";
import { findUrl } from "./io/urls.js";

export const threadsFlag = {
  value: "N",
  parse: parseCount,
  help: "The number of threads that parse",
} as const;

export const datasetInputFlags = {
  ...datasetFlags,
  ...corruptionFlags,
  "max-message-bytes": inputFlags["max-message-bytes"],
} as const satisfies Flags;

export type DatasetInputFlags = FlagValues<typeof datasetInputFlags> & {
  readonly threads?: number;
};

/** Every pass over the result shows its progress, and reports the records that it skips. */
export function openDatasetOperands(
  operands: readonly string[],
  flags: DatasetInputFlags,
): Promise<Dataset> {
  const sources = operands.map((operand) =>
    operand === "-" ? openStandardInput() : (findUrl(operand) ?? operand),
  );
  const options = { ...getShardOptions(flags), threads: flags.threads };
  return runWithFileContext(getDatasetName(operands), () =>
    openDataset(sources, {
      ...options,
      maxMessageBytes: flags["max-message-bytes"],
      skipDamaged: flags["skip-damaged"],
      onProgress: showProgress,
      onDamage: printDamageNote,
    }),
  );
}

/** Returns the location for an error that names no shard. */
export function getDatasetName(operands: readonly string[]): string {
  if (operands.length > 1) return "tensorproto";
  return operands[0] === "-" ? "<stdin>" : operands[0];
}

export function openStandardInput() {
  const source = createSource("-");
  source.stopBuffering();
  return source.getContent();
}
