import { throwOptionError } from "../base/arguments.js";

/** The sfc32 generator. Released seeds depend on it, so its output must never change. */
export class Random {
  readonly #state: Int32Array;

  constructor(seed = 0) {
    if (!Number.isSafeInteger(seed) || seed < 0) {
      throwOptionError("seed must be a non-negative integer below 2^53", seed);
    }
    this.#state = Int32Array.of(0, seed, seed / 2 ** 32, 1);
    // The first outputs of similar seeds are similar.
    for (let i = 0; i < 16; i++) this.#generateWord();
  }

  /** Returns an integer from 0 up to `count`. */
  chooseIndex(count: number): number {
    const bits = (this.#generateWord() >>> 11) * 2 ** 32 + this.#generateWord();
    return Math.floor((bits / 2 ** 53) * count);
  }

  #generateWord(): number {
    const state = this.#state;
    const word = state[0] + state[1] + state[3]++;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + word;
    return word >>> 0;
  }
}
