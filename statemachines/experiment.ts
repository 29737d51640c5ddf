import type { Definition, StateOf } from './asl/schema.ts';
import {
  AT_AND_PLAN,
  atWith,
  execute,
  invoke,
  type MachineName,
  type Resources,
  stateMachine,
  workflow,
} from './states.ts';

export function experimentMachine(resources: Resources): Definition {
  const at = '{% $states.input.at %}';
  // The Map is distributed, so that thousands of jobs do not fill this execution's history.
  const each = (Label: string, machine: MachineName, Items: string): StateOf<'Map'> => ({
    Type: 'Map',
    Label,
    Items,
    ItemSelector: { at: atWith({ job: '{% $states.context.Map.Item.Value %}' }, '$states.input.at') },
    MaxConcurrency: '{% $states.input.plan.atOnce %}',
    ItemProcessor: {
      ProcessorConfig: { Mode: 'DISTRIBUTED', ExecutionType: 'STANDARD' },
      ...workflow({
        [`Run ${machine}`]: execute(resources.machine(machine), '{% $states.input %}', { End: true }),
      }),
    },
    Output: {},
  });
  return stateMachine('Runs the teachings of a grid, and then the cells that use them, under one budget.', {
    'List the jobs': invoke(
      resources,
      'open-experiment',
      { at },
      { Output: AT_AND_PLAN, Next: 'Each teaching' },
    ),
    'Each teaching': {
      ...each('teachings', 'teach', '{% $states.input.plan.teachings %}'),
      Output: '{% $states.input %}',
      Next: 'Each cell',
    },
    'Each cell': { ...each('cells', 'batch', '{% $states.input.plan.answers %}'), End: true },
  });
}
