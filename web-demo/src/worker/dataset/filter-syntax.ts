// Parses the filter of the dataset views, such as `label >= 3 and caption contains "red car"`.

const COMPARISONS = ["=", "!=", "<", "<=", ">", ">=", "contains"] as const;

export type Comparison = (typeof COMPARISONS)[number];

export type Condition =
  | { readonly operator: Comparison; readonly name: string; readonly operand: string }
  | { readonly operator: "missing" | "present"; readonly name: string }
  | { readonly operator: "search"; readonly operand: string };

/** A record matches if it satisfies every condition of at least one alternative. */
export type Filter = Condition[][];

interface Token {
  readonly text: string;
  /** The operator or keyword that an unquoted token may be. */
  readonly symbol: string | undefined;
}

/** Phones type curly quotes. An apostrophe within a word is not a quote. */
const TOKEN =
  /["“](?<double>(?:\\.|[^"”\\])*)["”]|'(?<single>[^']*)'|[=!<>]=|[=<>~]|&&|\|\||(?:(?!!=)[^\s"“=<>~])+|(?<unclosed>["“])/gsu;
const SYNONYMS = new Map([
  ["==", "="],
  ["~", "contains"],
  ["&&", "and"],
  ["||", "or"],
]);

function splitTokens(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), (match) => {
    const { double, single, unclosed } = match.groups as Partial<Record<string, string>>;
    if (unclosed) throw new Error(`The quote at column ${match.index + 1} is not closed.`);
    const quoted = double?.replace(/\\(["\\])/g, "$1") ?? single;
    if (quoted !== undefined) return { text: quoted, symbol: undefined };
    return { text: match[0], symbol: SYNONYMS.get(match[0]) ?? match[0].toLowerCase() };
  });
}

function isOperator({ symbol = "" }: Token): boolean {
  return /^[=!<>]=?$/.test(symbol);
}

/** Removes the tokens of the first condition from `tokens`. */
function takeCondition(tokens: Token[]): Condition {
  const [first] = tokens.splice(0, 1);
  if (isOperator(first)) throw new Error(`Expected a feature name before ${first.text}.`);
  const name = first.text;
  const symbols = tokens.slice(0, 3).map(({ symbol }) => symbol ?? '""');
  const presence = /^is (not )?(missing|present|null)(?= |$)/.exec(symbols.join(" "));
  if (presence) {
    const isNegated = tokens.splice(0, presence[0].split(" ").length).length === 3;
    return { name, operator: isNegated === (presence[2] === "present") ? "missing" : "present" };
  }
  if (symbols[0] === "is") throw new Error(`Expected missing or present after ${name} is.`);
  const operator = COMPARISONS.find((comparison) => comparison === symbols.at(0));
  if (!operator) return { operator: "search", operand: name };
  const operand = tokens.splice(0, 2).at(1);
  if (!operand || isOperator(operand))
    throw new Error(`Expected a value after ${name} ${operator}.`);
  return { name, operator, operand: operand.text };
}

/** Throws an error for the user if `text` is invalid. A blank text has no alternatives. */
export function parseFilter(text: string): Filter {
  const tokens = splitTokens(text);
  const alternatives: Filter = [[]];
  while (tokens.length > 0) {
    const { symbol } = tokens[0];
    if (symbol?.startsWith("(")) throw new Error("Parentheses are not supported outside quotes.");
    if (symbol === "or") alternatives.push([]);
    if (symbol === "or" || symbol === "and") tokens.shift();
    else alternatives[alternatives.length - 1].push(takeCondition(tokens));
  }
  return alternatives.filter((conditions) => conditions.length > 0);
}

export function listFilterNames(filter: Filter): string[] {
  return [
    ...new Set(filter.flat().flatMap((condition) => ("name" in condition ? condition.name : []))),
  ];
}
