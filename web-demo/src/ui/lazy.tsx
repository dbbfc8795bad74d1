import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";

export type Lazy<Props> = FunctionComponent<Props> & { preload: () => void };

/** A component whose code is loaded on its first render, or by `preload`. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): Lazy<Props> {
  const state = signal<{ Loaded?: FunctionComponent<Props>; hasFailed?: true }>({});
  let loading: Promise<unknown> | undefined;

  function preload() {
    loading ??= load().then(
      (Loaded) => (state.value = { Loaded }),
      () => (state.value = { hasFailed: true }),
    );
  }

  function Component(props: Props) {
    preload();
    const { Loaded, hasFailed } = state.value;
    if (Loaded) return <Loaded {...props} />;
    // LoadingState would add the rendering of every error to the first load.
    if (!hasFailed) return <p class="empty loading">Reading…</p>;
    return (
      <p class="notice error" role="alert">
        This view did not load. Reload the page.
      </p>
    );
  }
  return Object.assign(Component, { preload });
}
