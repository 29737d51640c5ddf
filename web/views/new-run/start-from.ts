import type { StepsFile } from '../../../lib/procedures/procedure.ts';
import { counted } from '../../../lib/text/layout.ts';
import { api } from '../../api.ts';
import { procedureOf } from '../teach/procedure.ts';
import type { Values } from './field.ts';
import { modelsOf, settingsValues } from './settings.ts';
import { taskValues } from './shape.ts';

/** What a form holds before anything is typed. */
export interface Start {
  values: Values;
  taught?: StepsFile;
  /** Names the rows of the earlier run, if it had a file. */
  earlierRows?: string;
}

/** What an earlier run taught or ran. With `row`, a file's run is taken for that row alone. */
export async function startFrom({ from, revision, row }: Values): Promise<Start> {
  if (!from) return { values: {} };
  const [{ result }, settings] = await Promise.all([api.get(from), api.settings(from)]);
  if (result.kind === 'teach') {
    const models = settingsValues(modelsOf(settings));
    if (result.subject === 'script') return { values: { ...models, script: result.steps ?? '' } };
    const taught = procedureOf(result);
    const { steps, atOnce } = taught;
    return { taught, values: { ...models, ...taskValues(taught), steps, atOnce: atOnce ? 'yes' : '' } };
  }

  const graph = await api.graph(from, { revision: revision ? Number(revision) : undefined, row });
  const rows = result.kind === 'rows' && !row ? result.rows : 0;
  const inputs = Object.entries(rows ? (graph.constants ?? {}) : graph.inputs);
  const values = {
    ...settingsValues(settings),
    ...Object.fromEntries(inputs.map(([name, value]) => [`input:${name}`, value])),
    script: graph.script ?? '',
    rowsOf: rows ? from : '',
  };
  return { values, earlierRows: `The ${counted(rows, 'row')} of run ${from}` };
}
