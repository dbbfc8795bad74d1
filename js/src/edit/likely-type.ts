// Detection loads every schema, which takes several times as long as editing a config. A text that
// starts with a distinctive field, and that parses as that field's type, does not need it.
import { decodeText } from "../base/utf8.js";
import { StringIntLabelMap, TrainEvalPipelineConfig } from "../generated/ecosystem.js";
import {
  BatchingParameters,
  ConfigProto,
  GraphDef,
  ModelServerConfig,
  SavedModel,
} from "../generated/messages.js";
import type { AnyMessageType } from "../message/message-type.js";

const HEAD_LENGTH = 2048;

/** Returns the name of the first field, if `source` starts as text format does. */
export function findFirstFieldName(source: string | Uint8Array): string | undefined {
  const head =
    typeof source === "string"
      ? source.slice(0, HEAD_LENGTH)
      : decodeText(source.subarray(0, HEAD_LENGTH));
  return /^(?:\s|#[^\n]*\n)*(\w+)\s*[:{<]/.exec(head)?.[1];
}

export function findLikelyType(firstFieldName: string): AnyMessageType | undefined {
  const rows: [names: RegExp, type: unknown][] = [
    [/^(?:model|(?:train|eval)_(?:config|input_reader))$/, TrainEvalPipelineConfig],
    [/^item$/, StringIntLabelMap],
    [/^model_config_list$/, ModelServerConfig],
    [/^max_batch_size$/, BatchingParameters],
    [/^(?:(?:gpu|graph)_options|device_count|\w+_(?:placement|parallelism_threads))$/, ConfigProto],
    [/^node$/, GraphDef],
    [/^saved_model_schema_version$/, SavedModel],
  ];
  return rows.find(([names]) => names.test(firstFieldName))?.[1] as AnyMessageType | undefined;
}
