// Resolves the path of a difference to the TensorProto that it names.
import { TensorProto } from "../generated/messages.js";
import type { AnyMessage } from "../message/message-type.js";
import type { TypeModel } from "../schema/model.js";

/** A field name, and an index or a quoted name. */
const PATH_SEGMENT = /(\w+)(?:\[(?:(-?\d+)|"((?:[^"\\]|\\["\\])*)")\])?(?:\.|$)/gy;

/** Finds the TensorProtos of one message by the paths that `diff` gives. */
export class TensorFinder {
  readonly #nameIndexes = new Map<readonly AnyMessage[], Map<unknown, AnyMessage>>();

  constructor(
    readonly type: TypeModel,
    readonly message: AnyMessage,
  ) {}

  /** Returns `undefined` for any other value, and for a path that is truncated or enters an Any. */
  findTensor(path: string): TensorProto | undefined {
    let { type } = this;
    let message: AnyMessage | undefined = this.message;
    let parsedLength = 0;
    for (const match of path.matchAll(PATH_SEGMENT)) {
      const [segment, fieldName, index, quoted] = match as unknown as [
        string,
        string,
        string?,
        string?,
      ];
      const field = type.getLayout().fields.find(({ info }) => info.name === fieldName);
      if (!message || field?.value.storage !== "message") return undefined;
      const value: unknown = message[field.property];
      const key = index ?? quoted?.replace(/\\(.)/g, "$1");
      if (key === undefined) message = field.isRepeated ? undefined : (value as AnyMessage);
      else if (field.isRepeated && index === undefined) message = this.#findByName(value, key);
      else message = (value as Partial<Record<string, AnyMessage>> | undefined)?.[key];
      type = field.value.message;
      parsedLength += segment.length;
    }
    const isTensor = parsedLength === path.length && type.name === TensorProto.typeName;
    return isTensor ? (message as TensorProto | undefined) : undefined;
  }

  #findByName(value: unknown, name: string): AnyMessage | undefined {
    const list = value as AnyMessage[];
    const getName = (element: AnyMessage) =>
      element.name ?? (element.signature as AnyMessage | undefined)?.name;
    const index = this.#nameIndexes.get(list) ?? new Map(list.map((each) => [getName(each), each]));
    this.#nameIndexes.set(list, index);
    return index.get(name);
  }
}
