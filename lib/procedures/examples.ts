import { digest } from '../digest.ts';
import type { Ask } from '../models/chat.ts';
import { cosines, embed } from './embeddings.ts';
import { LinearModel } from './linear-model.ts';
import type { Example, Examples } from './procedure.ts';
import { excerpt } from './prompt.ts';
import { gramsIn, TextIndex, wordsIn } from './text-index.ts';

/** The most rows among which similar ones are sought. */
export const POOL_ROWS = 5000;
/** A process keeps the indexes of so many pools. */
const POOLS_KEPT = 4;

/** Texts that differ only in case, spacing or Unicode form are one text. */
export const textKey = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

/** An example holds only the start of a long text, so it is matched by that. */
export const exampleKey = (text: string): string => textKey(excerpt(text));

/** The positions of the `count` highest scores, highest first. On a tie the earlier wins. */
export function highest(
  scores: ArrayLike<number>,
  count: number,
  allowed = (_row: number) => true,
): number[] {
  const best: number[] = [];
  const scoreOf = (row = -1) => scores[row] ?? Number.NEGATIVE_INFINITY;
  for (let row = 0; row < scores.length; row++) {
    if (scoreOf(row) <= scoreOf(best[count - 1]) || !allowed(row)) continue;
    const place = best.findIndex((other) => scoreOf(row) > scoreOf(other));
    best.splice(place < 0 ? best.length : place, 0, row);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/** Some labelled rows, with what is worked out from them. Each part is built once, when it is first needed. */
class Pool {
  readonly #rows: Example[];
  #keys: string[] | undefined;
  #grams: TextIndex | undefined;
  #words: TextIndex | undefined;
  #linear: LinearModel | undefined;
  readonly #embedded = new Map<string, Float32Array[]>();
  /** By caller, so that one run's stop does not fail another. */
  readonly #embedding = new WeakMap<Ask, Promise<Float32Array[]>>();

  constructor(rows: Example[]) {
    this.#rows = rows;
  }

  get keys(): string[] {
    this.#keys ??= this.#rows.map(({ text }) => exampleKey(text));
    return this.#keys;
  }

  get grams(): TextIndex {
    this.#grams ??= new TextIndex(
      this.#rows.map(({ text }) => excerpt(text)),
      gramsIn,
    );
    return this.#grams;
  }

  /** By whole words, as the experiments' `similar` sampler measures. */
  get words(): TextIndex {
    this.#words ??= new TextIndex(
      this.#rows.map(({ text }) => text),
      wordsIn,
    );
    return this.#words;
  }

  get linear(): LinearModel {
    this.#linear ??= new LinearModel(
      this.grams,
      this.#rows.map(({ label }) => label),
    );
    return this.#linear;
  }

  async embeddings(embedder: string, ask: Ask): Promise<Float32Array[]> {
    const known = this.#embedded.get(embedder);
    if (known) return known;
    const making =
      this.#embedding.get(ask) ??
      embed(
        ask,
        this.#rows.map(({ text }) => text),
      );
    this.#embedding.set(ask, making);
    const made = await making.finally(() => this.#embedding.delete(ask));
    this.#embedded.set(embedder, made);
    return made;
  }
}

const byIdentity = new WeakMap<Example[], Pool>();
const byContent = new Map<string, Pool>();

/** Each chunk of a run reads the rows from the store again, so pools are also found by their content. */
export function poolOf(rows: Example[]): Pool {
  let pool = byIdentity.get(rows);
  if (pool) return pool;
  const id = digest(rows);
  pool = byContent.get(id) ?? new Pool(rows);
  byIdentity.set(rows, pool);
  byContent.delete(id);
  byContent.set(id, pool);
  for (const oldest of [...byContent.keys()].slice(0, -POOLS_KEPT)) byContent.delete(oldest);
  return pool;
}

/**
 * Shares `count` places among the classes in proportion to their probabilities, as seats are shared among
 * parties, and fills each class's places with its nearest rows. The likeliest class's nearest row comes first.
 */
function likeliest(
  probabilities: Float64Array,
  count: number,
  nearestOf: (label: number) => number[],
): number[] {
  // One more class than there are places, since a class's only row may be the input itself.
  const claims = highest(probabilities, count + 1).flatMap((label) =>
    nearestOf(label).map((row, taken) => ({ row, claim: (probabilities[label] ?? 0) / (taken + 1) })),
  );
  return claims
    .sort((a, b) => b.claim - a.claim)
    .slice(0, count)
    .map(({ row }) => row);
}

/** The examples to show for an input, the best last, where a model heeds it most. A row is never its own example. */
export async function similarExamples(examples: Examples, input: string, ask: Ask): Promise<Example[]> {
  const { rows, show, choose, embedder } = examples;
  const pool = poolOf(rows);
  const vector = () => pool.grams.vectorOf(excerpt(input));
  const scores =
    embedder === undefined
      ? pool.grams.similarities(vector())
      : cosines(await pool.embeddings(embedder, ask), (await embed(ask, [input]))[0]);

  const own = exampleKey(input);
  const nearest = (label?: string) =>
    highest(
      scores,
      show,
      (row) => (label === undefined || rows[row]?.label === label) && pool.keys[row] !== own,
    );
  const chosen =
    choose === 'likeliest'
      ? likeliest(pool.linear.probabilities(vector()), show, (label) => nearest(pool.linear.labels[label]))
      : nearest();
  return chosen.flatMap((row) => rows[row] ?? []).reverse();
}

/**
 * How far the examples themselves back an answer, from 0 to 1. A student that is shown only the likeliest class
 * is sure of it even where the linear model that chose it was not, so that model's doubt must count too.
 */
export function supportFor(examples: Examples | undefined, input: string, answer: string): number {
  if (examples?.choose !== 'likeliest') return 1;
  const { linear, grams } = poolOf(examples.rows);
  return linear.probabilities(grams.vectorOf(excerpt(input)))[linear.labels.indexOf(answer)] ?? 0;
}
