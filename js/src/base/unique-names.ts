/** Assigns each name once. A duplicate gets the suffix `#2`, `#3` and so on. */
export class UniqueNames {
  readonly #useCounts: Map<string, number>;

  constructor(reservedNames: Iterable<string> = []) {
    this.#useCounts = new Map(Array.from(reservedNames, (name) => [name, 1]));
  }

  assign(requested: string): string {
    let name = requested;
    let useCount = this.#useCounts.get(requested) ?? 0;
    while (this.#useCounts.has(name)) name = `${requested}#${++useCount}`;
    this.#useCounts.set(requested, useCount).set(name, 1);
    return name;
  }
}
