// Runs one case in Node or a browser: validates each result, then times the implementations round-robin.
import { benchmarks } from "./cases.js";
import { isCorrect, materializeBenchmark } from "./operations.js";

export const PEERS = ["protobufjs", "protobuf-es", "pbf", "plain", "type-known"];
export const IMPLEMENTATIONS = ["tensorproto", ...PEERS, "lower-bound"];

const WARM_UP_MS = 200;
const WARM_UP_CALLS = 12;
const ROUND_MS = 25;
const ROUNDS = 9;
/** A peer that is slower than the fastest peer by this factor stops after `MIN_ROUNDS`. */
const EARLY_STOP_RATIO = 1.5;
const MIN_ROUNDS = 3;

export const computeMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the operation until the engine has optimized it, and returns the call count for one round. */
async function warmUp(worker) {
  let count = 1;
  // The warm-up is longer for an operation that has had fewer than `WARM_UP_CALLS` calls.
  for (let elapsedMs = 0, calls = 0; elapsedMs < WARM_UP_MS * (calls < WARM_UP_CALLS ? 2.5 : 1);) {
    const msPerCall = await worker.sendRequest("measureTime", count);
    elapsedMs += msPerCall * count;
    calls += count;
    count = Math.max(1, Math.min(10 * count, Math.round(ROUND_MS / msPerCall)));
  }
  return count;
}

function dropSlowPeers(runners) {
  const getMinTime = ({ name, rounds }) => (PEERS.includes(name) ? Math.min(...rounds) : Infinity);
  const limit = EARLY_STOP_RATIO * Math.min(...runners.map(getMinTime));
  return runners.filter((runner) => !PEERS.includes(runner.name) || getMinTime(runner) < limit);
}

/** Returns the median time and the validation result of each implementation that supports the case. */
export async function runBenchmark(workers, title, file) {
  const benchmark = await materializeBenchmark(
    benchmarks.find((candidate) => candidate.title === title),
    file ?? 1,
  );
  const runners = [];
  for (const [name, worker] of Object.entries(workers)) {
    if (benchmark.goal === null && PEERS.includes(name)) continue;
    if (!(await worker.sendRequest("prepare", benchmark))) continue;
    const isResultCorrect = await isCorrect(await worker.sendRequest("getResult"), benchmark);
    // Generated inputs avoid known peer bugs. Corpus files do not, and the peer is still timed on them.
    if (!isResultCorrect && !(file && PEERS.includes(name)))
      throw new Error(`${name} returned an incorrect result for "${title}"`);
    runners.push({ name, isResultCorrect, worker, count: await warmUp(worker), rounds: [] });
  }
  for (let round = 0, activeRunners = runners; round < ROUNDS; round++) {
    if (round === MIN_ROUNDS) activeRunners = dropSlowPeers(activeRunners);
    for (const { worker, count, rounds } of activeRunners)
      rounds.push(await worker.sendRequest("measureTime", count));
  }
  return Object.fromEntries(
    runners.map(({ name, isResultCorrect, rounds }) => [
      name,
      { ms: computeMedian(rounds), isResultCorrect },
    ]),
  );
}
