import { isBorrowed } from "../base/borrowed-buffers.js";
import type { ParseOptions } from "../base/options.js";
import { UniqueNames } from "../base/unique-names.js";
import { detectMessage } from "../detect/index.js";
import type { FileSystem } from "../io/file-system.js";
import { getTypeModel } from "../message/message-type.js";
import { createRecords } from "../records/iterate.js";
import type { Records } from "../records/types.js";
import type { TensorEntry } from "../tensor/entry.js";
import { listTensors } from "../tensor/message-tensors.js";
import { createFileDefaults, createTensorLister } from "./opened.js";
import { getInheritedOptions, type Settings } from "./settings.js";
import type { OpenedMessage } from "./types.js";

/** What an `OpenedMessage` was read from, which the linter needs. */
export interface MessageSource {
  readonly input: Uint8Array;
  readonly options: ParseOptions;
  readonly system: FileSystem | undefined;
}

export const messageSources = /* @__PURE__ */ new WeakMap<OpenedMessage, MessageSource>();

/** Opens the content of a file that holds one message. */
export function openMessage(
  input: Uint8Array,
  stored: Pick<OpenedMessage, "name" | "size">,
  settings: Settings,
  system?: FileSystem,
): OpenedMessage {
  const detected = detectMessage(input, settings);
  const { type, encoding, literal, content } = detected;
  // The caller may reuse its buffer once `open` has resolved.
  if (isBorrowed(input)) content.getMessage();
  const file: OpenedMessage = {
    ...createFileDefaults(),
    ...stored,
    kind: "message",
    encoding,
    literal,
    type: type.typeName,
    messageType: type,
    alternatives: detected.alternatives,
    isCertain: detected.certain,
    get message() {
      return content.getMessage();
    },
    set message(value) {
      Object.defineProperty(this, "message", { value, writable: true });
    },
    get bytes() {
      return content.getBytes();
    },
    tensors: createTensorLister((kind) =>
      kind === "variable" ? [] : listMessageTensors(file, [], settings),
    ),
    // Zero bytes are also a valid file of no records.
    ...(input.length === 0 && { records: createEmptyRecords }),
    parseAs(otherType) {
      const { name, path, archive, size, compression } = file;
      const otherSettings = { ...settings, type: otherType as Settings["type"] };
      return Object.assign(openMessage(input, { name, size }, otherSettings, system), {
        path,
        archive,
        compression,
      });
    },
  };
  messageSources.set(file, { input, options: settings, system });
  return file;
}

function createEmptyRecords(): Records<never> {
  async function* readBatches(): AsyncGenerator<never[], undefined> {}
  return createRecords({ type: undefined, readBatches, release: undefined });
}

/** Lists the tensors of a message under names that differ from those of `variables`. */
export function listMessageTensors(
  { messageType, message }: OpenedMessage,
  variables: readonly TensorEntry[],
  settings: Settings,
): TensorEntry[] {
  const names = new UniqueNames(variables.map(({ name }) => name));
  return listTensors(getTypeModel(messageType), message, names, getInheritedOptions(settings));
}
