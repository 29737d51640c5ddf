import { sum } from 'd3-array';
import type { Shape } from './shape.ts';

/**
 * The sample that agrees most with all of them, and by how much, from 0 to 1. That is the commonest class, or the
 * median grade. A sample with no answer agrees with none, and on a tie the earliest wins.
 */
export function vote({ score }: Shape, samples: (string | null)[]) {
  const support = (one: string | null) => (one === null ? 0 : sum(samples, (other) => score(other, one)));
  const answer = samples.reduce((best, next) => (support(next) > support(best) ? next : best), null);
  return { answer, agreement: support(answer) / samples.length };
}
