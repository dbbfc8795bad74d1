import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "../../ui/format.ts";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";

interface Props<Result> {
  label: string;
  findMatches: (query: string) => Promise<Result>;
  /** The search runs again when they change. */
  inputs: readonly unknown[];
  /** `result` is `undefined` once nothing matches. */
  onMatch: (index: number, result: Result | undefined) => void;
}

/** Searches in the worker. It takes over Ctrl+F, since the browser would find only the visible rows. */
export function SearchBox<Result extends { count: number; hasMore: boolean }>(
  props: Props<Result>,
) {
  const { label, findMatches, inputs, onMatch } = props;
  const [query, setQuery] = useViewState("search.query", "");
  const [match, setMatch] = useViewState("search.match", 0);
  const input = useRef<HTMLInputElement>(null);
  const { value: result } = useRemote(
    async () => (query === "" ? undefined : findMatches(query)),
    [query, ...inputs],
  );
  const count = result?.count ?? 0;

  function goToMatch(index: number) {
    const next = count === 0 ? 0 : (index + count) % count;
    setMatch(next);
    onMatch(next, count === 0 ? undefined : result);
  }
  // The result of a restored query must not move the restored selection.
  const hasTyped = useRef(false);
  useLayoutEffect(() => {
    if (hasTyped.current) goToMatch(0);
  }, [result]);

  useLayoutEffect(() => {
    const focusInput = (event: KeyboardEvent) => {
      const isShortcut = (event.ctrlKey || event.metaKey) && event.key === "f";
      if (!isShortcut || document.activeElement === input.current) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    };
    addEventListener("keydown", focusInput);
    return () => removeEventListener("keydown", focusInput);
  }, []);

  const renderStepButton = (name: string, arrow: string, delta: number) => (
    <button aria-label={name} onClick={() => goToMatch(match + delta)}>
      {arrow}
    </button>
  );
  return (
    <div class="actions search-box" role="search">
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={query}
        onInput={(event) => {
          hasTyped.current = true;
          setQuery(event.currentTarget.value);
        }}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") goToMatch(match + (shiftKey ? -1 : 1));
        }}
      />
      {count > 1 && renderStepButton("Previous match", "↑", -1)}
      {count > 1 && renderStepButton("Next match", "↓", 1)}
      <output class="muted">
        {result &&
          (count === 0
            ? "No match"
            : `${formatCount(Math.min(match + 1, count))} of ${formatCount(count)}${result.hasMore ? "+" : ""}`)}
      </output>
    </div>
  );
}
