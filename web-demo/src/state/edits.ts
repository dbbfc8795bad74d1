// The editor's modified text, and the confirmation before it is discarded.
import { signal } from "@preact/signals";
import type { EditedText } from "../worker/source.ts";

export interface Edits extends EditedText {
  /** Whether `text` is the original or has been downloaded, so that discarding it loses nothing. */
  readonly isSaved: boolean;
}

export const edits = signal<Edits | undefined>(undefined);

/** While the confirmation dialog is open, the callback that receives the user's decision. */
export const discardPrompt = signal<{ resolve: (shouldDiscard: boolean) => void } | undefined>(
  undefined,
);

export function hasUnsavedEdits(): boolean {
  return edits.value?.isSaved === false;
}

/** Returns the edits, unless their text equals the original. */
export function getModifiedText(): Edits | undefined {
  const current = edits.value;
  return current?.text === current?.original.text ? undefined : current;
}

export async function confirmDiscardEdits(): Promise<boolean> {
  if (!hasUnsavedEdits()) return true;
  discardPrompt.peek()?.resolve(false);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  discardPrompt.value = {
    resolve(shouldDiscard) {
      discardPrompt.value = undefined;
      resolve(shouldDiscard);
    },
  };
  return promise;
}
