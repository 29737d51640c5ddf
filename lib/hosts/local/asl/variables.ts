import type { Json } from '../../../json.ts';
import { bytesOf, checkSize } from './payload.ts';

const EXECUTION_BYTES = 10 * 1024 * 1024;

/** The variables of one scope: an execution's top level, a branch or an iteration. */
export class Variables {
  /** Includes a copy of the outer scope's variables, which cannot change while this scope runs. */
  readonly values: Record<string, Json>;
  readonly #sizes = new Map<string, number>();
  readonly #execution: { bytes: number };

  constructor(outer?: Variables) {
    this.values = { ...outer?.values };
    this.#execution = outer ? outer.#execution : { bytes: 0 };
  }

  /** Sets all of the variables or none. */
  assign(values: Record<string, Json>, state: string): void {
    const sizes = Object.entries(values).map(([name, value]) => [name, bytesOf(value)] as const);
    const assigned = sizes.reduce((sum, [, bytes]) => sum + bytes, 0);
    const replaced = sizes.reduce((sum, [name]) => sum + (this.#sizes.get(name) ?? 0), 0);
    const total = this.#execution.bytes + assigned - replaced;
    checkSize(`The Assign of state "${state}"`, assigned);
    checkSize(`All variables, after state "${state}"`, total, EXECUTION_BYTES);
    this.#execution.bytes = total;
    for (const [name, bytes] of sizes) this.#sizes.set(name, bytes);
    Object.assign(this.values, values);
  }

  /** Stops counting this scope's variables against the execution's limit. */
  release(): void {
    for (const bytes of this.#sizes.values()) this.#execution.bytes -= bytes;
  }
}
