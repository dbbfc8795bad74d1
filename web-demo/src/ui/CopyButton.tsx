import { useEffect, useState } from "preact/hooks";

interface Props {
  text: () => string | Promise<string>;
  label?: string;
  /** Names the copied content for screen readers, where several buttons have the same label. */
  subject?: string;
  disabled?: boolean;
}

const FEEDBACK_DURATION_MS = 1500;

/** Safari rejects a write that starts after an `await`, so the pending text is part of the item. */
export function writeClipboard(text: string | Promise<string>): Promise<void> {
  if (typeof text === "string") return navigator.clipboard.writeText(text);
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
}

export function CopyButton({ text, label = "Copy", subject, disabled }: Props) {
  const [feedback, setFeedback] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setFeedback, FEEDBACK_DURATION_MS, undefined);
    return () => {
      clearTimeout(timer);
    };
  }, [feedback]);

  async function copyText() {
    try {
      await writeClipboard(text());
      setFeedback("Copied");
    } catch {
      setFeedback("Could not copy");
    }
  }

  return (
    <button disabled={disabled} onClick={() => void copyText()} aria-live="polite">
      {feedback ?? label}
      {subject && <span class="visually-hidden"> {subject}</span>}
    </button>
  );
}
