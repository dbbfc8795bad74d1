// A decoded message as the nodes of a tree.
import {
  type AnyMessage,
  type AnyMessageType,
  type FieldInfo,
  type Schema,
  TensorProtoError,
} from "tensorproto";
import { formatQuantity, createRange } from "../../ui/format.ts";
import type { Children, Content, TreeNode } from "./node.ts";
import { type Span, findFieldSpans } from "./spans.ts";
import { isSet, quoteText, type Scalar, createScalarContent } from "./scalars.ts";
import { createUnknownNodes } from "./unknown-nodes.ts";

const PREVIEWED_FIELDS = 3;
const PREVIEWED_ELEMENTS = 12;
const PREVIEW_LENGTH = 60;
const MAP_VALUE = 2;
const ANY = "google.protobuf.Any";

export class NodeFactory {
  readonly #schema: Schema;
  readonly #types = new Map<string, AnyMessageType>();

  constructor(schema: Schema) {
    this.#schema = schema;
  }

  createMessageContent(
    type: AnyMessageType,
    message: AnyMessage,
  ): Content & { children: Children } {
    const setFields = type.fields.filter((field) => isSet(field, message[field.property]));
    const unknown = message.$unknown ? createUnknownNodes(message.$unknown) : [];
    const presentCount = setFields.length + unknown.length;
    const getChild = (index: number) => {
      if (index < setFields.length) return this.#createFieldNode(type, setFields[index], message);
      if (index < presentCount) return unknown[index - setFields.length];
      return createDefaultNode(
        type,
        type.fields.filter((field) => !setFields.includes(field))[index - presentCount],
      );
    };
    const getCount = (withDefaults: boolean) =>
      withDefaults ? type.fields.length + unknown.length : presentCount;
    return {
      token: "note",
      formatText: () => formatPreview(setFields, message, presentCount),
      children: { getCount, getChild },
    };
  }

  #createFieldNode(type: AnyMessageType, field: FieldInfo, message: AnyMessage): TreeNode {
    return {
      name: field.name,
      field,
      owner: type.typeName,
      findSpans: (bytes, parentSpans) => findFieldSpans(bytes, parentSpans, field.number),
      ...this.#createFieldContent(type, field, message),
    };
  }

  #createFieldContent(type: AnyMessageType, field: FieldInfo, message: AnyMessage): Content {
    const value = message[field.property];
    if (field.label === "map")
      return this.#createMapContent(type, field, value as Record<string, unknown>);
    if (field.label === "repeated")
      return this.#createListContent(type, field, value as ArrayLike<unknown>);
    const isPacked = type.typeName === ANY && field.name === "value";
    return (
      (isPacked ? this.#unpackAny(message) : undefined) ?? this.#createValueContent(field, value)
    );
  }

  #createValueContent(field: FieldInfo, value: unknown): Content {
    if (field.type !== "message") return createScalarContent(field, value as Scalar);
    return this.createMessageContent(this.#getType(field.typeName ?? ""), value as AnyMessage);
  }

  #createListContent(type: AnyMessageType, field: FieldInfo, list: ArrayLike<unknown>): Content {
    const getChild = (index: number): TreeNode => ({
      name: `[${index}]`,
      field,
      owner: type.typeName,
      findSpans: (_, parentSpans) => findElementSpans(field, parentSpans, index, list.length),
      ...this.#createValueContent(field, list[index]),
    });
    const areNumbers = ArrayBuffer.isView(list);
    const formatText = () => {
      if (field.type === "message") return formatQuantity(list.length, "item");
      const first = createRange(0, Math.min(list.length, PREVIEWED_ELEMENTS));
      const previewText = first.map((i) => getChild(i).formatText(PREVIEW_LENGTH)).join(", ");
      return first.length < list.length
        ? `${formatQuantity(list.length, "item")}: [${previewText}, …]`
        : `[${previewText}]`;
    };
    return {
      token: "note",
      formatText,
      children: { getCount: () => list.length, getChild, areNumbers },
    };
  }

  #createMapContent(type: AnyMessageType, field: FieldInfo, map: Record<string, unknown>): Content {
    const keys = Object.keys(map);
    const hasKey = (entry: Uint8Array, key: string) =>
      Object.hasOwn(type.decode(entry)[field.property] as object, key);
    const getChild = (index: number): TreeNode => ({
      name: `[${field.keyType === "string" ? quoteText(keys[index], 200) : keys[index]}]`,
      field,
      owner: type.typeName,
      findSpans(bytes, parentSpans) {
        const entry = parentSpans.findLast(({ start, end }) =>
          hasKey(bytes.subarray(start, end), keys[index]),
        );
        return entry ? [entry] : [];
      },
      findChildSpans: (bytes, ownSpans) => findFieldSpans(bytes, ownSpans, MAP_VALUE),
      ...this.#createValueContent(field, map[keys[index]]),
    });
    const formatText = () => formatQuantity(keys.length, "entry", "entries");
    return { token: "note", formatText, children: { getCount: () => keys.length, getChild } };
  }

  /** Returns the message inside an Any, if its type is known and its bytes decode. */
  #unpackAny({ typeUrl, value }: AnyMessage): Content | undefined {
    try {
      const type = this.#getType(String(typeUrl).replace(/.*\//, ""));
      return this.createMessageContent(type, type.decode(value as Uint8Array));
    } catch (error) {
      if (error instanceof TensorProtoError) return undefined;
      throw error;
    }
  }

  #getType(name: string): AnyMessageType {
    const type = this.#types.get(name) ?? this.#schema.messageType(name);
    this.#types.set(name, type);
    return type;
  }
}

/** Formats the first scalar fields, which usually identify a node or variable. */
function formatPreview(
  setFields: readonly FieldInfo[],
  message: AnyMessage,
  count: number,
): string {
  const scalarTexts = setFields
    .filter(({ type, label }) => type !== "message" && label !== "repeated" && label !== "map")
    .slice(0, PREVIEWED_FIELDS)
    .map((field) => {
      const { formatText } = createScalarContent(field, message[field.property] as Scalar);
      return `${field.name}: ${formatText(PREVIEW_LENGTH)}`;
    });
  if (scalarTexts.length === 0) return count === 0 ? "{ }" : formatQuantity(count, "field");
  return `{ ${[...scalarTexts, ...(scalarTexts.length < count ? ["…"] : [])].join(", ")} }`;
}

function createDefaultNode({ typeName }: AnyMessageType, field: FieldInfo): TreeNode {
  const absent = field.label === "map" || field.label === "repeated" ? "empty" : "not set";
  const content: Content =
    field.default === undefined || field.oneof !== undefined
      ? { token: "note", formatText: () => absent }
      : createScalarContent(field, field.default);
  return {
    name: field.name,
    field,
    owner: typeName,
    mark: "default",
    findSpans: () => [],
    ...content,
  };
}

/** Packed varints differ in size, so each of them gets the span of the entire packed field. */
function findElementSpans(field: FieldInfo, spans: readonly Span[], index: number, count: number) {
  if (spans.length === count) return [spans[index]];
  if (spans.length !== 1 || !/float|double|fixed/.test(field.type)) return spans;
  const [{ payloadStart, payloadEnd }] = spans;
  const size = (payloadEnd - payloadStart) / count;
  const [start, end] = [payloadStart + index * size, payloadStart + (index + 1) * size];
  return [{ start, payloadStart: start, payloadEnd: end, end }];
}
