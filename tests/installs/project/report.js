/** Logs the result of `run` on the page, and the result of `worker`. */
export async function report(run, worker) {
  const fromWorker = new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve(message ?? "the worker did not load");
  });
  console.log(JSON.stringify({ page: await run().catch(String), worker: await fromWorker }));
}
