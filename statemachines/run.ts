import type { Definition } from './asl/schema.ts';
import { execute, invoke, type Resources, stateMachine } from './states.ts';

const WORK = {
  teach: 'Teach',
  solve: 'Solve',
  script: 'Run a script',
  batch: 'Batch',
  pick: 'Pick rows',
  experiment: 'Experiment',
} as const;

/** Every run starts here. Only this machine ends a run, so the others are free to call one another. */
export function runMachine(resources: Resources): Definition {
  const at = '{% $states.context.Execution.Input.at %}';
  const failure = { at, error: '{% $states.input %}' };
  const work = Object.entries(WORK) as [keyof typeof WORK, string][];
  const recordEnd = {
    Catch: [{ ErrorEquals: ['States.ALL'], Next: 'Record the failure' }],
    Next: 'Record the result',
  };
  return stateMachine('Does the work of a run, and records how it ended.', {
    'Which work?': {
      Type: 'Choice',
      Choices: work.map(([machine, Next]) => ({
        Condition: `{% $states.input.machine = '${machine}' %}`,
        Next,
      })),
      Default: 'Failed',
    },
    ...Object.fromEntries(
      work.map(([machine, name]) => [name, execute(resources.machine(machine), { at }, recordEnd)]),
    ),
    'Record the result': invoke(resources, 'finish-run', { at }, { End: true }),
    'Record the failure': invoke(resources, 'finish-run', failure, { Next: 'Failed' }),
    Failed: {
      Type: 'Fail',
      Error: 'RunEnded',
      Cause: 'The run did not finish. "thinksteps runs show" says why.',
    },
  });
}
