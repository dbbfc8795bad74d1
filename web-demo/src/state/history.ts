// The browser's history. A File cannot be put in a URL, so the entries refer to objects in memory.
import { type Signal, signal } from "@preact/signals";
import type { SessionRequest } from "./session.ts";

type NavigationState = Readonly<Record<string, unknown>>;

/** An opened request with the state of its views. It outlives the worker, so that Back restores it. */
export interface Visit {
  /** It is `undefined` for the welcome screen. */
  readonly request: SessionRequest | undefined;
  readonly viewState: Map<string, Signal<unknown>>;
  /** The part of the view state that differs between the history entries of this visit. */
  readonly navigation: Signal<NavigationState>;
}

interface Entry {
  readonly visit: Visit;
  readonly navigation: NavigationState;
}

/** The value of `history.state`. `id` is unique across page loads, and `index` is the position. */
interface EntryKey {
  readonly id: string;
  readonly index: number;
}

const entries = new Map<string, Entry>();
/** The position of the entry that the page displays, which lags while Back opens a file. */
let displayedIndex = 0;

export function createVisit(request?: SessionRequest): Visit {
  return { request, viewState: new Map(), navigation: signal({}) };
}

function getEntryKey(): EntryKey | undefined {
  return (history.state as EntryKey | null) ?? undefined;
}

/** Returns the browser's current entry, unless an earlier page load or the address bar created it. */
export function getCurrentEntry(): Entry | undefined {
  return entries.get(getEntryKey()?.id ?? "");
}

/** Records the state of `visit`. It replaces a current entry that this page load did not create. */
export function addEntry(visit: Visit): void {
  const isPush = getCurrentEntry() !== undefined;
  const index = getEntryKey()?.index ?? displayedIndex + Math.min(entries.size, 1);
  const key = { id: `${performance.timeOrigin}/${entries.size}`, index: index + Number(isPush) };
  entries.set(key.id, { visit, navigation: visit.navigation.peek() });
  displayedIndex = key.index;
  // A reload would otherwise reopen the linked config.
  const url = location.pathname + location.search + (visit.request?.linkFragment ?? "");
  history[isPush ? "pushState" : "replaceState"](key, "", url);
}

/** Applies the browser's current entry to its visit. */
export function restoreEntry(): void {
  const entry = getCurrentEntry();
  if (!entry) return;
  displayedIndex = getEntryKey()?.index ?? 0;
  entry.visit.navigation.value = entry.navigation;
}

/** Returns the browser to the displayed entry, after the user declined to leave it. */
export function undoTraversal(): void {
  // The page was loaded with a link, whose opening was canceled.
  if (entries.size === 0) addEntry(createVisit());
  const distance = displayedIndex - (getEntryKey()?.index ?? displayedIndex + 1);
  if (distance !== 0) history.go(distance);
}
