// A text-format tokenizer for highlighting, indentation and completion. The library validates.
import { StreamLanguage, StringStream } from "@codemirror/language";
import type { Text } from "@codemirror/state";

export interface Context {
  /** The fields whose braces are open, outermost first. */
  path: readonly string[];
  /** The last field that was named at this level. */
  field: string;
  expects: "name" | "value" | "list";
  /** For each open brace, whether it is an element of a list. */
  lists: readonly boolean[];
}

const createContext = (): Context => ({ path: [], field: "", expects: "name", lists: [] });

function readToken(stream: StringStream, context: Context): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (context.expects === "name" && stream.match(/^([A-Za-z_]\w*|\[[\w./-]*[./][\w./-]+\])/)) {
    context.field = stream.current();
    return "propertyName";
  }
  const value = readValueToken(stream);
  if (!value) {
    applyPunctuation(stream.next() ?? "", context);
    return "punctuation";
  }
  if (context.expects === "value") context.expects = "name";
  return value;
}

function readValueToken(stream: StringStream): string | undefined {
  if (stream.match(/^("([^"\\]|\\.)*"?|'([^'\\]|\\.)*'?)/)) return "string";
  if (stream.match(/^-?\.?\d([eE][+-]|[\w.])*/)) return "number";
  return stream.match(/^-?[A-Za-z_]\w*/) ? "atom" : undefined;
}

function applyPunctuation(character: string, context: Context): void {
  const { path, field, expects, lists } = context;
  if (character === ":") context.expects = "value";
  else if (character === "[") context.expects = "list";
  else if (character === "]") context.expects = "name";
  else if (character === "{" || character === "<") {
    Object.assign(context, createContext(), {
      path: [...path, field],
      lists: [...lists, expects === "list"],
    });
  } else if (character === "}" || character === ">") {
    context.field = path.at(-1) ?? "";
    context.expects = lists.at(-1) ? "list" : "name";
    context.path = path.slice(0, -1);
    context.lists = lists.slice(0, -1);
  }
}

export const textFormat = StreamLanguage.define<Context>({
  startState: createContext,
  token: readToken,
  indent: ({ path }, textAfter, { unit }) => (path.length - Number(/^[}>]/.test(textAfter))) * unit,
  languageData: {
    commentTokens: { line: "#" },
    indentOnInput: /^\s*[}>]$/,
    closeBrackets: { brackets: ["{", "[", '"'] },
  },
});

/** Returns the tokenizer state at `position`. */
export function getContextAt(text: Text, position: number): Context {
  const context = createContext();
  for (const line of text.slice(0, position).iterLines()) {
    const stream = new StringStream(line, 2, 2);
    for (; !stream.eol(); stream.start = stream.pos) readToken(stream, context);
  }
  return context;
}
