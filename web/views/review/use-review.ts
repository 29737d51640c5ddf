import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Review, ReviewRow } from '../../../lib/features/review/schemas.ts';
import type { Json } from '../../../lib/json.ts';
import { api } from '../../api.ts';

/** So many rows are fetched before they are reached, so that a key never waits for one. */
const AHEAD = 2;

/**
 * A walk through a queue, as it stood when the page was opened. The rows that were reviewed earlier come first, so
 * Back and Undo reach them after a restart too.
 */
function walkOf(runId: string, { reviewed, queue }: Review) {
  const order = [...reviewed, ...queue];
  const done = new Set(reviewed);
  const history: { position: number; before?: Json }[] = reviewed.map((_, position) => ({ position }));
  let fetched = new Map<string, Promise<ReviewRow>>();
  const state: { position: number; row?: ReviewRow; last?: { undone: boolean; label?: Json } } = {
    position: -1,
  };

  function pendingFrom(start: number): number {
    let position = start;
    while (done.has(order[position] ?? '')) position++;
    return position;
  }
  async function show(position: number): Promise<void> {
    const near = order.slice(position, position + 1 + AHEAD);
    fetched = new Map(near.map((id) => [id, fetched.get(id) ?? api.reviewRow(runId, id)]));
    for (const [id, row] of fetched) row.catch(() => fetched.delete(id));
    Object.assign(state, { row: await fetched.get(near[0] ?? ''), position });
  }
  async function store(id: string, label: Json | undefined): Promise<void> {
    await (label === undefined ? api.deleteCorrection(runId, id) : api.correct(runId, id, label));
    fetched.delete(id);
    if (label === undefined) done.delete(id);
    else done.add(id);
    if (state.row?.id === id) state.row = { ...state.row, correction: label };
  }

  return {
    state,
    counts: () => ({ total: order.length, done: done.size, undoable: history.length }),
    firstPending: () => show(pendingFrom(0)),
    move: (by: 1 | -1) => show(Math.max(0, Math.min(order.length, state.position + by))),
    /** The next row is shown only once this one's answer is stored. */
    async answer(label: Json): Promise<void> {
      const { row, position } = state;
      if (!row) return;
      await store(row.id, label);
      history.push({ position, before: row.correction });
      state.last = { undone: false, label };
      await show(pendingFrom(position + 1));
    },
    async undo(): Promise<void> {
      const last = history.at(-1);
      if (!last) return;
      await store(order[last.position] ?? '', last.before);
      history.pop();
      state.last = { undone: true };
      await show(last.position);
    },
  };
}

/** One thing is done at a time. A key that comes meanwhile is dropped, since it was meant for a row not yet seen. */
export function useReview(runId: string, review: Review) {
  const walk = useMemo(() => ({ ...walkOf(runId, review), busy: false }), [review]);
  const [{ error }, setOutcome] = useState<{ error?: unknown }>({});
  async function act(work: () => Promise<void>): Promise<void> {
    if (walk.busy) return;
    walk.busy = true;
    const outcome = await work().then(
      () => ({}),
      (error) => ({ error }),
    );
    walk.busy = false;
    setOutcome(outcome);
  }
  useLayoutEffect(() => void act(walk.firstPending), [walk]);
  return {
    ...walk.state,
    ...walk.counts(),
    error,
    answer: (label: Json) => act(() => walk.answer(label)),
    move: (by: 1 | -1) => act(() => walk.move(by)),
    undo: () => act(walk.undo),
    firstPending: () => act(walk.firstPending),
  };
}
