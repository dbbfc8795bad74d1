// Follows Back, Forward and the address bar.
import { discardPrompt, getModifiedText } from "./edits.ts";
import { getCurrentEntry, restoreEntry, undoTraversal, type Visit } from "./history.ts";
import { parseLink } from "./link.ts";
import { getRememberedSchema } from "./schema.ts";
import { cancelOpening, closeSession, openInNewWorker, session } from "./session.ts";

/** Identifies the call of `followHistory` that is in progress. */
let pendingTraversal: symbol | undefined;

/** Displays the browser's current history entry. */
export async function followHistory(): Promise<void> {
  if (pendingTraversal) cancelOpening();
  const traversal = (pendingTraversal = Symbol());
  discardPrompt.peek()?.resolve(false);
  const isDisplayed = await displayVisit(getCurrentEntry()?.visit);
  if (traversal !== pendingTraversal) return;
  pendingTraversal = undefined;
  if (!isDisplayed) undoTraversal();
}

async function displayVisit(visit: Visit | undefined): Promise<boolean> {
  const current = session.peek();
  if (visit && visit === current?.visit) {
    restoreEntry();
    return true;
  }
  const request = visit ? visit.request : parseLink();
  if (!request) return closeSession(visit);
  // Another type or comparison of the same source continues its edits. Discarded ones stay discarded.
  const keptEdits = request.source === current?.source ? getModifiedText() : undefined;
  const original = request.edits?.original;
  const edits = keptEdits ?? (original && { text: original.text, original });
  const options = { keepsEdits: keptEdits !== undefined, visit };
  const createRequest = async () => ({
    ...request,
    edits,
    options: visit ? request.options : { ...request.options, schema: await getRememberedSchema() },
  });
  return openInNewWorker(request.source.name, createRequest, options);
}
