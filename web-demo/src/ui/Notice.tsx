import type { ComponentChildren } from "preact";
import { CanceledError } from "../state/task.ts";
import { ErrorNotice } from "./ErrorNotice.tsx";

export function EmptyState({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

/** The placeholder for a pending or failed result. It is invisible for the first 200 ms. */
export function LoadingState({ error, retry }: { error?: Error | undefined; retry?: () => void }) {
  if (error instanceof CanceledError) {
    return (
      <EmptyState>
        Canceled.{" "}
        <button class="link" onClick={retry}>
          Try again
        </button>
      </EmptyState>
    );
  }
  return error ? <ErrorNotice error={error} /> : <p class="empty loading">Reading…</p>;
}
