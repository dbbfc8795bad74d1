// Lints an opened file, with the files beside it.
import { TensorProtoError } from "../base/errors.js";
import { parseTextDocument } from "../edit/parse-document.js";
import { type MessageSource, messageSources } from "../files/message-file.js";
import { readAssetChunks } from "../files/check.js";
import { open } from "../files/open.js";
import { requireOpenedFile } from "../files/opened.js";
import { WARMUP_PATH } from "../files/saved-model.js";
import type { OpenedFile, OpenedMessage, OpenedSavedModel } from "../files/types.js";
import { getBaseName } from "../io/file-system.js";
import { getTypeModel } from "../message/message-type.js";
import { findLabelMap } from "./find-label-map.js";
import { decodeText, locateFindings, resolveLintOptions } from "./lint-message.js";
import { RuleRunner } from "./run-rules.js";
import { MAX_WARMUP_RECORDS } from "./serving.js";
import { mayContainWindowsPath } from "./text.js";
import type { Finding, LintContext, LintOptions, WarmupFile } from "./types.js";

const WARMUP_TYPE = "tensorflow.serving.PredictionLog";

/**
 * Lints a result of `open`. For a pipeline config that was opened by its path, it also reads the
 * label map, unless `labelMap` is given. For a SavedModel, it reads the warm-up file.
 */
export async function lintFile(file: OpenedFile, options?: LintOptions): Promise<Finding[]> {
  const settings = resolveLintOptions(options);
  requireOpenedFile(file);
  const runner = new RuleRunner(settings);
  if (file.kind === "savedModel") runner.checkFile({ warmup: await inspectWarmupAsset(file) });
  else if (file.name === getBaseName(WARMUP_PATH))
    runner.checkFile({ warmup: await inspectWarmupFile(file, undefined) });
  if (file.kind !== "message") return runner.findings;
  return [...runner.findings, ...(await lintMessageFile(file, settings))];
}

async function lintMessageFile(file: OpenedMessage, options: LintContext): Promise<Finding[]> {
  const source: Partial<MessageSource> = messageSources.get(file) ?? {};
  const isText = (file.encoding === "text" || file.encoding === "json") && !file.literal;
  const text = isText ? source.input : undefined;
  const context = options.labelMap ? options : await findLabelMap(file, source.system);
  const runner = new RuleRunner(context, !!text && mayContainWindowsPath(decodeText(text)));
  runner.checkFile({ text });
  runner.checkMessage(getTypeModel(file.messageType), file.message);
  if (!text || file.encoding === "json" || runner.findings.length === 0) return runner.findings;
  const parseOptions = { ...source.options, onIgnored: undefined, type: file.messageType };
  return locateFindings(runner.findings, parseTextDocument(text, parseOptions));
}

async function inspectWarmupAsset({ assets }: OpenedSavedModel): Promise<WarmupFile | undefined> {
  const asset = assets.find(({ path }) => path === WARMUP_PATH);
  // An empty file has no records, which Serving accepts.
  if (!asset || asset.size === 0) return undefined;
  try {
    const file = await open(readAssetChunks(asset), { name: WARMUP_PATH });
    return await inspectWarmupFile(file, WARMUP_PATH).finally(file.close);
  } catch (error) {
    if (!(error instanceof TensorProtoError) || error.code === "UNREADABLE_FILE") throw error;
    return { assetPath: WARMUP_PATH, actual: "not a valid TFRecord file", recordCount: 0 };
  }
}

async function inspectWarmupFile(
  file: OpenedFile,
  assetPath: string | undefined,
): Promise<WarmupFile> {
  const createResult = (actual: string | undefined, recordCount = 0) => ({
    assetPath,
    actual,
    recordCount,
  });
  if (file.kind !== "records") return createResult(`one ${file.type ?? file.kind}, not records`);
  if (file.compression !== "none") return createResult(`compressed with ${file.compression}`);
  // A stream can be read only once, and belongs to the caller unless it is an asset's.
  const isReadable = assetPath !== undefined || file.size !== undefined;
  let recordCount = 0;
  for await (const batch of isReadable ? file.records({ raw: true }).batches() : []) {
    recordCount += batch.length;
    if (recordCount > MAX_WARMUP_RECORDS) break;
  }
  const hasType = [file.type, ...file.alternatives].includes(WARMUP_TYPE);
  if (hasType || (recordCount === 0 && !file.type)) return createResult(undefined, recordCount);
  return createResult(`a file of ${file.type ?? "other"} records`);
}
