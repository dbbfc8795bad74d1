import { useEffect, useId, useState } from "preact/hooks";
import type { OpenSplit } from "./DatasetFrame.tsx";

const TYPING_DELAY_MS = 350;
const EXAMPLES = [
  ["label = 3", "Also !=, <, <=, > and >="],
  ['caption contains "red car"', "Ignores case"],
  ["weight is missing", "Also: is present"],
  ["age > 30 and city = Oslo", "Also: or"],
  ["cat", "A text or a number in any feature"],
];

/** The input of the record filter. It applies only a valid filter. */
export function FilterInput({ split: { api, filter, setFilter } }: { split: OpenSplit }) {
  const [text, setText] = useState(filter);
  const [feedback, setFeedback] = useState<{ message: string | undefined; isError?: true }>();
  const id = useId();

  async function applyFilter() {
    try {
      setFeedback({ message: await api.checkFilter(text) });
      setFilter(text.trim());
    } catch (error) {
      setFeedback({ message: (error as Error).message, isError: true });
    }
  }
  useEffect(() => {
    const timer = setTimeout(() => void applyFilter(), TYPING_DELAY_MS);
    return () => {
      clearTimeout(timer);
    };
  }, [text]);

  return (
    <>
      <span class="record-filter">
        <input
          type="search"
          aria-label="Filter records"
          aria-invalid={feedback?.isError}
          aria-describedby={`${id}-feedback`}
          placeholder="Filter, such as label = 3"
          autocapitalize="off"
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && void applyFilter()}
        />
        <button popovertarget={id} aria-label="Filter syntax">
          ?
        </button>
      </span>
      <div id={id} class="filter-help" popover="auto">
        <h2>Filter syntax</h2>
        <dl>
          {EXAMPLES.map(([example, note]) => (
            <div key={example}>
              <dt class="mono">{example}</dt>
              <dd class="muted">{note}</dd>
            </div>
          ))}
        </dl>
        <p class="muted">A list matches if any of its values does. Quote a name that has spaces.</p>
      </div>
      <p id={`${id}-feedback`} class="filter-feedback" aria-live="polite">
        {feedback?.message}
      </p>
    </>
  );
}
