import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { textFormat } from "./language.ts";
import { theme } from "./theme.ts";

/**
 * When typing replaces an underlined selection, Chromium preserves its look with an inline style,
 * which violates the Content-Security-Policy. A transaction replaces the selection instead.
 */
function replaceSelection(event: InputEvent, view: EditorView): boolean {
  const { inputType, data: text } = event;
  const { state } = view;
  const { from, to, empty } = state.selection.main;
  if (inputType !== "insertText" || !text || empty || view.composing) return false;
  const createTransaction = () =>
    state.update(state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
  // A bracket or a quote encloses the selection.
  const isHandled = state
    .facet(EditorView.inputHandler)
    .some((handleInput) => handleInput(view, from, to, text, createTransaction));
  if (!isHandled) view.dispatch(createTransaction());
  return true;
}

const baseExtensions = [
  textFormat,
  theme,
  lineNumbers(),
  highlightActiveLine(),
  // By default a lone CR would become a line break, and be saved as one.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
  EditorView.domEventHandlers({ beforeinput: replaceSelection }),
  highlightSpecialChars(),
  history(),
  bracketMatching(),
  closeBrackets(),
  indentOnInput(),
  placeholder("Type a field's name, or paste bytes."),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
  ]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Text format", tabindex: "0" }),
];

const SERIALIZED_FIELDS = { history: historyField };

/** An editor's text, selection and undo history. */
export interface Snapshot {
  readonly doc: string;
}

export function takeSnapshot(view: EditorView): Snapshot {
  return view.state.toJSON(SERIALIZED_FIELDS) as Snapshot;
}

export function createView(
  container: HTMLElement,
  initialContent: string | Snapshot,
  extraExtensions: Extension = [],
): EditorView {
  const extensions = [baseExtensions, extraExtensions];
  const state =
    typeof initialContent === "string"
      ? EditorState.create({ doc: initialContent, extensions })
      : EditorState.fromJSON(initialContent, { extensions }, SERIALIZED_FIELDS);
  // In a shadow root CodeMirror adopts its stylesheet, where it would otherwise write a <style>
  // that the Content-Security-Policy forbids.
  const root = container.attachShadow({ mode: "open" });
  return new EditorView({ state, root, parent: root });
}

// The first EditorView is the slowest to construct, so this preloaded module constructs one.
createView(document.createElement("div"), 'a { b: "c" } # d').destroy();
