// Evaluates a filter. A list satisfies a condition if any of its values does.
import type { RecordSelector } from "../records/cursor.ts";
import {
  decodeRecord,
  type FeatureValue,
  isBinary,
  iterateValues,
  type RecordFeature,
  type RecordFeatures,
} from "./features.ts";
import { type Comparison, type Condition, type Filter, listFilterNames } from "./filter-syntax.ts";

type ValueTest = (value: FeatureValue) => boolean;
type FeaturesTest = (features: RecordFeatures) => boolean;
type Scalar = number | bigint | string;

const isEqual = (a: Scalar, b: Scalar) => (a <= b && a >= b) || Object.is(a, b);
const COMPARATORS: Record<Exclude<Comparison, "!=">, (a: Scalar, b: Scalar) => boolean> = {
  "=": isEqual,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  contains: (a, b) =>
    typeof a === "string" ? a.toLowerCase().includes(String(b).toLowerCase()) : isEqual(a, b),
};
const SPECIAL_FLOATS = new Map([
  ["nan", NaN],
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

const textDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** An integer is a bigint, since a double cannot hold every int64. */
function parseNumber(text: string): number | bigint | undefined {
  if (/^[-+]?\d+$/.test(text)) return BigInt(text);
  const isDecimal = text.trim() !== "" && !Number.isNaN(Number(text));
  return isDecimal ? Number(text) : SPECIAL_FLOATS.get(text.toLowerCase());
}

function createValueTest(operator: keyof typeof COMPARATORS, operand: string): ValueTest {
  const compare = COMPARATORS[operator];
  const number = parseNumber(operand);
  // The table shows float32's 0.1 as 0.1, so the operand is rounded in the same way.
  const float = Math.fround(Number(number));
  return (value) => {
    if (value instanceof Uint8Array) {
      return !isBinary(value) && compare(textDecoder.decode(value), operand);
    }
    return number !== undefined && compare(value, typeof value === "number" ? float : number);
  };
}

function hasMatchingValue(feature: RecordFeature | undefined, test: ValueTest): boolean {
  return iterateValues(feature).some(test);
}

function createConditionTest(condition: Condition): FeaturesTest {
  if (condition.operator === "search") {
    const test = createValueTest("contains", condition.operand);
    return (features) =>
      features.has(condition.operand) ||
      features.values().some((feature) => hasMatchingValue(feature, test));
  }
  const { name } = condition;
  if (!("operand" in condition)) {
    return (features) => features.has(name) === (condition.operator === "present");
  }
  const { operator, operand } = condition;
  const isNegated = operator === "!=";
  const test = createValueTest(isNegated ? "=" : operator, operand);
  return (features) =>
    features.has(name) && hasMatchingValue(features.get(name), test) !== isNegated;
}

export function createRecordSelector(filter: Filter): RecordSelector {
  const alternatives = filter.map((conditions) => conditions.map(createConditionTest));
  const isMatch: FeaturesTest = (features) =>
    alternatives.some((tests) => tests.every((test) => test(features)));
  const hasSearch = filter.flat().some(({ operator }) => operator === "search");
  const names = hasSearch ? undefined : listFilterNames(filter);
  return (records) => {
    const matches = records.filter((record) => {
      const { features, error } = decodeRecord(record, names);
      return !error && isMatch(features);
    });
    // A view would keep its entire batch in memory.
    return matches.map((match) => ({ ...match, content: (match.content as Uint8Array).slice() }));
  };
}
