// A browser rasterizes all changed canvases in one task, so only one is drawn in each frame.
const queue = new Set<() => void>();
let isScheduled = false;

function runNextJob(): void {
  const job = queue.values().next().value;
  if (job) queue.delete(job);
  isScheduled = queue.size > 0;
  if (isScheduled) requestAnimationFrame(runNextJob);
  job?.();
}

/** Runs `job` in an animation frame of its own. Returns a function that cancels it. */
export function enqueueFrameJob(job: () => void): () => void {
  queue.add(job);
  if (!isScheduled) requestAnimationFrame(runNextJob);
  isScheduled = true;
  return () => queue.delete(job);
}
