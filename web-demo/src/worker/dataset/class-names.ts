// The names of class IDs, from the files beside a dataset's shards.
import { readLabelMap } from "../config/label-map.ts";
import type { SourceFile } from "../source.ts";
import type { FindClassName } from "./boxes.ts";

const MAX_LABEL_FILE_BYTES = 2e6;
/** TensorFlow Datasets names the file after the feature, with "-" in place of "/". */
const LABEL_FILE = /([^/]*)\.labels\.txt$/;

export async function loadClassNames(files: readonly SourceFile[]): Promise<FindClassName> {
  const namesByFeature = new Map<string, string[]>();
  for (const { path, file } of files) {
    const feature = LABEL_FILE.exec(path)?.[1];
    if (feature === undefined || file.size > MAX_LABEL_FILE_BYTES) continue;
    namesByFeature.set(feature, (await file.text()).trimEnd().split(/\r?\n/));
  }
  // With several label maps, it is unknown which one applies.
  const mapFiles = files.filter(({ path }) => path.endsWith(".pbtxt"));
  const labelMap = mapFiles.length === 1 ? await readLabelMap(mapFiles[0].file) : undefined;
  const namesById = new Map(labelMap?.item.map((item) => [item.id, item.displayName ?? item.name]));
  return (feature, id) =>
    feature === "image/object/class/label"
      ? namesById.get(Number(id))
      : namesByFeature.get(feature.replaceAll("/", "-"))?.[Number(id)];
}
