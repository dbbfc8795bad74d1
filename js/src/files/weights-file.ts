// Opens safetensors, .npz and TensorFlow.js files, and the zip archives that are not .npz files.
import { TensorProtoError } from "../base/errors.js";
import { pickLimits } from "../base/options.js";
import type { FileProbe } from "../detect/probe.js";
import { type ArchiveEntry, isMacMetadata, listZipEntries } from "../io/archive.js";
import { type FileSystem, getBaseName } from "../io/file-system.js";
import type { StoredFile } from "../io/stored-file.js";
import { listZipMembers } from "../io/zip.js";
import { isNpz, openNpz } from "../weights/npz.js";
import { openSafetensors } from "../weights/safetensors.js";
import { openTfjsWeights, parseTfjsManifest } from "../weights/tfjs.js";
import { createOpenedWeights } from "./opened.js";
import type { Settings } from "./settings.js";
import type { OpenedFile, OpenedWeights } from "./types.js";

/** Only the outermost file gets this function, so an archive inside an archive is not opened. */
export type OpenArchive = (
  entries: readonly ArchiveEntry[],
  format: NonNullable<OpenedFile["archive"]>["format"],
  settings: Settings,
) => Promise<OpenedFile>;

export async function openSafetensorsFile(
  file: StoredFile,
  head: Uint8Array,
  settings: Settings,
): Promise<OpenedWeights> {
  checkNoType("a safetensors file", settings);
  const weights = await openSafetensors(file, head, pickLimits(settings));
  return createOpenedWeights(weights, getBaseName(file.path));
}

export async function openZipFile(
  file: StoredFile,
  probe: FileProbe,
  settings: Settings,
  openArchive: OpenArchive | undefined,
): Promise<OpenedFile> {
  const members = (await listZipMembers(file)).filter(({ path }) => !isMacMetadata(path));
  if (isNpz(members)) {
    checkNoType("a .npz file", settings);
    return createOpenedWeights(await openNpz(members, file.size, settings), getBaseName(file.path));
  }
  if (!openArchive) throw probe.error as Error;
  return openArchive(await listZipEntries(members, file.size, settings), "zip", settings);
}

/** Returns `undefined` unless `bytes`, the content of `file`, are a model.json or a manifest. */
export async function findTfjsModel(
  file: StoredFile,
  bytes: Uint8Array,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedWeights | undefined> {
  const index = settings.type === undefined ? parseTfjsManifest(bytes, settings) : undefined;
  if (!index) return undefined;
  const weights = await openTfjsWeights(index, file, system, pickLimits(settings));
  return createOpenedWeights(weights, getBaseName(file.path));
}

function checkNoType(description: string, { type }: Settings): void {
  if (type === undefined) return;
  const reason = `the input is ${description}, which holds tensors and no message`;
  throw new TensorProtoError("WRONG_TYPE", reason, { hint: "omitType" });
}
