import type { TeachResult } from '../../../lib/features/teach/result.ts';
import type { StepsFile } from '../../../lib/procedures/procedure.ts';

/** The parts of a procedure that a person edits. */
export type Edit = Pick<StepsFile, 'steps' | 'atOnce'>;

/** A teaching's result without its history. */
export function procedureOf(result: TeachResult & { subject: 'steps' }): StepsFile {
  const { task, labels, descriptions, multiLabel, scale, schema, dateOrder, inputColumns } = result;
  const { steps, atOnce, examples, threshold } = result;
  const shape = { labels, descriptions, multiLabel, scale, schema, dateOrder };
  return { task, ...shape, inputColumns, steps: steps ?? '', atOnce, examples, threshold };
}

/** `taught` itself if the edit changes nothing. A threshold was measured on the old prompt, so an edit drops it. */
export function edited(taught: StepsFile, edit: Edit): StepsFile {
  const steps = edit.steps.trim();
  const atOnce = (steps !== '' && edit.atOnce) || undefined;
  const isSame = steps === taught.steps.trim() && (steps === '' || !atOnce === !taught.atOnce);
  return isSame ? taught : { ...taught, steps, atOnce, threshold: undefined };
}

/** As a request takes a whole steps file. */
export const asStepsFile = (procedure: StepsFile) => ({ version: 2, ...procedure });
