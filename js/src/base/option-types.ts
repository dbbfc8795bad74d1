// The registry of option names. It is shared by all functions, so that one options object can be
// passed to several of them.
import { throwArgumentError, throwOptionError } from "./arguments.js";
import { formatValue, getTypeTag, TensorProtoError } from "./errors.js";

/** The `typeof` of each option. The function that reads an "any" option validates it. */
const OPTION_TYPES = {
  absoluteTolerance: "number",
  afterRevision: "number",
  allowMissingShards: "boolean",
  allowOverflow: "boolean",
  anyOrder: "boolean",
  batchSize: "number",
  bins: "number",
  bits: "boolean",
  byRun: "boolean",
  coerce: "boolean",
  columns: "object",
  compression: "string",
  copy: "boolean",
  count: "number",
  decimalSeparator: "string",
  delimiter: "string",
  descending: "boolean",
  directory: "any",
  dtypes: "object",
  emitDefaults: "boolean",
  encoding: "string",
  feature: "string",
  features: "boolean",
  format: "string",
  fraction: "number",
  from: "string",
  groupBy: "object",
  groupPattern: "object",
  form: "string",
  ignoreUnknown: "boolean",
  importPaths: "object",
  includeDirectories: "boolean",
  indent: "number",
  indices: "object",
  json: "boolean",
  kind: "string",
  markMissing: "boolean",
  maxBatchBytes: "number",
  labelMap: "object",
  maxBufferBytes: "number",
  maxDepth: "number",
  maxLength: "number",
  maxMessageBytes: "number",
  maxShardBytes: "number",
  maxTensorBytes: "number",
  mergeDuplicates: "boolean",
  metadata: "object",
  metrics: "object",
  modelSpec: "object",
  name: "string",
  nameFeature: "string",
  onDamage: "function",
  onIgnored: "function",
  onProgress: "function",
  onRenamed: "function",
  onSkipped: "function",
  outputShardCount: "number",
  overwrite: "boolean",
  protoNames: "boolean",
  raw: "boolean",
  relativeTolerance: "number",
  sampleSize: "number",
  schema: "any",
  seed: "number",
  shardCount: "number",
  shardIndex: "number",
  signal: "AbortSignal",
  skipDamaged: "boolean",
  skipPreempted: "boolean",
  sortBy: "string",
  source: "any",
  spec: "object",
  split: "string",
  tags: "object",
  tensorFeatures: "object",
  threads: "number",
  threshold: "number",
  to: "string",
  type: "any",
  typedFields: "boolean",
  variableNames: "boolean",
  wallTime: "number",
} as const;

/** Makes an options interface with an unregistered property a compile error. */
export type RegisteredOptions<T> = T &
  Partial<Record<Exclude<keyof T, keyof typeof OPTION_TYPES>, never>>;

/**
 * Throws for an option whose name is not registered or whose value has the wrong type. `suggestName`
 * returns the correction for a misspelled name.
 */
export function validateOptions(
  options: unknown,
  suggestName: (name: string, candidates: string[]) => string | undefined,
): void {
  // `list.map(Type.decode)` passes an index as the options.
  if (options === undefined || options === null || typeof options === "number") return;
  if (options.constructor !== Object && getTypeTag(options) !== "Object") {
    throwArgumentError("an options object", options);
  }
  for (const name in options) {
    const type = OPTION_TYPES[name as keyof typeof OPTION_TYPES];
    const value = (options as Record<string, unknown>)[name];
    if (typeof value === type) continue;
    if (!Object.hasOwn(OPTION_TYPES, name)) {
      throwUnknownOptionError(name, suggestName(name, Object.keys(OPTION_TYPES)));
    }
    if (value === undefined || value === null || type === "any") continue;
    // Signals of other realms and polyfills fail `instanceof`.
    if (type === "AbortSignal" && typeof (value as AbortSignal).throwIfAborted === "function")
      continue;
    throwOptionError(`${name} must be ${/^[Ao]/.test(type) ? "an" : "a"} ${type}`, value);
  }
}

function throwUnknownOptionError(name: string, nearestName: string | undefined): never {
  const suggestion = nearestName === undefined ? "" : `; did you mean ${nearestName}?`;
  const reason = `unknown option ${formatValue(name)}${suggestion}`;
  const details = nearestName === undefined ? {} : { expected: nearestName, actual: name };
  throw new TensorProtoError("INVALID_ARGUMENT", reason, details);
}
