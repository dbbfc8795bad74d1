// The report on a message, a model or a checkpoint.
import { escapeText, summarizeModel, type TensorEntry, TensorProtoError } from "tensorproto";
import type { Input, InputReader } from "../input.js";
import { listTensors } from "../select.js";
import { describeUnknownFields } from "../unknown-fields.js";
import { truncateMessageText } from "../view/message.js";
import { formatGraph } from "../view/model.js";
import {
  toEntryJson,
  formatEntryTable,
  formatEntryTotals,
  readEntry,
  computeStatistics,
  formatTensor,
  formatEntryValues,
} from "../view/tensor.js";
import { formatOmission, formatSection } from "../view/text.js";
import { findSlowestOps, formatSlowestOps } from "./profile.js";
import type { Report, ReportStyle } from "./report.js";

const MODEL_TYPES = ["tensorflow.SavedModel", "tensorflow.MetaGraphDef", "tensorflow.GraphDef"];
const MAX_LINES = 500;
const MAX_METADATA_LENGTH = 200;
const MAX_LISTED_TENSORS = 20;
/** A message with more tensors than this, such as a trace, gets a list instead of their values. */
const MAX_TENSORS_WITH_VALUES = 8;

export async function createContentsReport(
  input: Input,
  reader: InputReader,
  { all = false }: ReportStyle,
): Promise<Report> {
  const { file } = input;
  const { type = "", messageType, message } = file;
  const missingFiles = "missingFiles" in file ? file.missingFiles : undefined;
  const variables = await listTensors(input, "variable").catch((error: unknown) => {
    // The report names a missing checkpoint among `missingFiles`.
    if (missingFiles?.length && error instanceof TensorProtoError) return undefined;
    throw error;
  });
  const getTensorsJson = async () => ({
    tensors: (await listTensors(input, variables ? undefined : "constant")).map(toEntryJson),
  });
  const variableLines = formatEntryList(
    variables ?? [],
    "variable",
    all ? Infinity : MAX_LISTED_TENSORS,
  );
  const missingLines = formatSection(
    "Missing files",
    missingFiles?.map((path) => escapeText(path)) ?? [],
  );
  if (file.kind === "weights") {
    const { metadata } = file;
    const metadataLines = Object.entries(metadata).map(([key, value]) =>
      escapeText(`${key}: ${all ? value : value.slice(0, MAX_METADATA_LENGTH)}`),
    );
    return {
      formatLines: () => [
        ...formatSection("Metadata", metadataLines),
        ...variableLines,
        ...missingLines,
      ],
      getJson: async () => ({ metadata, missingFiles, ...(await getTensorsJson()) }),
    };
  }
  if (!messageType || !message) {
    return { formatLines: () => variableLines, getJson: getTensorsJson };
  }

  const { limits } = reader;
  const formatText = () =>
    truncateMessageText(messageType.toText(message, limits), all ? Infinity : MAX_LINES);
  const getMessageJson = () => ({
    unknown: describeUnknownFields(input.file, limits),
    message: JSON.parse(messageType.toJson(message, { ...limits, ignoreUnknown: true })) as unknown,
  });
  if (MODEL_TYPES.includes(type)) {
    const { graphs } = summarizeModel(message);
    const hasConstants = graphs.some(({ ops }) => ops.some(({ op }) => op === "Const"));
    return {
      formatLines: () => [
        ...graphs.flatMap((graph) => formatGraph(graph, all)),
        ...variableLines,
        ...missingLines,
        ...(hasConstants ? ["", "`tensorproto tensors` lists the constants."] : []),
        ...(all ? ["", ...formatText()] : []),
      ],
      getJson: async () => ({
        graphs,
        missingFiles,
        ...(await getTensorsJson()),
        ...(all && getMessageJson()),
      }),
    };
  }
  const slowestOps = findSlowestOps(file, limits);
  if (slowestOps) {
    return {
      formatLines: () => [
        ...formatSlowestOps(slowestOps, all),
        ...(all ? ["", ...formatText()] : []),
      ],
      getJson: async () => ({ slowestOps, ...(await getTensorsJson()), ...getMessageJson() }),
    };
  }
  const entries = await listTensors(input);
  if (type === "tensorflow.TensorProto") {
    const tensor = await readEntry(entries[0]);
    const { dtype, shape } = tensor;
    return {
      formatLines: () => formatTensor(tensor, all),
      getJson: () => ({ dtype, shape, ...computeStatistics(tensor), ...getMessageJson() }),
    };
  }
  return {
    async *formatLines() {
      yield* formatText();
      if (!all && entries.length > MAX_TENSORS_WITH_VALUES) {
        yield* formatEntryList(entries, "tensor", MAX_LISTED_TENSORS);
      } else if (entries.length > 0) {
        yield "";
        yield* formatEntryValues(entries, all);
      }
    },
    getJson: () => ({ tensors: entries.map(toEntryJson), ...getMessageJson() }),
  };
}

function formatEntryList(entries: TensorEntry[], noun: string, maxCount: number): string[] {
  return formatSection(formatEntryTotals(entries, noun), [
    ...formatEntryTable(entries.slice(0, maxCount)),
    ...formatOmission(entries.length - maxCount, noun, "`tensorproto tensors` lists them"),
  ]);
}
