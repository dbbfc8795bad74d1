import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  list: ComponentChildren;
  /** The title of the open item, or `undefined` while the list is displayed. */
  title: string | undefined;
  backLabel: string;
  onBack: () => void;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A list with a detail view. The hidden list keeps its scroll position and focused element. */
export function Detail({ list, title, backLabel, onBack, tools, children }: Props) {
  const isOpen = title !== undefined;
  const backButton = useRef<HTMLButtonElement>(null);
  const lastFocused = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    (isOpen ? backButton : lastFocused).current?.focus();
  }, [isOpen]);
  return (
    <div class="fill detail">
      <div
        class={isOpen ? "fill inactive" : "fill"}
        onFocusIn={({ target }) => {
          lastFocused.current = target as HTMLElement;
        }}
      >
        {list}
      </div>
      {isOpen && (
        <div class="fill">
          <div class="toolbar">
            <button ref={backButton} class="back" onClick={onBack}>
              {backLabel}
            </button>
            <h2 class="mono">{title}</h2>
            {tools}
          </div>
          {children}
        </div>
      )}
    </div>
  );
}
