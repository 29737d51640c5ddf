import type { Definition, Expression, MapState } from './asl.ts';
import { AT_AND_PLAN, atWith, execute, invoke, type MachineName, type Resources } from './states.ts';

export function experimentMachine(resources: Resources): Definition {
  // Distributed, so that thousands of jobs cost this execution's history nothing.
  const each = (Label: string, machine: MachineName, Items: Expression): MapState => ({
    Type: 'Map',
    Label,
    Items,
    ItemSelector: { at: atWith({ job: '{% $states.context.Map.Item.Value %}' }, '$states.input.at') },
    MaxConcurrency: '{% $states.input.plan.atOnce %}',
    ItemProcessor: {
      ProcessorConfig: { Mode: 'DISTRIBUTED', ExecutionType: 'STANDARD' },
      StartAt: `Run ${machine}`,
      States: {
        [`Run ${machine}`]: execute(resources.machine(machine), '{% $states.input %}', {
          End: true,
        }),
      },
    },
    Output: {},
  });
  return {
    Comment: 'Runs the teachings of a grid, and then the cells that use them, under one budget.',
    QueryLanguage: 'JSONata',
    StartAt: 'List the jobs',
    States: {
      'List the jobs': invoke(
        resources,
        'open-experiment',
        { at: '{% $states.input.at %}' },
        {
          Output: AT_AND_PLAN,
          Next: 'Each teaching',
        },
      ),
      'Each teaching': {
        ...each('teachings', 'teach', '{% $states.input.plan.teachings %}'),
        Output: '{% $states.input %}',
        Next: 'Each cell',
      },
      'Each cell': { ...each('cells', 'batch', '{% $states.input.plan.answers %}'), End: true },
    },
  };
}
