interface Slot {
  /** The tokens whose keys and values the slot holds. */
  readonly contextTokens: readonly number[];
}

/**
 * Picks where to evaluate a prompt, and moves that slot to the end of `slots`.
 * A slot that holds little of the prompt is spared for its own kind (the teacher's prompts, or those of
 * another candidate), and the one unused for longest is overwritten.
 */
export function takeSlot<S extends Slot>(slots: S[], prompt: readonly number[]): { slot: S; reused: number } {
  // The last token is always evaluated, because its logits start the reply.
  const head = prompt.slice(0, -1);
  const shared = slots.map((slot) => sharedLength(slot.contextTokens, head));
  const most = Math.max(...shared);
  const index = most * 2 >= prompt.length ? shared.indexOf(most) : 0;
  const [slot] = slots.splice(index, 1);
  if (!slot) throw new RangeError('A model needs at least one slot.');
  slots.push(slot);
  return { slot, reused: shared[index] ?? 0 };
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  const different = a.findIndex((token, i) => token !== b[i]);
  return different === -1 ? a.length : different;
}
