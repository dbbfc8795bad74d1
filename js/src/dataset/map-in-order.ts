import { ignoreError } from "../io/content.js";

/**
 * Yields the result of `start` for each input, while inputs of less than `maxPending` in total weight are in progress. An error of
 * `inputs` follows the results that precede it, as it would without concurrency.
 */
export async function* mapInOrder<Input, Result>(
  inputs: AsyncIterable<Input> | Iterable<Input>,
  maxPending: number,
  start: (input: Input) => Promise<Result>,
  getWeight: (input: Input) => number = () => 1,
): AsyncGenerator<Result, undefined> {
  const pending: { result: Promise<Result>; weight: number }[] = [];
  let pendingWeight = 0;
  let inputFailure: { error: unknown } | undefined;
  async function* readInputs(): AsyncGenerator<Input> {
    try {
      yield* inputs;
    } catch (error) {
      inputFailure = { error };
    }
  }
  for await (const input of readInputs()) {
    const result = start(input);
    // An error is reported when its result is due.
    result.catch(ignoreError);
    pending.push({ result, weight: getWeight(input) });
    pendingWeight += getWeight(input);
    while (pendingWeight >= maxPending) {
      const [first] = pending.splice(0, 1);
      pendingWeight -= first.weight;
      yield await first.result;
    }
  }
  for (const { result } of pending) yield await result;
  if (inputFailure) throw inputFailure.error;
}
