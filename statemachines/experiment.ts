import type { Definition, StateOf } from './asl/schema.ts';
import {
  atWith,
  distributed,
  execute,
  type MachineName,
  planMap,
  type Resources,
  stateMachine,
} from './states.ts';

export function experimentMachine(resources: Resources): Definition {
  // The Map is distributed, so that thousands of jobs do not fill this execution's history.
  const each = (Label: string, machine: MachineName, Items: string): StateOf<'Map'> => ({
    Type: 'Map',
    Label,
    Items,
    ItemSelector: { at: atWith({ job: '{% $states.context.Map.Item.Value %}' }, '$states.input.at') },
    MaxConcurrency: '{% $states.input.plan.atOnce %}',
    ItemProcessor: distributed(resources, `${machine} job`, {
      [`Run ${machine}`]: execute(resources.machine(machine), '{% $states.input %}', { End: true }),
    }),
    Output: {},
  });
  return stateMachine('Runs the teachings of a grid, and then the cells that use them, under one budget.', {
    'List the jobs': planMap(resources, 'open-experiment', 'Each teaching'),
    'Each teaching': {
      ...each('teachings', 'teach', '{% $states.input.plan.teachings %}'),
      Output: '{% $states.input %}',
      Next: 'Each cell',
    },
    'Each cell': { ...each('cells', 'batch', '{% $states.input.plan.answers %}'), End: true },
  });
}
