// Completion and descriptions, from the schema that the worker holds.
import {
  autocompletion,
  closeCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  selectedCompletion,
  snippet,
  startCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { FieldHelp } from "../../worker/config/help.ts";
import { getContextAt } from "./language.ts";

export type FetchFieldHelp = (path: readonly string[]) => Promise<FieldHelp[]>;

const TEMPLATES = { block: " {\n\t${}\n}", string: ': "${}"', word: ": ${}" };

function createFieldCompletion({
  name,
  type,
  description,
  valueSyntax: takes,
  values,
}: FieldHelp): Completion {
  return {
    label: name,
    detail: type.replace(/(\w+\.)+/g, ""),
    info: description,
    apply(view, completion, from, to) {
      const isFollowed = /^\s*[:{<]/.test(view.state.sliceDoc(to, view.state.doc.lineAt(to).to));
      snippet(isFollowed ? name : name + TEMPLATES[takes])(view, completion, from, to);
      if (!isFollowed && values.length > 0) startCompletion(view);
    },
  };
}

async function getCompletions(
  fetchHelp: FetchFieldHelp,
  request: CompletionContext,
): Promise<CompletionResult | null> {
  const { state, pos, explicit } = request;
  if (/comment|string/.test(syntaxTree(state).resolveInner(pos, -1).name)) return null;
  const from = request.matchBefore(/\w+/)?.from ?? pos;
  const { path, field, expects } = getContextAt(state.doc, from);
  if (from === pos && !explicit && !request.matchBefore(/: /)) return null;
  // A number is a complete value, although names such as L1 contain its digits.
  if (/^\d/.test(state.sliceDoc(from, pos))) return null;
  const fields = await fetchHelp(path);
  const values = fields.find(({ name }) => name === field)?.values ?? [];
  const options =
    expects === "name"
      ? fields.map(createFieldCompletion)
      : values.map(({ name, description }) => ({ label: name, info: description }));
  return { from, options, validFor: /^(?!\d)\w*$/ };
}

async function createTooltip(
  fetchHelp: FetchFieldHelp,
  view: EditorView,
  position: number,
): Promise<Tooltip | null> {
  const { state } = view;
  const word = state.wordAt(position);
  if (!word || /comment|string/.test(syntaxTree(state).resolveInner(word.from, 1).name))
    return null;
  const text = state.sliceDoc(word.from, word.to);
  const { path, field, expects } = getContextAt(state.doc, word.from);
  const help = (await fetchHelp(path)).find(
    ({ name }) => name === (expects === "name" ? text : field),
  );
  if (!help) return null;
  const value = help.values.find(({ name }) => name === text);

  const dom = Object.assign(document.createElement("div"), { className: "description" });
  const heading = Object.assign(document.createElement("code"), {
    textContent: `${help.type} ${help.name}`,
  });
  dom.append(heading, value?.description ?? help.description ?? "");
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

/** Closes the list if the typed value is complete, so that Enter starts a new line. */
function closeListAtCompleteValue(view: EditorView): boolean {
  const { state } = view;
  const completion = selectedCompletion(state);
  const word = state.wordAt(state.selection.main.head);
  const typed = word ? state.sliceDoc(word.from, word.to) : "";
  const value = /^(True|False)$/.test(typed) ? typed.toLowerCase() : typed;
  if (completion?.label === value && !completion.apply) closeCompletion(view);
  return false;
}

export function createSchemaExtensions(fetchHelp: FetchFieldHelp): Extension {
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: closeListAtCompleteValue }])),
    autocompletion({ override: [(request) => getCompletions(fetchHelp, request)], icons: false }),
    hoverTooltip((view, position) => createTooltip(fetchHelp, view, position)),
  ];
}
