// Prints a spec as the Python source that parses the same features in TensorFlow.
import { isIterable, runWithShapeCheck, throwArgumentError } from "../base/arguments.js";
import { viewBytes } from "../base/bytes.js";
import { getElementCount } from "../tensor/facts.js";
import type { FeatureSpec, TensorFeatureSpec } from "./types.js";

type AnyFeatureSpec = FeatureSpec | TensorFeatureSpec;

/**
 * Returns a Python module that defines `features` and `parse_batch(serialized)`. With feature
 * lists, it defines `context_features` and `sequence_features` instead of `features`.
 */
export function formatPythonSpec(spec: Readonly<Record<string, AnyFeatureSpec>>): string {
  const lines = runWithShapeCheck("a spec", () => {
    const { context = [], lists } = Object.groupBy(Object.entries(spec), ([, feature]) =>
      !feature.encoding && feature.featureList ? "lists" : "context",
    );
    const call = lists
      ? "parse_sequence_example(serialized, context_features, sequence_features)"
      : "parse_example(serialized, features)";
    return [
      "import tensorflow as tf",
      ...formatDictionary(lists ? "context_features" : "features", context),
      ...(lists ? formatDictionary("sequence_features", lists) : []),
      "\n\ndef parse_batch(serialized):",
      `    return tf.io.${call}`,
    ];
  });
  return `${lines.join("\n")}\n`;
}

function formatDictionary(variable: string, entries: [string, AnyFeatureSpec][]): string[] {
  const items = entries.map(
    ([name, feature]) => `    ${quoteText(feature.key ?? name)}: tf.io.${formatFeature(feature)},`,
  );
  return [`\n${variable} = {`, ...items, "}"];
}

function formatFeature(feature: AnyFeatureSpec): string {
  if (feature.encoding) return "FixedLenFeature([], tf.string)";
  const { shape, featureList, defaultValue } = feature;
  if (!["float32", "int64", "string"].includes(feature.dtype)) {
    throwArgumentError('the dtype "float32", "int64" or "string"', feature.dtype);
  }
  if (!shape.every(Number.isInteger)) throwArgumentError("a shape of integers", shape);
  const dtype = `tf.${feature.dtype}`;
  const innerShape = shape.slice(1);
  if (!shape.includes(-1)) {
    const fallback = defaultValue === undefined ? "" : `, default_value=${formatDefault(feature)}`;
    return `FixedLenFeature([${shape.join(", ")}], ${dtype}${fallback})`;
  }
  // TensorFlow cannot divide values into steps of size 0.
  if (featureList && innerShape.every((size) => size > 0)) {
    return `FixedLenSequenceFeature([${innerShape.join(", ")}], ${dtype}, allow_missing=True)`;
  }
  if (featureList || innerShape.length === 0) return `VarLenFeature(${dtype})`;
  const partitions = innerShape.map((size) => `tf.io.RaggedFeature.UniformRowLength(${size})`);
  return `RaggedFeature(${dtype}, partitions=[${partitions.join(", ")}])`;
}

function formatDefault({ dtype, shape, defaultValue }: FeatureSpec): string {
  const isList = dtype === "string" ? isIterable(defaultValue) : typeof defaultValue === "object";
  const elements = isList ? [...(defaultValue as Iterable<unknown>)] : [defaultValue];
  const literals = elements.map((element) => {
    if (dtype !== "string") {
      const number = typeof element === "bigint" ? element : Number(element);
      return Number.isFinite(Number(number)) ? String(number) : `float("${number}")`;
    }
    const bytes = viewBytes(element);
    return bytes ? `bytes([${bytes.join(", ")}])` : quoteText(String(element));
  });
  const count = getElementCount(shape);
  if (literals.length === 1)
    return shape.length === 0 ? literals[0] : `[${literals[0]}] * ${count}`;
  return `[${literals.join(", ")}]`;
}

/** Escapes every character that is not a visible letter, digit, punctuation mark or symbol. */
function quoteText(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{N}\p{P}\p{S} ]/gu, (character) => {
    if (character === '"' || character === "\\") return `\\${character}`;
    const code = character.codePointAt(0) ?? 0;
    const [prefix, digitCount] = code > 0xffff ? ["\\U", 8] : ["\\u", 4];
    return prefix + code.toString(16).padStart(digitCount, "0");
  });
  return `"${escaped}"`;
}
