import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ErrorData } from "../../worker/errors.ts";
import { type FetchFieldHelp, createSchemaExtensions } from "./completion.ts";
import { createView, type Snapshot, takeSnapshot } from "./create-view.ts";

/** An error or a finding, with the fixes that its tooltip offers. */
type Underline = ErrorData & Pick<Diagnostic, "actions">;

interface Props {
  /** Editors with the same key share one undo history. */
  historyKey: object;
  /** A value that differs from the editor's content replaces it, as a step that can be undone. */
  text: string;
  diagnostics: readonly Underline[];
  severity: Diagnostic["severity"];
  /** Each new object moves the cursor to its line and column. */
  cursor: ErrorData | undefined;
  fetchHelp: FetchFieldHelp;
  onChange: (text: string) => void;
  /** Called after `pasted` has been inserted, unless it is in a value position or a comment. */
  onPaste: (pasted: string) => void;
}

const snapshots = new WeakMap<object, Snapshot>();

/** Matches the text before the cursor if a value or a comment follows it. */
const BEFORE_VALUE = /[:[,]\s*["']?$|#/;

function toDiagnostic(
  state: EditorState,
  { line = 1, column = 1, reason, actions = [] }: Underline,
  severity: Diagnostic["severity"],
): Diagnostic {
  const { from: start, to: end, text } = state.doc.line(Math.min(line, state.doc.lines));
  // The library counts characters, and the editor UTF-16 units.
  const from = Math.min(
    start +
      Array.from(text)
        .slice(0, column - 1)
        .join("").length,
    end,
  );
  const literal = /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[\w.+-]+)/.exec(state.sliceDoc(from, end));
  const to = Math.min(from + (literal?.[0].length ?? 1), end);
  return { from, to, severity, message: reason, actions };
}

/** Replaces only what differs, so that the cursor and the scroll position stay. */
function findChange(before: string, after: string) {
  const maxLength = Math.min(before.length, after.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < maxLength && before[prefix] === after[prefix]) prefix++;
  while (prefix + suffix < maxLength && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  const insert = after.slice(prefix, after.length - suffix);
  return { from: prefix, to: before.length - suffix, insert };
}

export function Editor(props: Props) {
  const { historyKey, text, diagnostics, severity, cursor, fetchHelp } = props;
  const latest = useRef(props);
  latest.current = props;
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  useLayoutEffect(() => {
    if (!container.current) return;
    const view = createView(container.current, snapshots.get(historyKey) ?? text, [
      createSchemaExtensions(fetchHelp),
      EditorView.updateListener.of(({ docChanged, state, transactions, changes }) => {
        if (!docChanged) return;
        latest.current.onChange(state.doc.toString());
        if (!transactions.some((step) => step.isUserEvent("input.paste"))) return;
        changes.iterChanges((_fromBefore, _toBefore, from, _to, inserted) => {
          const before = state.sliceDoc(state.doc.lineAt(from).from, from);
          if (!BEFORE_VALUE.test(before)) latest.current.onPaste(inserted.toString());
        });
      }),
    ]);
    editor.current = view;
    // An empty config has nothing to read, so typing can start at once.
    if (text.trim() === "" && !snapshots.has(historyKey)) queueMicrotask(() => view.focus());
    return () => {
      snapshots.set(historyKey, takeSnapshot(view));
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(text))) return;
    view.dispatch({ changes: findChange(view.state.doc.toString(), text) });
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current;
    view?.dispatch(
      setDiagnostics(
        view.state,
        diagnostics.map((error) => toDiagnostic(view.state, error, severity)),
      ),
    );
  }, [diagnostics]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !cursor) return;
    const { from } = toDiagnostic(view.state, cursor, severity);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    view.dispatch({ selection: { anchor: from }, effects });
    view.focus();
  }, [cursor]);

  return <div ref={container} class="editor" />;
}
