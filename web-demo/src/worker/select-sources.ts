// Decides which of the sources in a drop is opened, and whether two are compared.
import { discoverSources } from "tensorproto";
import { readLabelMap } from "./config/label-map.ts";
import type { Source, SourceFile } from "./source.ts";

export interface SourceList {
  /** The first is the one to open. */
  readonly sources: readonly Source[];
  /** Whether the first two are compared. */
  readonly isCompared: boolean;
}

/** The files that describe a checkpoint or a dataset beside them. */
const COMPANION_FILES = {
  checkpoint: /^checkpoint$|\.meta$/,
  dataset: /^(dataset_info|features)\.json$|\.labels\.txt$|\.pbtxt$/,
};
const SHARD_INDEX = /-\d+(?=-of-\d)|(?<=^part-([mr]-)?)\d+/;

const getSourceId = ({ kind, name }: Source) => `${kind}/${name}`;

function removeDuplicates(sources: readonly Source[]): Source[] {
  return [...Map.groupBy(sources, getSourceId).values()].map(([first]) => first);
}

/** Lists the sources in `files`. The first is the default. */
async function listSources(files: readonly SourceFile[]): Promise<Source[]> {
  const discovered = await discoverSources(files, { includeDirectories: true });
  if (discovered.length === 0) throw new Error("The directory has no files, or only hidden ones.");
  const sources = discovered.map(({ name, kind, source: members }): Source => {
    // One shard opens as a file, which also reads records of other types than Example.
    const isDirectory = members.length > 1 || kind === "logDirectory";
    const isTree = kind === "logDirectory" || (kind === "dataset" && isDirectory);
    const hasDirectoryName = !isTree || name !== members[0].path;
    return {
      name: !isDirectory ? members[0].path : hasDirectoryName ? name : formatFileNames(members),
      kind: isTree ? kind : "file",
      discoveredKind: kind,
      files: members,
      isDirectory,
    };
  });
  return removeDuplicates(sources);
}

function formatFileNames(files: readonly SourceFile[]): string {
  return files[0].path + (files.length > 1 ? ` and ${files.length - 1} more` : "");
}

export async function selectSources(files: readonly SourceFile[]): Promise<SourceList> {
  const sources = await listSources(files);
  const items = await listDroppedItems(files, sources);
  if (items.length !== 2) return { sources, isCompared: false };
  const [first, second] = [await listSources(items[0]), await listSources(items[1])];
  // Of a training directory and a checkpoint, the checkpoints are compared.
  const kinds = new Set(second.map(({ discoveredKind }) => discoveredKind));
  const source =
    first.find(({ discoveredKind: kind }) => kind !== "file" && kinds.has(kind)) ?? first[0];
  const other = findCounterpart(second, source.discoveredKind);
  const createList = (pair: Source[], isCompared: boolean) => ({
    sources: removeDuplicates([...pair, ...sources, ...first, ...second]),
    isCompared,
  });
  if (await isConfigWithLabelMap(source, other)) return createList([source, other], false);
  if (await isConfigWithLabelMap(other, source)) return createList([other, source], false);
  return createList([source, other], true);
}

/** Lists the sources in `files`, starting with the one to compare with a source of `kind`. */
export async function listCounterparts(
  files: readonly SourceFile[],
  kind: Source["discoveredKind"],
): Promise<Source[]> {
  const sources = await listSources(files);
  return removeDuplicates([findCounterpart(sources, kind), ...sources]);
}

function findCounterpart(sources: readonly Source[], kind: Source["discoveredKind"]): Source {
  return (
    sources.find(({ discoveredKind }) => kind !== "file" && discoveredKind === kind) ?? sources[0]
  );
}

/** Returns the files of each dropped directory, and of each source among the other files. */
async function listDroppedItems(
  files: readonly SourceFile[],
  sources: readonly Source[],
): Promise<SourceFile[][]> {
  const filesByDirectory = Map.groupBy(files, ({ path }) => path.slice(0, path.indexOf("/") + 1));
  const looseFiles = filesByDirectory.get("");
  filesByDirectory.delete("");
  const items = [...filesByDirectory.values()];
  if (looseFiles) {
    const companions = Object.entries(COMPANION_FILES).filter(([kind]) =>
      sources.some(
        ({ discoveredKind, files }) => discoveredKind === kind && looseFiles.includes(files[0]),
      ),
    );
    const members = (await discoverSources(looseFiles)).filter(
      ({ name }) => !companions.some(([, pattern]) => pattern.test(name)),
    );
    const shardSets = Map.groupBy(members, ({ name }) => name.replace(SHARD_INDEX, "\0"));
    for (const set of shardSets.values()) items.push(set.flatMap(({ source }) => source));
  }
  if (items.length !== 2) return items;
  return items.sort(([a], [b]) => files.indexOf(a) - files.indexOf(b));
}

/** Such a pair is not compared: lint checks the pipeline config against the label map. */
async function isConfigWithLabelMap(config: Source, labelMap: Source): Promise<boolean> {
  if (!config.name.endsWith(".config") || !labelMap.name.endsWith(".pbtxt")) return false;
  return Boolean((await readLabelMap(labelMap.files[0].file))?.item.length);
}
