import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useViewState } from "../../ui/use-view-state.ts";

interface Props {
  /** Unique among all cards. */
  id: string;
  title: string;
  /** The first card does not wait for a layout to learn that it is visible. */
  isFirst: boolean;
  /** The content is mounted, and requests its data, only while the card is near the viewport. */
  children: ComponentChildren;
}

const OBSERVER_OPTIONS = { rootMargin: "200px", scrollMargin: "200px" };

export function Card({ id, title, isFirst, children }: Props) {
  const element = useRef<HTMLLIElement>(null);
  const [isWide, setWide] = useViewState(`logs.isWide.${id}`, false);
  const [{ isVisible, height }, setVisibility] = useState({ isVisible: isFirst, height: 0 });
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      const { isIntersecting, boundingClientRect, target } = entries[entries.length - 1];
      const isVisible = isIntersecting || target.contains(document.activeElement);
      setVisibility({ isVisible, height: boundingClientRect.height });
    }, OBSERVER_OPTIONS);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <li
      ref={element}
      class={`card ${isWide ? "wide" : ""}`}
      // An unmounted card keeps its height, so that the scroll position does not jump.
      style={{ height: isVisible || height === 0 ? undefined : `${height}px` }}
    >
      <header>
        <h2 class="mono">{title}</h2>
        <button
          class="link wide-only"
          aria-label={`${isWide ? "Shrink" : "Enlarge"} ${title}`}
          onClick={() => setWide(!isWide)}
        >
          {isWide ? "Shrink" : "Enlarge"}
        </button>
      </header>
      {isVisible && children}
    </li>
  );
}
