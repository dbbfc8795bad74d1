import type { OpenedFile } from "tensorproto";

/** Lists the files that a SavedModel's graph or a manifest requires but that were not opened with it. */
export async function listMissingFiles(file: OpenedFile): Promise<readonly string[]> {
  const model = file.kind === "message" ? await file.openModel?.() : file;
  return model && "missingFiles" in model ? model.missingFiles : [];
}

export async function findMissingCheckpoint(file: OpenedFile): Promise<string | undefined> {
  return (await listMissingFiles(file)).find((path) => path.endsWith("variables.index"));
}
