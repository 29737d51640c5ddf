import { createHash } from 'node:crypto';

/** Random choices that depend on the seed alone, and so are the same on every host and Node release. */
export class Dice {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    const bits = createHash('sha256')
      .update(`${this.#draws++} ${this.#seed}`)
      .digest()
      .readUIntBE(0, 6);
    return least + (bits % (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  /** Different items, in a random order. */
  sample<T>(items: readonly T[], count: number): T[] {
    const left = [...items];
    return times(count, () => left.splice(this.between(0, left.length - 1), 1)).flat();
  }
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
