// Timers that run in the page, so that they exclude the driver's latency.

/**
 * Returns the time from the first `eventType` event that `act` causes to the end of the first frame
 * that matches `selector`.
 */
export async function timeUntilShown(page, eventType, selector, act) {
  await page.evaluate(
    ([type, expectedSelector]) => {
      window.elapsedTime = new Promise((resolve) => {
        function waitForFrame({ timeStamp }) {
          const afterPaint = () => resolve(performance.now() - timeStamp);
          const check = () =>
            document.querySelector(expectedSelector)
              ? setTimeout(afterPaint)
              : requestAnimationFrame(check);
          requestAnimationFrame(check);
        }
        addEventListener(type, waitForFrame, { capture: true, once: true });
      });
    },
    [eventType, selector],
  );
  await act();
  await page.locator(selector).first().waitFor({ state: "attached" });
  return page.evaluate(() => window.elapsedTime);
}

/** Returns a function that gets the longest task since its last call, or 0 if none is over 50 ms. */
export async function watchLongTasks(page) {
  await page.evaluate(() => {
    window.longTasks = [];
    new PerformanceObserver((list) => window.longTasks.push(...list.getEntries())).observe({
      type: "longtask",
    });
  });
  return () =>
    page.evaluate(async () => {
      // A task is reported after it ends.
      await new Promise((resolve) => setTimeout(resolve, 100));
      return Math.max(0, ...window.longTasks.splice(0).map(({ duration }) => duration));
    });
}

/** Runs in a worker. */
function recordReadTimes() {
  globalThis.lastReadTime = 0;
  for (const method of ["arrayBuffer", "bytes", "slice"]) {
    const read = Blob.prototype[method];
    Blob.prototype[method] = function (...args) {
      globalThis.lastReadTime = Date.now();
      return read.apply(this, args);
    };
  }
}

/**
 * Cancels the running task. Returns the time from the click until the progress bar is gone and the
 * workers have stopped reading.
 */
export async function timeCancel(page) {
  const button = page.locator(".task button");
  await button.waitFor();
  await Promise.all(page.workers().map((worker) => worker.evaluate(recordReadTimes)));
  await page.evaluate(() =>
    addEventListener("click", () => (window.clickTime = Date.now()), { capture: true }),
  );
  const barTime = await timeUntilShown(page, "click", "body:not(:has(.task))", () =>
    button.click(),
  );
  await page.waitForTimeout(1000);
  const clickTime = await page.evaluate(() => window.clickTime);
  const readTimes = await Promise.all(
    page.workers().map((worker) => worker.evaluate(() => globalThis.lastReadTime ?? 0)),
  );
  return Math.max(barTime, ...readTimes.map((time) => time - clickTime));
}
