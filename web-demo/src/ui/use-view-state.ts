// State that survives a change of tab, Back and Forward. It must be plain data, since the worker of
// a file restarts when the user returns to it.
import { signal, type Signal } from "@preact/signals";
import { type ComponentChildren, createContext, h } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { addEntry, createVisit, type Visit } from "../state/history.ts";

type State<T> = [T, (update: T | ((previous: T) => T)) => void];

const ScopeContext = createContext({ visit: createVisit(), prefix: "" });

interface ScopeProps {
  name: string;
  /** Only the outermost scope has it. */
  visit?: Visit;
  children: ComponentChildren;
}

/** Gives `children` view state of their own, such as that of one tensor among several. */
export function ViewScope({ name, visit, children }: ScopeProps) {
  const parent = useContext(ScopeContext);
  const scope = useMemo(
    () => ({ visit: visit ?? parent.visit, prefix: `${parent.prefix}${name}/` }),
    [parent, visit, name],
  );
  return h(ScopeContext.Provider, { value: scope }, children);
}

function applyUpdate<T>(update: T | ((previous: T) => T), previous: T): T {
  return typeof update === "function" ? (update as (previous: T) => T)(previous) : update;
}

/** `useState` for a filter, a sort order or a selection. Components that use one `key` share it. */
export function useViewState<T>(key: string, initialValue: T): State<T> {
  const { visit, prefix } = useContext(ScopeContext);
  const state = (visit.viewState.get(prefix + key) ?? signal(initialValue)) as Signal<T>;
  visit.viewState.set(prefix + key, state);
  return [state.value, (update) => (state.value = applyUpdate(update, state.peek()))];
}

/** `useState` for a tab or an opened item. Each change adds an entry to the browser's history. */
export function useNavigationState<T>(key: string, initialValue: T): State<T> {
  const { visit, prefix } = useContext(ScopeContext);
  const getValue = (values: Readonly<Record<string, unknown>>) =>
    prefix + key in values ? (values[prefix + key] as T) : initialValue;
  const setValue: State<T>[1] = (update) => {
    const values = visit.navigation.peek();
    const value = applyUpdate(update, getValue(values));
    if (value === getValue(values)) return;
    visit.navigation.value = { ...values, [prefix + key]: value };
    addEntry(visit);
  };
  return [getValue(visit.navigation.value), setValue];
}
