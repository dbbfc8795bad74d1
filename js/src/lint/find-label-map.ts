import { TensorProtoError } from "../base/errors.js";
import type { OpenedMessage } from "../files/types.js";
import { StringIntLabelMap, TrainEvalPipelineConfig } from "../generated/ecosystem.js";
import { type FileSystem, findFile, getBaseName, joinPath } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import { readRange } from "../io/stored-file.js";
import { getTypeModel } from "../message/message-type.js";
import { convertToBuiltin } from "./run-rules.js";
import type { LintContext } from "./types.js";

const MAX_LABEL_MAP_BYTES = 0x100_0000;

/** Reads the label map of a pipeline config. It is no error if there is none. */
export async function findLabelMap(
  { type, messageType, message, path }: OpenedMessage,
  system: FileSystem | undefined,
): Promise<LintContext> {
  if (type !== TrainEvalPipelineConfig.typeName || !system || path === undefined) return {};
  const config = (convertToBuiltin(getTypeModel(messageType), message) ??
    {}) as Partial<TrainEvalPipelineConfig>;
  const directory = getDirectoryPath(path);
  const declaredPaths = [config.trainInputReader, ...(config.evalInputReader ?? [])].flatMap(
    (reader) => (reader?.labelMapPath ? reader.labelMapPath : []),
  );
  // A config is often written for another machine, or for another working directory.
  const candidates = declaredPaths.flatMap((declaredPath) => [
    /^(\/|[A-Za-z]:)/.test(declaredPath) ? declaredPath : joinPath(directory, declaredPath),
    joinPath(directory, getBaseName(declaredPath) ?? ""),
  ]);
  const names = (await ignoreReadError(system.list(directory === "" ? "." : directory))) ?? [];
  const siblings = names.filter((name) => /^(?!\.).*label.*\.pbtxt$/i.test(name));
  if (siblings.length === 1) candidates.push(joinPath(directory, siblings[0]));
  for (const labelMapPath of new Set(candidates)) {
    const labelMap = await ignoreReadError(readLabelMap(system, labelMapPath));
    if (labelMap) return { labelMap, labelMapPath };
  }
  return {};
}

async function readLabelMap(
  system: FileSystem,
  path: string,
): Promise<StringIntLabelMap | undefined> {
  const file = await findFile(system, path);
  if (!file || file.size > MAX_LABEL_MAP_BYTES) return undefined;
  return StringIntLabelMap.fromText(await readRange(file, 0, file.size));
}

/** Errors in other files are reported when those are checked. */
async function ignoreReadError<T>(result: Promise<T>): Promise<T | undefined> {
  try {
    return await result;
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}
