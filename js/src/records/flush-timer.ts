/** Tells a consumer that buffers items to emit its buffer. */
export const FLUSH = /* @__PURE__ */ Symbol();

const FLUSH_DELAY_MS = 50;

/** Yields `items`, and FLUSH within FLUSH_DELAY_MS of each item, even while the source is idle. */
export async function* insertFlushMarkers(items: AsyncIterable<unknown>): AsyncGenerator {
  const iterator = items[Symbol.asyncIterator]();
  const timer = new FlushTimer();
  try {
    for (;;) {
      const pending = iterator.next();
      if (await timer.firesBefore(pending)) yield FLUSH;
      const next = await pending;
      if (next.done) return;
      timer.start();
      yield next.value;
    }
  } finally {
    timer.clear();
    await iterator.return?.();
  }
}

/** One timer serves many items, since a timer for each would cost more than writing the item. */
class FlushTimer {
  #timeout: ReturnType<typeof setTimeout> | undefined;
  #hasFired = false;
  #onFired: (() => void) | undefined;

  start(): void {
    this.#timeout ??= setTimeout(() => {
      this.#hasFired = true;
      this.#onFired?.();
    }, FLUSH_DELAY_MS);
  }

  clear(): void {
    clearTimeout(this.#timeout);
    this.#timeout = undefined;
    this.#hasFired = false;
  }

  async firesBefore(promise: Promise<unknown>): Promise<boolean> {
    await new Promise<unknown>((resolve) => {
      promise.then(resolve, resolve);
      this.#onFired = resolve as () => void;
      if (this.#hasFired) resolve(undefined);
    });
    if (!this.#hasFired) return false;
    this.clear();
    return true;
  }
}
