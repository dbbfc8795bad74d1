// Finds every TensorProto in a message.
import { formatName } from "../base/errors.js";
import { checkOptions } from "../wasm/check-options.js";
import { type FunctionDef, type NodeDef, TensorProto } from "../generated/messages.js";
import type { AnyMessage } from "../message/message-type.js";
import type { Limits } from "../base/options.js";
import type { FieldModel, TypeModel } from "../schema/model.js";
import { decodeTensor } from "./decode.js";
import { addErrorContext } from "../base/error-context.js";
import type { UniqueNames } from "../base/unique-names.js";
import { getDtype, getElementCount, getComponentCount, getShape } from "./facts.js";
import type { ReadTensorOptions, TensorEntry, TensorStorage } from "./entry.js";
import { validateTensor } from "./validate.js";

const TENSOR_TYPE_NAME = "tensorflow.TensorProto";

/** A message, and its position in the tree. */
interface MessageNode {
  readonly type: TypeModel;
  readonly message: AnyMessage;
  readonly parent?: MessageNode;
  readonly field?: FieldModel;
  /** The index in a list, or the key in a map. */
  readonly key?: number | string;
}

export function listTensors(
  type: TypeModel,
  message: AnyMessage,
  names: UniqueNames,
  limits: Limits,
): TensorEntry[] {
  const entries: TensorEntry[] = [];
  const fieldsByType = new Map<TypeModel, MessageField[]>();

  function visitMessage(parent: MessageNode): void {
    if (parent.type.name === TENSOR_TYPE_NAME)
      entries.push(createTensorEntry(parent, names, limits));
    let fields = fieldsByType.get(parent.type);
    if (!fields) fieldsByType.set(parent.type, (fields = listMessageFields(parent.type)));
    for (const { field, type } of fields) {
      const value = parent.message[field.property];
      if (value === undefined || value === null) continue;
      if (field.isRepeated) {
        (value as AnyMessage[]).forEach((message, key) => {
          visitMessage({ type, message, parent, field, key });
        });
      } else if (field.key) {
        const map = value as Record<string, AnyMessage>;
        for (const key of Object.keys(map))
          visitMessage({ type, message: map[key], parent, field, key });
      } else {
        visitMessage({ type, message: value as AnyMessage, parent, field });
      }
    }
  }
  visitMessage({ type, message });
  return entries;
}

interface MessageField {
  readonly field: FieldModel;
  readonly type: TypeModel;
}

function listMessageFields(type: TypeModel): MessageField[] {
  return type
    .getLayout()
    .fields.flatMap((field) =>
      field.value.storage === "message" ? { field, type: field.value.message } : [],
    );
}

function createTensorEntry(node: MessageNode, names: UniqueNames, limits: Limits): TensorEntry {
  const tensor = node.message as unknown as TensorProto;
  const path = formatPath(node);
  const constant = getConstantName(node);
  const name = names.assign(constant ?? (path || "tensor"));
  const dtype = getDtype(tensor.dtype);
  const shape = getShape(tensor.tensorShape);
  async function runOnTensor<T>(
    operation: (tensor: TensorProto, options: ReadTensorOptions) => T,
    options?: ReadTensorOptions,
  ): Promise<T> {
    checkOptions(options)?.signal?.throwIfAborted();
    try {
      return await Promise.resolve(operation(tensor, { ...limits, ...options }));
    } catch (error) {
      throw node.parent ? addErrorContext(`tensor ${formatName(name)}`, error) : error;
    }
  }
  return {
    name,
    kind: constant === undefined ? "field" : "constant",
    path,
    dtype,
    shape,
    storage: getStorage(node.message, getElementCount(shape), getComponentCount(dtype)),
    read: ((options?: ReadTensorOptions) =>
      runOnTensor(decodeTensor, options)) as TensorEntry["read"],
    validate: (options) => runOnTensor(validateTensor, options),
  };
}

function formatPath({ parent, field, key }: MessageNode): string {
  if (!parent || !field) return "";
  const parentPath = formatPath(parent);
  const index = field.key?.storage === "string" ? JSON.stringify(key) : key;
  return `${parentPath && `${parentPath}.`}${field.info.name}${index === undefined ? "" : `[${index}]`}`;
}

/** Returns the name of the Const node whose `attr["value"].tensor` this is, if any. */
function getConstantName({ parent: attribute }: MessageNode): string | undefined {
  const node = attribute?.parent;
  if (node?.type.name !== "tensorflow.NodeDef" || attribute?.key !== "value") return undefined;
  const { name, op } = node.message as unknown as NodeDef;
  if (name === "" || (op !== "Const" && op !== "HostConst")) return undefined;
  if (node.parent?.type.name !== "tensorflow.FunctionDef") return name;
  return `${(node.parent.message as unknown as FunctionDef).signature?.name ?? ""}/${name}`;
}

function getStorage(
  tensor: AnyMessage,
  elementCount: number,
  componentCount: number,
): TensorStorage {
  // tensor_content has the lowest number of the fields that hold values, and takes precedence.
  for (const { name, property, label, type } of TensorProto.fields) {
    if (label !== "repeated" && type !== "bytes") continue;
    const { length } = (tensor[property] ?? []) as ArrayLike<unknown>;
    const count = name === "tensor_content" ? elementCount : Math.floor(length / componentCount);
    if (length > 0) return { field: name, count, shards: [], slices: 0 };
  }
  return { field: undefined, count: 0, shards: [], slices: 0 };
}
