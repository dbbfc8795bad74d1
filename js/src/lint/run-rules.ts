// Applies the rules to a file and to every message and string within it.
import { TensorProtoError } from "../base/errors.js";
import { type AnyMessage, getMessageType, getTypeModel } from "../message/message-type.js";
import { messageType } from "../registry/builtin-types.js";
import type { FieldModel, TypeModel } from "../schema/model.js";
import { RULES } from "./rules.js";
import {
  type FileNode,
  type Finding,
  getFieldPath,
  type LintContext,
  type MessageNode,
  type Problem,
  type Rule,
} from "./types.js";

/** Locating a finding scans the text, so their number must not grow with it. */
const MAX_FINDINGS_PER_RULE = 100;
const MAX_PATH_BYTES = 1024;
/** These hold no configs, and can be very large. */
const DATA_TYPES =
  /^tensorflow\.(GraphDef|SavedModel|MetaGraphDef|RunMetadata|OpList|TensorProto|Features|profiler\.XSpace|metadata\.v0\.DatasetFeatureStatistics)$/;

export class RuleRunner {
  readonly findings: Finding[] = [];
  readonly #counts = new Map<Rule, number>();

  /** Unless `includesData` is set, graphs, tensors, Examples and profiles are skipped. */
  constructor(
    readonly context: LintContext,
    readonly includesData = false,
  ) {}

  checkFile(node: FileNode): void {
    for (const rule of RULES) this.#addFindings(rule, rule.checkFile?.(node));
  }

  checkMessage(model: TypeModel, message: object, path = "", parent?: MessageNode<unknown>): void {
    const typeName = model.name;
    if (!this.includesData && DATA_TYPES.test(typeName)) return;
    const rules = RULES.filter(({ messages = {} }) => Object.hasOwn(messages, typeName));
    const builtinMessage = rules.length > 0 ? convertToBuiltin(model, message) : undefined;
    const node = { message: builtinMessage ?? message, path, typeName, parent };
    for (const rule of builtinMessage ? rules : [])
      this.#addFindings(rule, rule.messages?.[typeName](node as never, this.context));
    if (typeName === "google.protobuf.Any") this.#checkAny(node as MessageNode<AnyMessage>);
    else for (const field of model.getLayout().fields) this.#checkField(node, message, field);
  }

  #checkField(owner: MessageNode<unknown>, message: object, field: FieldModel): void {
    const { info, value: valueModel } = field;
    const content = (message as AnyMessage)[field.property];
    if (!content || !["message", "string", "bytes"].includes(valueModel.storage)) return;
    const checkValue = (value: unknown, subscript: string): void => {
      const path = getFieldPath(owner, info.name) + subscript;
      if (valueModel.storage === "message") {
        this.checkMessage(valueModel.message, value as object, path, owner);
        return;
      }
      const isBytes = typeof value !== "string";
      const text = isBytes ? decodeShortText(value as Uint8Array) : value;
      const node = { value: text, path, fieldName: info.name, isBytes, owner };
      for (const rule of RULES) this.#addFindings(rule, rule.checkString?.(node));
    };
    if (info.label !== "map" && info.label !== "repeated") {
      checkValue(content, "");
      return;
    }
    for (const [key, value] of Object.entries(content))
      checkValue(value, `[${info.keyType === "string" ? JSON.stringify(key) : key}]`);
  }

  /** Serving's platform config holds the session and batching settings in an Any. */
  #checkAny(node: MessageNode<AnyMessage>): void {
    const { typeUrl, value } = node.message as { typeUrl: string; value: Uint8Array };
    if (!typeUrl.endsWith("/tensorflow.serving.SavedModelBundleSourceAdapterConfig")) return;
    const type = messageType(typeUrl);
    const message = tryDecode(() => type.decode(value));
    if (message) this.checkMessage(getTypeModel(type), message, getFieldPath(node, `[${typeUrl}]`));
  }

  #addFindings(rule: Rule, problems: Iterable<Problem> = []): void {
    for (const problem of problems) {
      const count = this.#counts.get(rule) ?? 0;
      if (count === MAX_FINDINGS_PER_RULE) return;
      this.#counts.set(rule, count + 1);
      this.findings.push({ rule: rule.id, ...problem });
    }
  }
}

/** A user's schema may have another version of a built-in type. Returns undefined if they conflict. */
export function convertToBuiltin(model: TypeModel, message: object): object | undefined {
  const [type, builtin] = [getMessageType(model), messageType(model.name)];
  return type === builtin ? message : tryDecode(() => builtin.decode(type.encode(message)));
}

function tryDecode<T>(decode: () => T): T | undefined {
  try {
    return decode();
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}

/** Returns the empty string unless `bytes` could be a path. */
function decodeShortText(bytes: Uint8Array): string {
  const text = bytes.length > MAX_PATH_BYTES ? "" : new TextDecoder().decode(bytes);
  return /[\0\uFFFD]/.test(text) ? "" : text;
}
