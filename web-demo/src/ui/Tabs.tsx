import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  selected: Name;
  onSelect: (name: Name) => void;
  /** `"minor"` is for a choice within a view. */
  variant?: "major" | "minor";
  /** Controls that are displayed in the same row as the tabs. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Tabs<Name extends string>(props: Props<Name>) {
  const { label, names, selected, onSelect, variant = "minor", tools, children } = props;
  const id = useId();
  const index = names.indexOf(selected);

  function onKeyDown(event: KeyboardEvent) {
    const indexesByKey: Partial<Record<string, number>> = {
      ArrowLeft: index + names.length - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: names.length - 1,
    };
    const next = indexesByKey[event.key];
    if (next === undefined) return;
    event.preventDefault();
    onSelect(names[next % names.length]);
    document.getElementById(`${id}-${next % names.length}`)?.focus();
  }

  return (
    <div class={`tabs ${variant}`}>
      <div class="toolbar">
        <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {names.map((name, i) => (
            <button
              key={name}
              id={`${id}-${i}`}
              role="tab"
              aria-selected={i === index}
              aria-controls={id}
              tabIndex={i === index ? 0 : -1}
              onClick={() => onSelect(name)}
            >
              {name}
            </button>
          ))}
        </div>
        {tools}
      </div>
      <div class="fill" id={id} role="tabpanel" aria-labelledby={`${id}-${index}`}>
        {children}
      </div>
    </div>
  );
}
