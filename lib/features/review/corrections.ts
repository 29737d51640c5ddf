/** A person's answers. Each is an item of its run, so it is stored by one write and deleted with the run. */
import type { Shape } from '../../answers/shape.ts';
import { getRun } from '../../engine/run.ts';
import type { OpenRun } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { cellText, excerpt } from '../../files/row.ts';
import type { Json } from '../../json.ts';
import { partitionOf } from '../../store/keys.ts';

const FORMAT = 1;
const PREFIX = 'correction#';

export interface Correction {
  format: typeof FORMAT;
  /** The row's id: its chunk and its place there, as in `3-17`. */
  row: string;
  /** In the shape's spelling. It equals the model's answer if the person accepted that. */
  label: string;
  /** The start of the row's text, by which similar rows find it. */
  text: string;
  at: string;
}

export const rowId = (chunk: number, index: number): string => `${chunk}-${index}`;

export function placeOf(row: string): { chunk: number; index: number } {
  const [, chunk, index] = /^(0|[1-9]\d{0,8})-(0|[1-9]\d{0,8})$/.exec(row) ?? [];
  if (chunk === undefined) throw noRow(row);
  return { chunk: Number(chunk), index: Number(index) };
}

export const noRow = (row: string) =>
  new InputError('not_found', `This run has no row ${excerpt(row)} to review.`);

/** A person's answer in the shape's spelling. Throws if the task allows no such answer. */
export function readAnswer(shape: Shape, given: Json): string {
  const label = given === null ? undefined : shape.readTruth(cellText(given));
  const fault =
    label === undefined
      ? `${excerpt(cellText(given))} is not an answer that this task allows.`
      : shape.whyUnread?.(shape.print(label));
  if (label === undefined || fault) throw new InputError('invalid_answer', `Not saved: ${fault}`);
  return label;
}

export function correctionsOf({ store, run: { runId } }: OpenRun) {
  const partition = partitionOf(runId);
  const keyOf = (row: string) => ({ partition, id: PREFIX + row });
  function checked(correction: Correction): Correction {
    if (correction.format <= FORMAT) return correction;
    const message = `Run ${runId} was reviewed with a newer thinksteps. Upgrade to read its corrections.`;
    throw new InputError('run_too_new', message);
  }
  return {
    async get(row: string): Promise<Correction | undefined> {
      const item = await store.get<Correction>(keyOf(row));
      return item && checked(item.value);
    },
    async list({ chunk, limit = Infinity }: { chunk?: number; limit?: number } = {}): Promise<Correction[]> {
      const found: Correction[] = [];
      const prefix = chunk === undefined ? PREFIX : `${PREFIX}${chunk}-`;
      for await (const { value } of store.list<Correction>(partition, { prefix }))
        if (found.push(checked(value)) === limit) break;
      return found;
    },
    async put(correction: Pick<Correction, 'row' | 'label' | 'text'>): Promise<void> {
      const key = keyOf(correction.row);
      await store.put(key, { format: FORMAT, ...correction, at: new Date().toISOString() });
      // A deletion that began meanwhile may already have passed this item.
      await getRun(store, runId).catch(async (error) => {
        if (error?.code === 'run_not_found') await store.delete(key);
        throw error;
      });
    },
    delete: (row: string) => store.delete(keyOf(row)),
  };
}
