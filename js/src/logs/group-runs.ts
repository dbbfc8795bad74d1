// Decides which runs are repetitions of one experiment.
import { throwOptionError } from "../base/arguments.js";
import { formatName, getTypeTag, TensorProtoError } from "../base/errors.js";
import { runCall } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";
import type { HparamValue, LogRun } from "./types.js";

const SEED_IN_NAME = /(?<=seed[-_=]?)\d+/gi;
/** Directories such as those of Keras, which log one tag for different data. */
const DATA_SPLIT_DIRECTORY = /(?<=^|\/)([^/]*_)?(train(ing)?|val|valid(ation)?|eval|test)$/i;

export interface GroupOptions {
  /** Groups runs by the values of these hyperparameters. */
  groupBy?: readonly string[] | undefined;
  /** Groups runs by what its capture groups match in their names, and omits the other runs. */
  groupPattern?: RegExp | undefined;
}

/**
 * Returns the runs of each group, by its name. By default, a group has the runs that differ only in
 * the seed: in the name if they have one such as `seed3`, and otherwise in the hyperparameters.
 */
export function groupRuns(
  runs: readonly LogRun[],
  { groupBy, groupPattern }: GroupOptions,
): Map<string, LogRun[]> {
  if (groupPattern) {
    if (groupBy) throwOptionError("groupBy must be omitted if groupPattern is set", groupBy);
    return groupByPattern(runs, groupPattern);
  }
  const valuesByName = new Map<string, Set<HparamValue>>();
  for (const [name, value] of runs.flatMap((run) => Object.entries(run.effectiveHparams))) {
    valuesByName.set(name, (valuesByName.get(name) ?? new Set<HparamValue>()).add(value));
  }
  if (groupBy) checkHparamNames(groupBy, [...valuesByName.keys()]);
  const isVarying = (name: string) => !/seed/i.test(name) && valuesByName.get(name)?.size !== 1;
  const hparamNames = groupBy ?? [...valuesByName.keys()].filter(isVarying).sort();
  return Map.groupBy(runs, (run) => {
    const { name, effectiveHparams } = run;
    const nameWithoutSeed = name.replace(SEED_IN_NAME, "*");
    if (!groupBy && nameWithoutSeed !== name) return nameWithoutSeed;
    const settings = hparamNames
      .filter((key) => Object.hasOwn(effectiveHparams, key))
      .map((key) => `${key}=${String(effectiveHparams[key])}`);
    const split = findScalarGroupDirectory(run) ?? DATA_SPLIT_DIRECTORY.exec(name)?.[0];
    return (settings.join(",") || "*") + (split === undefined ? "" : `/${split}`);
  });
}

/**
 * `add_scalars(tag, { key })` logs each key under that one tag, in the directory `tag_key` with
 * PyTorch and `tag/key` with tensorboardX. Returns that suffix of the run's name.
 */
function findScalarGroupDirectory({ name, tags }: LogRun): string | undefined {
  if (tags.length !== 1) return undefined;
  const [tag] = tags;
  const path = `/${name}`;
  const index = Math.max(
    path.lastIndexOf(`/${tag}/`),
    path.lastIndexOf(`/${tag.replaceAll("/", "_")}_`),
  );
  if (index < 0) return undefined;
  const directory = name.slice(index);
  const key = directory.slice(tag.length + 1);
  return key.includes("/") ? undefined : directory;
}

function groupByPattern(runs: readonly LogRun[], pattern: RegExp): Map<string, LogRun[]> {
  if (getTypeTag(pattern) !== "RegExp") throwOptionError("groupPattern must be a RegExp", pattern);
  // These flags would make a match depend on the previous one.
  const stateless = new RegExp(pattern, pattern.flags.replace(/[gy]/g, ""));
  const matchingRuns = runs.filter(({ name }) => stateless.test(name));
  if (matchingRuns.length === 0 && runs.length > 0) {
    const reason = `no run name matches the pattern ${formatName(pattern.source)}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  return Map.groupBy(
    matchingRuns,
    ({ name }) => (stateless.exec(name) ?? []).slice(1).join(",") || "*",
  );
}

function checkHparamNames(names: readonly string[], knownNames: string[]): void {
  if (!Array.isArray(names) || names.some((name) => typeof name !== "string")) {
    throwOptionError("groupBy must be an array of strings", names);
  }
  const name = (names as string[]).find((candidate) => !knownNames.includes(candidate));
  if (name === undefined) return;
  const suggestion = runCall(undefined, () => formatSuggestion(name, knownNames));
  const reason = `no run has the hyperparameter ${formatName(name)}${suggestion}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}
