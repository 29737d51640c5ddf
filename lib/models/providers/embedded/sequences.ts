interface Sequence {
  /** The tokens whose keys and values the sequence holds. */
  readonly contextTokens: readonly number[];
}

/**
 * Picks where to evaluate a prompt, and moves that sequence to the end of `sequences`.
 * It takes the one that already holds most of the prompt. If none holds its first `fixed` tokens, which prompts
 * of one kind share, it overwrites the one unused for longest, so that prompts of other kinds (the teacher's, or
 * another candidate's) keep theirs.
 */
export function takeSequence<S extends Sequence>(
  sequences: S[],
  prompt: readonly number[],
  fixed = prompt.length / 2,
): { sequence: S; reused: number } {
  // The last token is always evaluated, because its logits start the reply.
  const head = prompt.slice(0, -1);
  const shared = sequences.map((sequence) => sharedLength(sequence.contextTokens, head));
  const most = Math.max(...shared);
  const index = most >= fixed ? shared.indexOf(most) : 0;
  const [sequence] = sequences.splice(index, 1);
  if (!sequence) throw new RangeError('A model needs at least one sequence.');
  sequences.push(sequence);
  return { sequence, reused: shared[index] ?? 0 };
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  const different = a.findIndex((token, i) => token !== b[i]);
  return different === -1 ? a.length : different;
}
