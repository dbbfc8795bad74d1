import type { ComponentChildren } from "preact";
import type { ByteLanguage } from "tensorproto";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { formatSize } from "../../ui/format.ts";
import { FORMATS } from "../../worker/formats.ts";

/** The number of characters displayed of each literal. The Copy button copies all of it. */
const MAX_DISPLAYED_LENGTH = 1500;

interface Props {
  size?: number;
  literals?: [ByteLanguage, string][];
  /** Whether `literals` is from an earlier text, because the current text is invalid. */
  isStale: boolean;
  children: ComponentChildren;
}

/** A message's bytes in each language. */
export function Literals({ size, literals = [], isStale, children }: Props) {
  return (
    <section class={isStale ? "sidebar literals stale" : "sidebar literals"} aria-label="Bytes">
      <div class="toolbar">
        <h2>
          {isStale ? "Fix the text to get its bytes" : size !== undefined && formatSize(size)}
        </h2>
        {children}
      </div>
      <ul class="scroller" tabIndex={0} aria-label="The bytes in each language">
        {literals.map(([language, code]) => (
          <li key={language}>
            <h3>{FORMATS[language].label}</h3>
            <CopyButton text={() => code} subject={FORMATS[language].label} disabled={isStale} />
            <pre>
              {code.length > MAX_DISPLAYED_LENGTH
                ? `${code.slice(0, MAX_DISPLAYED_LENGTH)}…`
                : code}
            </pre>
          </li>
        ))}
      </ul>
    </section>
  );
}
