// Imports JSON Lines. src/dataset/feature_lines.h has the parser.
import { copyError } from "../base/error-context.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { pickLimits } from "../base/options.js";
import { DTYPE_BY_KIND } from "../dataset/feature-columns.js";
import { Example, SequenceExample } from "../generated/messages.js";
import type { TaskOptions } from "../io/types.js";
import { frameRecords } from "../records/batch.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import { copyTextToWasm, readJsonResult } from "../wasm/transfer.js";
import type { ImportedRecords, ImportSession } from "./import-session.js";
import { checkRowLength, readText } from "./read-text.js";
import type { TableFile } from "./table-files.js";

/** The members of `LineFeature` for one chunk of lines. A flag is 0 or 1. */
interface LineFeature {
  readonly name: string;
  readonly isInFeatureLists: number;
  isFeatureList: number;
  kind: number;
  statedKind: number;
  hasNonFiniteName: number;
  readonly hasRounded: number;
}

/** Complete lines, and the number of lines before them. */
type Lines = readonly [text: string, lineOffset: number];

const [FLOAT_KIND, INT64_KIND] = [DTYPE_BY_KIND.indexOf("float32"), DTYPE_BY_KIND.indexOf("int64")];

/** Matches the first feature of an Example or a SequenceExample in ProtoJSON. */
const PROTO_JSON =
  /^\s*\{\s*"(features|context|feature_?[Ll]ists)"\s*:\s*\{\s*(\}\s*\}\s*$|"feature(_?[Ll]ist)?"\s*:\s*\{|\}\s*,\s*"feature_?[Ll]ists"\s*:\s*\{\s*"feature_?[Ll]ist"\s*:\s*\{)/m;

const getKey = ({ name, isInFeatureLists }: LineFeature) => `${isInFeatureLists}${name}`;

export async function readJsonLines(session: ImportSession): Promise<ImportedRecords> {
  const { options, selectedNames } = session;
  /** Runs `convert` on each chunk, and makes the line of an error relative to the file. */
  const convertChunks = <T>(passIndex: number, convert: (text: string) => T) =>
    session.readFiles(passIndex, 2, async function* (file, task) {
      for await (const [text, lineOffset] of readLines(file, options.encoding, task)) {
        yield addLineOffset(lineOffset, () => convert(text));
      }
    });

  const surveyed = new Map<string, LineFeature>();
  const chunks = convertChunks(0, (text) => {
    if (surveyed.size === 0 && PROTO_JSON.test(text)) return undefined;
    return runFullCall(options, () => {
      const core = getFullCore();
      core.resetLineFeatures(selectedNames !== undefined);
      for (const name of selectedNames ?? []) {
        for (const isList of [false, true])
          core.addLineFeature(...copyTextToWasm(name), isList, 0, isList, false, false);
      }
      return readJsonResult(core.surveyFeatureLines(...copyTextToWasm(text))) as LineFeature[];
    });
  });
  for await (const found of chunks) {
    if (!found) return { frames: convertChunks(1, (text) => encodeProtoJson(text, session)) };
    for (const feature of found) mergeFeature(surveyed, feature);
  }

  const features = new Map(
    [...surveyed].map(([key, { name, isInFeatureLists, isFeatureList, ...kinds }]) => {
      session.selectColumn(name);
      const kind = kinds.kind || kinds.statedKind || kinds.hasNonFiniteName * FLOAT_KIND;
      const feature = session.getFeature(name, isFeatureList > 0, DTYPE_BY_KIND[kind]);
      return [key, { feature, isInFeatureLists: isInFeatureLists > 0 }];
    }),
  );
  session.checkNames();
  const frames = convertChunks(1, (text) =>
    runFullCall(options, () => {
      const core = getFullCore();
      core.resetLineFeatures(true);
      for (const { feature, isInFeatureLists } of features.values()) {
        core.addLineFeature(
          ...copyTextToWasm(feature.name),
          isInFeatureLists,
          DTYPE_BY_KIND.indexOf(feature.dtype),
          feature.isFeatureList,
          feature.isDeclared,
          feature.hasRounded,
        );
      }
      const found = readJsonResult(core.encodeFeatureLines(...copyTextToWasm(text)));
      for (const update of found as LineFeature[]) {
        const entry = features.get(getKey(update));
        if (entry && update.hasRounded) entry.feature.hasRounded = true;
      }
      return takeOutput();
    }),
  );
  return { frames };
}

function mergeFeature(features: Map<string, LineFeature>, next: LineFeature): void {
  const feature = features.get(getKey(next)) ?? next;
  features.set(getKey(next), feature);
  const isWidened = feature.kind === INT64_KIND && next.kind === FLOAT_KIND;
  if (feature.kind === 0 || isWidened) feature.kind = next.kind;
  feature.statedKind ||= next.statedKind;
  feature.isFeatureList ||= next.isFeatureList;
  feature.hasNonFiniteName ||= next.hasNonFiniteName;
}

/** ProtoJSON states every type, so each line is converted by itself. */
function encodeProtoJson(text: string, { options }: ImportSession): Uint8Array {
  if (options.columns ?? options.dtypes) {
    const reason = "the lines are ProtoJSON, whose features are imported as they are stored";
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const limits = pickLimits(options);
  const records = text.split("\n").flatMap((line, index) => {
    if (line.trim() === "") return [];
    return addLineOffset(index, () =>
      /^\s*\{\s*"features"/.test(line)
        ? Example.encode(Example.fromJson(line, limits), limits)
        : SequenceExample.encode(SequenceExample.fromJson(line, limits), limits),
    );
  });
  const sizes = records.map((record) => record.length);
  const payloads = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
  records.reduce((offset, record) => (payloads.set(record, offset), offset + record.length), 0);
  return frameRecords(payloads, sizes);
}

function addLineOffset<T>(lineOffset: number, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof TensorProtoError) || error.line === undefined) throw error;
    throw copyError(error, { line: lineOffset + error.line });
  }
}

async function* readLines(
  { content, partitions }: TableFile,
  encoding: string | undefined,
  task: TaskOptions,
): AsyncGenerator<Lines> {
  if (partitions.length > 0) {
    const reason = `the directory name holds the column ${formatName(partitions[0][0])}, which JSON Lines cannot be joined with; import the files by their paths to omit it`;
    throw new TensorProtoError("UNSUPPORTED_FILE", reason);
  }
  let unfinished = "";
  let lineCount = 0;
  for await (const chunk of readText(content, encoding, task)) {
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) {
      yield [unfinished + chunk.slice(0, end), lineCount];
      unfinished = "";
      for (let i = 0; i < end; i = chunk.indexOf("\n", i) + 1) lineCount++;
    }
    unfinished += chunk.slice(end);
    checkRowLength(unfinished.length, `line ${lineCount + 1}`);
  }
  if (unfinished !== "") yield [unfinished, lineCount];
}
