// The editor's theme. It uses the page's CSS variables, which the shadow root inherits.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlightStyle = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.string, color: "var(--success)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.atom, color: "var(--keyword)" },
]);

const tooltipText = {
  font: "13px/1.45 var(--sans)",
  padding: "8px 10px",
  maxWidth: "min(380px, 80vw)",
};

const layout = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "13px/1.65 var(--mono)" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", background: "var(--background)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", paddingRight: "10px" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "color-mix(in srgb, var(--text) 4%, transparent)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--highlight)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--error)",
    textUnderlineOffset: "3px",
  },
  ".cm-lintRange-warning": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--accent)",
    textUnderlineOffset: "3px",
  },
  ".cm-tooltip": {
    border: "1px solid var(--border)",
    borderRadius: "var(--radius)",
    background: "var(--control-background)",
    boxShadow: "0 6px 18px #0002",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "12.5px/1.6 var(--mono)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--selected)",
    color: "var(--text)",
  },
  ".cm-completionMatchedText": { color: "var(--accent)", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "1em", color: "var(--muted)", fontStyle: "normal" },
  ".cm-tooltip.cm-completionInfo, .cm-diagnostic, .description": tooltipText,
  ".cm-diagnosticAction": {
    display: "block",
    margin: "6px 0 0",
    padding: "3px 8px",
    borderRadius: "var(--radius)",
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
  ".description code": { display: "block", color: "var(--muted)", font: "12px/1.6 var(--mono)" },
});

export const theme = [layout, syntaxHighlighting(highlightStyle)];
