// The fixes that follow from the text around an error, without the schema.

export interface SyntaxRule {
  readonly fix: string;
  /** The end of the text before the error. Its match is replaced too. */
  readonly before?: RegExp;
  /** The start of the text at the error. */
  readonly at: RegExp;
  readonly replace: (match: string) => string;
  /** Whether the match shows the cause. Any other rule applies only if parsing then gets further. */
  readonly isCertain?: true;
  /** Whether the fix also applies to the errors that follow, as long as they match. */
  readonly repeats?: true;
}

/** From the opening quote of a string to the error. */
const STRING_START = /(?<=[:[,]\s*)["'][^"'\n]*$/;

const removeMatch = () => "";
const doubleBackslashes = (match: string) => match.replace(/\\\\?/g, "\\\\");

function formatShape(list: string): string {
  const sizes = list.replace(/None|null/g, "-1").match(/-?\d+/g) ?? [];
  return sizes.map((size) => `dim { size: ${size} }`).join(" ");
}

export const SYNTAX_RULES: readonly SyntaxRule[] = [
  {
    fix: "Use straight quotes",
    at: /^(?:[\u2018-\u201F«»][^\u2018-\u201F«»"\n]*[\u2018-\u201F«»]?|["'][^"'\n]*[\u2019\u201D](?![^\n]*["']))/,
    replace: (match) => match.replace(/^.|[\u2018-\u201F«»]$/g, '"'),
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Delete the code fence",
    at: /^```\w*[ \t]*\r?\n?/,
    replace: removeMatch,
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Use ASCII spaces",
    at: /^[\xA0\u2000-\u200A\u2028\u2029\u202F\u3000]+/,
    replace: (match) => " ".repeat(match.length),
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Delete the invisible character",
    at: /^[\xAD\u200B-\u200F\u2060\uFEFF]/,
    replace: removeMatch,
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Use an ASCII minus",
    at: /^[\u2010-\u2015\u2212]/,
    replace: () => "-",
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Use ASCII characters",
    at: /^[\uFF01-\uFF5E]+/,
    replace: (match) => match.normalize("NFKC"),
    isCertain: true,
    repeats: true,
  },
  {
    fix: "End the line with LF",
    at: /^\r(?!\n)/,
    replace: () => "\n",
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Replace = with a colon",
    before: /[ \t]*$/,
    at: /^=/,
    replace: () => ":",
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Start the comment with #",
    at: /^\/\//,
    replace: () => "#",
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Start the comment with #",
    at: /^\/\*[^]*?\*\/[ \t]*(\r?\n)?/,
    replace: (match) => `${match.trimEnd().slice(2, -2).trimEnd().replace(/^/gm, "#")}\n`,
    isCertain: true,
    repeats: true,
  },
  {
    fix: "Double each backslash",
    before: STRING_START,
    at: /^\\[^"'\n]*/,
    replace: doubleBackslashes,
    isCertain: true,
  },
  {
    fix: "Double each backslash",
    at: /^(["'])[^"'\n]*\\\1(?![^\n]*["'])/,
    replace: doubleBackslashes,
    isCertain: true,
  },
  {
    fix: "Close the string",
    at: /^(["'])(?![^\n]*\1)[^\n]*?(?=[ \t}]*\r?(\n|$))/,
    replace: (match) => match + match[0],
    isCertain: true,
  },
  {
    fix: "Remove the quotes",
    at: /^(["'])[A-Za-z_]\w*\1(?=\s*[:{])/,
    replace: (match) => match.slice(1, -1),
    isCertain: true,
    repeats: true,
  },
  { fix: "Delete the comma", at: /^,(?=(\s|#.*\n)*\])/, replace: removeMatch, isCertain: true },
  {
    fix: "Write the shape as a message",
    before: /(?<=\w)\s*:?\s*$/,
    at: /^[[(][-\w\s,]*[\])]/,
    replace: (match) => ` { ${formatShape(match)} }`,
  },
  { fix: "Write the shape as a message", at: /^[[(][-\w\s,]*[\])]/, replace: formatShape },
  {
    fix: "Write the shape as a message",
    before: /\bdim\s*:\s*(\[\s*)?$/,
    at: /^([-\w\s,]+\]|-?\d+)/,
    replace: formatShape,
  },
  { fix: "Insert a colon", before: /(?<=\w)[ \t]+$/, at: /^(?=[^\s:])/, replace: () => ": " },
  { fix: "Remove the quotes", at: /^(["'])[\w.+-]+\1/, replace: (match) => match.slice(1, -1) },
  {
    fix: "Open the string",
    at: /^[^\s"'][^"'\n]*["'](?![^\n]*["'])/,
    replace: (match) => match.slice(-1) + match,
  },
  {
    fix: "Open the message with {",
    before: /(?<=[\w:])\s+$/,
    at: /^(?=\w)/,
    replace: (match) => ` {${match}`,
  },
  {
    fix: "Put the value in quotes",
    before: /(?<=[:[,]\s*)$/,
    at: /^[\w./][^\s#{}<>[\]"']*(?<![,;])(?:[ \t]+[\w./-]+(?![\w./-]|[ \t]*[:{<]))*/,
    replace: (match) => `"${doubleBackslashes(match)}"`,
  },
  {
    fix: "Remove the brackets",
    at: /^\[[^\]\n]+\]/,
    replace: (match) => match.slice(1, -1).trim(),
  },
  {
    fix: "Use a decimal point",
    before: /(?<=\d)$/,
    at: /^,\d+/,
    replace: (match) => match.replace(",", "."),
  },
  {
    fix: "Remove the thousands separator",
    before: /(?<=[1-9]\d*)$/,
    at: /^(,\d{3})+(?!\d)/,
    replace: (match) => match.replaceAll(",", ""),
  },
  {
    fix: "Write a list in brackets",
    before: /-?[\d.]+$/,
    at: /^(, ?-?[\d.]+)+/,
    replace: (match) => `[${match}]`,
  },
  { fix: "Remove the leading zero", at: /^0+(?=\d)/, replace: removeMatch },
  {
    fix: "Write it as an integer",
    at: /^-?\d+\.0*(?![\w.])/,
    replace: (match) => match.split(".")[0],
  },
];
