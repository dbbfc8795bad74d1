// Writes JavaScript values as text format, for fields without a schema. C++ checks the result.
import { viewBytes } from "../base/bytes.js";
import { formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { throwTypeMismatchError, throwValueError } from "../marshal/value-errors.js";
import { limits } from "../wasm/instance.js";

/** An identifier, an extension name or a type URL. */
const FIELD_NAME = /^(?:[A-Za-z_]\w*|\[[\w./-]+\])$/;

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || /^(?!Uint8Array).+\d+Array$/.test(getTypeTag(value));
}

export function formatUntypedValue(value: unknown): string {
  if (!isList(value)) return formatElement(value, 0);
  return `[${Array.from(value, (element) => formatElement(element, 0)).join(", ")}]`;
}

function formatElement(value: unknown, depth: number): string {
  switch (typeof value) {
    case "string":
      // Every escape of JSON is also one of text format.
      return JSON.stringify(value);
    case "number":
      return Object.is(value, -0)
        ? "-0.0"
        : String(value).replace(/Infinity|NaN/, (word) => word.slice(0, 3).toLowerCase());
    case "bigint":
    case "boolean":
      return String(value);
  }
  const bytes = isList(value) ? undefined : viewBytes(value);
  if (bytes) return `"${Array.from(bytes, (byte) => `\\x${byte.toString(16)}`).join("")}"`;
  if (getTypeTag(value) !== "Object") {
    throwTypeMismatchError("a string, a number, a boolean, bytes or a plain object", value);
  }
  return formatBlock(value as object, depth + 1);
}

function formatBlock(message: object, depth: number): string {
  if (depth > limits.maxDepth) {
    const expected = String(limits.maxDepth);
    const reason = `message nesting depth exceeds the limit of ${expected}, or a message contains itself`;
    throw new TensorProtoError("LIMIT_EXCEEDED", reason, { expected, hint: "raiseMaxDepth" });
  }
  const members = Object.entries(message).flatMap(([name, value]: [string, unknown]) => {
    if (value === undefined || value === null) return [];
    if (!FIELD_NAME.test(name))
      throwValueError(`expected a field name, but got ${formatValue(name)}`);
    return Array.from(
      isList(value) ? value : [value],
      (element) => `${name}: ${formatElement(element, depth)}`,
    );
  });
  return `{ ${members.join(" ")} }`;
}
