import { mapPool } from '../../pool.ts';
import type { Store } from '../../store/store.ts';
import { heldOutIn, taughtIn } from '../teach/reuse.ts';
import { invalid } from './grid.ts';
import type { ExperimentSpec } from './spec.ts';

/** Reads what an experiment takes from teachings: its methods' steps, and each data set's held-out rows. */
export async function fromTeachings(spec: ExperimentSpec, store: Store) {
  const methods = await mapPool(spec.methods, 1, async ({ taught, ...method }) => {
    if (!taught) return method;
    const own = await taughtIn(store, taught.run);
    const { steps = own.steps, atOnce = own.atOnce } = taught;
    return { ...method, steps: { ...own, steps, atOnce } };
  });
  const held = await mapPool(spec.datasets, 1, async ({ heldOut, train, test }) => {
    if (heldOut && (train || test)) throw invalid('A data set has both heldOut and files. Remove one.');
    return heldOut ? heldOutIn(store, heldOut) : undefined;
  });
  return { methods, held };
}
