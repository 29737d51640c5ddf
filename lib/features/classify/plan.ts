import { shapeOf } from '../../answers/index.ts';
import { batchInvocations, modelFor } from '../../engine/estimate.ts';
import { MAIN_JOB } from '../../engine/jobs.ts';
import { ROWS_A_CHUNK, renamedColumns, storeRows } from '../../engine/rows.ts';
import type { Plan } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import type { Dataset } from '../../files/dataset.ts';
import { checkProcedure, embedderOf, modelsOf, thresholdWarnings } from '../../procedures/check.ts';
import { AUTO, reasons } from '../../procedures/procedure.ts';
import { counted } from '../../text/layout.ts';
import { meanTextBytes, procedureCalls } from './estimate.ts';
import { addedColumns, type ClassifyJob } from './job.ts';
import { fittedTo, rowsToClassify } from './rows.ts';

type Options = Omit<ClassifyJob, 'kind' | 'data'>;

/** With `reasoning`, a procedure that answers at once is changed to reason, so that there is some to keep. */
function withReasoning(given: Options): { options: Options; warnings: string[] } {
  if (!given.reasoning || reasons(given)) return { options: given, warnings: [] };
  if (given.unsure) {
    const message = 'The threshold was set for answers without reasoning. Leave out --reasoning or --unsure.';
    throw new InputError('invalid_option', message);
  }
  return {
    options: { ...given, steps: given.steps || AUTO, atOnce: undefined },
    warnings: ['To have reasoning to keep, the student is asked to think step by step.'],
  };
}

export function planClassify(dataset: Dataset, given: Options): Plan {
  shapeOf(given).check('The list of classes');
  const { options, warnings } = withReasoning(checkProcedure(fittedTo(dataset, given), 'the steps'));
  const source = rowsToClassify(dataset, options);
  if (dataset.labelled > 0 && dataset.labelled < dataset.count)
    source.warnings.push(
      `Every row is answered. The scores are on the ${counted(dataset.labelled, 'row')} with a label.`,
    );
  return {
    command: 'classify',
    models: modelsOf(options),
    warnings: [...source.warnings, ...renamedColumns(source, addedColumns(options)), ...warnings],
    fit: (models) => thresholdWarnings(options, modelFor(models, 'student').id),
    async estimate(models) {
      const { count } = source;
      const calls = procedureCalls(options, models, {
        likely: count,
        most: count,
        textBytes: await meanTextBytes(source),
      });
      return {
        calls: calls.map((kind) => ({ ...kind, batched: options.batchApi })),
        invocations: batchInvocations(count + ROWS_A_CHUNK),
      };
    },
    async save(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      const embedder = embedderOf(options.examples?.embedder);
      await items.job<ClassifyJob>(MAIN_JOB).put({ kind: 'classify', ...options, ...embedder, data });
    },
  };
}
