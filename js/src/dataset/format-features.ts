import type { Options } from "../base/options.js";
import type * as messages from "../generated/messages.js";
import { Example, SequenceExample } from "../generated/models.js";
import { writeMessage } from "../marshal/write.js";
import type { MessageInit } from "../message/message-type.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { readTextResult } from "../wasm/transfer.js";
import type { StatedDtypes } from "./stated-dtypes.js";

/**
 * Returns a function that formats a record as one line of `{ feature: values }` JSON, or `undefined`
 * if `typeName` is neither Example nor SequenceExample.
 */
export function createFeatureFormatter(
  typeName: string,
  options: Options,
  stated: StatedDtypes,
): ((record: unknown) => string) | undefined {
  const type = [Example, SequenceExample].find(({ name }) => name === typeName);
  if (!type) return undefined;
  return (record) => {
    const line = runFullCall(options, () => {
      const message = writeMessage(type, record, "printer", options);
      return readTextResult(getFullCore().printFeatures(type.getAddress(), message));
    });
    addRecordValues(stated, record as RecordInit);
    return line;
  };
}

type RecordInit = MessageInit<messages.Example & messages.SequenceExample>;

function addRecordValues(stated: StatedDtypes, record: RecordInit): void {
  function addFeature(name: string, isList: boolean, feature?: MessageInit<messages.Feature>) {
    const { floatList, int64List, bytesList } = feature ?? {};
    const list = floatList ?? int64List ?? bytesList;
    const dtype = floatList ? "float32" : int64List ? "int64" : "string";
    if (list) stated.addValues(name, isList, dtype, (list.value ?? []) as unknown[]);
  }
  const features = (record.features ?? record.context)?.feature ?? {};
  for (const name in features) addFeature(name, false, features[name]);
  for (const [name, list] of Object.entries(record.featureLists?.featureList ?? {})) {
    for (const step of list.feature ?? []) addFeature(name, true, step);
  }
}
