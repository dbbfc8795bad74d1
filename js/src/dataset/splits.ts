// Divides the files of a directory into splits, by their names.
import { formatName, TensorProtoError } from "../base/errors.js";
import { getBaseName, splitPath } from "../io/file-system.js";
import { parseShardName } from "./shard-names.js";

const SPLIT_WORD =
  /(?<![a-z])(train(ing)?|test(ing)?|val(id(ation)?)?|eval(uation)?|dev|holdout)(?=(data)?(set)?(?![a-z]))/gi;
/** The name of the files that have no sign of a split. */
const DEFAULT_SPLIT = "default";
const MAX_LISTED_SPLITS = 12;

/** Groups `files` by their relative paths. Each key is a split name. */
export function groupBySplit<File>(
  files: readonly File[],
  getPath: (file: File) => string,
): Map<string, File[]> {
  const groups = [...Map.groupBy(files, (file) => getSplitPath(getPath(file)))];
  const shortNames = groups.map(([path]) => findSplitWord(path) ?? path);
  const isShortNameUnique = new Set(shortNames).size === groups.length;
  return new Map(
    groups.flatMap(([path, members], index) =>
      separateShardSets(isShortNameUnique ? shortNames[index] : path, members, getPath),
    ),
  );
}

/** `train@8` and `train_small@2` are two splits, but sets whose names differ only in digits are one. */
function separateShardSets<File>(
  name: string,
  files: File[],
  getPath: (file: File) => string,
): [string, File[]][] {
  const getPrefix = (file: File) => parseShardName(getPath(file))?.prefix;
  const patterns = new Set(files.map((file) => getBaseName(getPrefix(file))?.replace(/\d+/g, "0")));
  if (patterns.size === 1 || patterns.has(undefined)) return [[name, files]];
  return [...Map.groupBy(files, (file) => getPrefix(file) ?? name)];
}

/** Returns the directory of a file, followed by its split word or the prefix of its shard set. */
function getSplitPath(path: string): string {
  // Spark's partition directories, such as date=2024-01-31, belong to one dataset.
  const directories = splitPath(path)
    .slice(0, -1)
    .filter((segment) => !segment.includes("=") || findSplitWord(segment) !== undefined);
  const name = getBaseName(path) ?? "";
  const label = findSplitWord(name) ?? parseShardName(name)?.prefix;
  return [...directories, ...(label ? [label] : [])].join("/") || DEFAULT_SPLIT;
}

function findSplitWord(path: string): string | undefined {
  const words = path.replace(/([a-z])(?=[A-Z])/g, "$1 ");
  return words.match(SPLIT_WORD)?.at(-1);
}

/** Returns `requested`, or else the only one of `names`. */
export function chooseSplit(names: readonly string[], requested: string | undefined): string {
  if (requested === undefined ? names.length === 1 : names.includes(requested)) {
    return requested ?? names[0];
  }
  const listed = names.slice(0, MAX_LISTED_SPLITS).map(formatName).join(", ");
  const expected = listed + (names.length > MAX_LISTED_SPLITS ? " and more" : "");
  const reason =
    requested === undefined
      ? `the dataset has ${names.length} splits: ${expected}`
      : `the dataset has no split ${formatName(requested)}, only ${expected}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, { expected, hint: "chooseSplit" });
}
