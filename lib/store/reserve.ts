import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, statSync, truncateSync } from 'node:fs';

/** Space is given up a little at a time, since whatever filled the disk may take all that is free. */
const STEP_BYTES = 64 * 1024;

/** A file beside the store that only takes up space, so that there is some to give when the disk is full. */
export class Reserve {
  readonly #path: string;

  constructor(storePath: string) {
    this.#path = `${storePath}-reserve`;
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  get bytes(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Gives false if the disk would not take it. */
  growTo(bytes: number): boolean {
    const before = this.bytes;
    try {
      // Random, since some file systems store zeros in no space at all.
      if (before < bytes) appendFileSync(this.#path, randomBytes(bytes - before));
      return true;
    } catch {
      this.#shrinkTo(before);
      return false;
    }
  }

  /** Frees some space. Gives false if there is none left to free. */
  giveWay(): boolean {
    const { bytes } = this;
    return bytes > 0 && this.#shrinkTo(Math.max(0, bytes - STEP_BYTES));
  }

  #shrinkTo(bytes: number): boolean {
    try {
      truncateSync(this.#path, bytes);
      return true;
    } catch {
      return false;
    }
  }
}
