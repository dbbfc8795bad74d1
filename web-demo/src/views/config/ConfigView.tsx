import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Finding } from "tensorproto";
import type { OpenDocument } from "../../state/document.ts";
import { edits } from "../../state/edits.ts";
import { createConfigLink } from "../../state/link.ts";
import { session } from "../../state/session.ts";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { formatError } from "../../ui/ErrorNotice.tsx";
import { formatQuantity } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import type { PastedMessage } from "../../worker/config/api.ts";
import { type ErrorData, toErrorData } from "../../worker/errors.ts";
import type { EditorSource } from "../../worker/source.ts";
import "./config.css";
import { Editor } from "./Editor.tsx";
import { Findings } from "./Findings.tsx";
import { Literals } from "./Literals.tsx";

const QUOTED_NON_ASCII = /["'].*\P{ASCII}/u;

/** The editor keys its undo history by the source, so a document must always yield the same one. */
const editorSources = new WeakMap<OpenDocument, EditorSource>();

export function ConfigView({ document }: { document: OpenDocument }) {
  const { value: original, error } = useRemote(async () => {
    const known = edits.peek()?.original ?? editorSources.get(document);
    const source = known ?? (await document.remote.config.readEditorSource());
    editorSources.set(document, source);
    return source;
  }, [document]);
  if (!original) return <LoadingState error={error} />;
  return <ConfigEditor document={document} initialSource={original} />;
}

function formatDiagnostic({ line = 1, column = 1, reason }: ErrorData): string {
  return `Line ${line}, column ${column}: ${reason}`;
}

/** Returns the label map that was dropped with a pipeline config. */
function findLabelMapFile(configText: string): File | undefined {
  const files = (session.peek()?.siblings ?? []).map(({ files: [{ file }] }) => file);
  const candidates = files.filter(({ name }) => name.endsWith(".pbtxt"));
  return (
    candidates.find(({ name }) => configText.includes(name)) ??
    candidates.find(({ name }) => /label/i.test(name)) ??
    (candidates.length === 1 ? candidates[0] : undefined)
  );
}

function ConfigEditor({
  document,
  initialSource,
}: {
  document: OpenDocument;
  initialSource: EditorSource;
}) {
  const { config } = document.remote;
  const original = edits.value?.original ?? initialSource;
  const { skippedFields } = original;
  const getText = () => edits.value?.text ?? original.text;
  const text = getText();
  const [actionStatus, setActionStatus] = useState<ComponentChildren>();
  const [cursor, setCursor] = useState<ErrorData>();
  const compilation = useRemote(async () => {
    const result = await config.compileText({ text, original });
    const findings = result.error
      ? []
      : await config.lintText({ text, original }, findLabelMapFile(text));
    const fixes = result.error || result.warnings.length > 0 ? await config.suggestFixes(text) : [];
    return { ...result, findings, fixes, compiledText: text };
  }, [text, original]);
  const {
    encoded,
    error,
    warnings = [],
    findings = [],
    fixes = [],
    compiledText,
  } = compilation.value ?? {};
  // While the text is invalid, the last valid bytes stay visible, dimmed.
  const lastEncoded = useRef(encoded);
  lastEncoded.current = encoded ?? lastEncoded.current;
  const diagnostics = useMemo(() => (error ? [error] : warnings), [compilation]);
  const isStale = compiledText !== text;
  const fixActions = fixes.map(({ fix, text: fixedText }) => ({
    name: fix,
    apply: () => {
      if (getText() !== compiledText) return;
      setText(fixedText);
      setCursor({ ...diagnostics[0] });
    },
  }));
  const underlines = useMemo(
    () => [
      ...diagnostics.map((each, index) => ({ ...each, actions: index === 0 ? fixActions : [] })),
      ...findings.map((finding) => ({
        ...finding,
        actions: finding.edits ? [{ name: "Apply fix", apply: () => applyFix(finding) }] : [],
      })),
    ],
    [compilation],
  );
  // A link is UTF-8, in which such a string literal has another value.
  const isCharsetDependent = original.storage?.charset === "latin1" && QUOTED_NON_ASCII.test(text);

  function setText(next: string) {
    if (next === getText()) return;
    setActionStatus(undefined);
    edits.value = { text: next, original, isSaved: next === original.text };
  }

  async function rewriteText(rewrite: Promise<string>) {
    try {
      const next = await rewrite;
      if (getText() === text) setText(next);
    } catch (cause) {
      const failure = toErrorData(cause);
      const isDisplayed = failure.reason === error?.reason;
      setActionStatus(isDisplayed ? "Fix this error first:" : formatError(failure));
    }
  }

  function applyFix(finding: Finding) {
    if (getText() !== compiledText) return;
    // The button disappears, so the focus moves to the edit.
    setCursor({ ...finding });
    if (finding.rule !== "byte-order-mark" || !original.storage) {
      void rewriteText(config.applyFix({ text, original }, finding));
      return;
    }
    // The editor does not show the mark. Keeping it in the original text makes this an edit.
    const storage = { ...original.storage, charset: "utf-8", hasByteOrderMark: false } as const;
    const marked = { ...original, storage, text: `\uFEFF${original.text}` };
    edits.value = { text, original: marked, isSaved: false };
  }

  function replaceText({ text, language }: PastedMessage) {
    setText(text);
    setActionStatus(`Filled from bytes pasted as ${language}. Undo brings back what was here.`);
  }

  /** If a paste makes the text invalid and is itself an encoded message, decodes that message. */
  async function decodePaste(pasted: string) {
    const textWithPaste = getText();
    if (!(await config.compileText({ text: textWithPaste, original })).error) return;
    try {
      const message = await config.decodePaste(pasted);
      if (!message || getText() !== textWithPaste) return;
      if (!message.isAmbiguous || textWithPaste.trim() === pasted.trim()) {
        replaceText(message);
        return;
      }
      setActionStatus(
        <button class="link" onClick={() => replaceText(message)}>
          Read the paste as {message.language}, and replace the text with its message
        </button>,
      );
    } catch (cause) {
      const reason = formatError(toErrorData(cause));
      setActionStatus(`What you pasted is not the bytes of this type: ${reason}`);
    }
  }

  const severity = error ? "error" : warnings.length + skippedFields.length > 0 ? "warning" : "";
  return (
    <div class="split">
      <div class="fill">
        <Editor
          historyKey={original}
          text={text}
          diagnostics={underlines}
          cursor={cursor}
          severity={error ? "error" : "warning"}
          fetchHelp={(path) => config.listFieldHelp(path)}
          onChange={setText}
          onPaste={(pasted) => void decodePaste(pasted)}
        />
        {findings.length > 0 && (
          <Findings
            findings={findings}
            isStale={isStale}
            onSelect={(finding) => setCursor({ ...finding })}
            onApply={applyFix}
          />
        )}
        <div class={`editor-status ${severity}`} role="status">
          {actionStatus && <p>{actionStatus}</p>}
          {skippedFields.length > 0 && (
            <p class="truncate">
              The text omits the file's unknown fields: {skippedFields.join(", ")}
            </p>
          )}
          {warnings.length > 0 && (
            <p>The bytes omit {formatQuantity(warnings.length, "unknown field")}.</p>
          )}
          {diagnostics.length > 0 && <p>{formatDiagnostic(diagnostics[0])}</p>}
          {fixActions.length > 0 && (
            <p class="actions">
              {fixActions.map(({ name, apply }) => (
                <button key={name} disabled={isStale} onClick={apply}>
                  Apply fix: {name}
                </button>
              ))}
            </p>
          )}
          {compilation.error && <p>{formatError(toErrorData(compilation.error))}</p>}
          {encoded && !severity && !actionStatus && (
            <p>
              {findings.length > 0
                ? `Parses, with ${formatQuantity(findings.length, "warning")}`
                : text.trim() === ""
                  ? "Empty. Type a field's name, or press Ctrl+Space to list the fields."
                  : `Valid${text === original.text ? "" : ", and edited"}`}
            </p>
          )}
        </div>
      </div>
      <Literals {...lastEncoded.current} isStale={error !== undefined}>
        <button onClick={() => void rewriteText(config.formatText(text))}>Format</button>
        <CopyButton
          label="Copy link"
          text={() => createConfigLink(document.summary.type ?? "", text)}
          disabled={diagnostics.length > 0 || isCharsetDependent}
        />
      </Literals>
    </div>
  );
}
