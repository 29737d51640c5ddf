import type { Definition } from './asl/schema.ts';
import { execute, invoke, type Resources, stateMachine } from './states.ts';

export function scriptMachine(resources: Resources): Definition {
  const at = '{% $states.context.Execution.Input.at %}';
  return stateMachine('Runs a saved script on one input. There is no planner, and so no repair.', {
    Compile: invoke(resources, 'compile-script', { at }, { Next: 'Run the graph' }),
    'Run the graph': execute('{% $states.input.machine %}', at, { Next: 'Review' }),
    Review: invoke(resources, 'review-script', { at }, { End: true }),
  });
}
