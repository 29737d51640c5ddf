import type { Definition } from './asl/schema.ts';
import { atWith, branch, execute, invoke, type Resources, START, stateMachine } from './states.ts';

export const REPAIRS = 2;

export function solveMachine(resources: Resources): Definition {
  const at = atWith({ chunk: '{% $at.chunk %}', revision: '{% $revision %}' });
  return stateMachine('kNoT: a planner writes a script, which is compiled to a machine of its own and run.', {
    'Extract knowledge': invoke(resources, 'extract-knowledge', START, {
      Assign: { ...START, mayRepair: '{% $states.result.Payload.mayRepair %}', revision: 0 },
      Next: 'Write the script',
    }),
    'Write the script': invoke(
      resources,
      'write-script',
      { at },
      { Comment: 'Revision 0 translates the plan; later ones repair the one before.', Next: 'Compile' },
    ),
    Compile: invoke(resources, 'compile-script', { at }, { Next: 'Did it parse?' }),
    'Did it parse?': branch("{% $states.input.machine = '' %}", 'Repair?', 'Run the graph'),
    'Run the graph': execute('{% $states.input.machine %}', at, { Next: 'Review' }),
    Review: invoke(resources, 'review-script', { at }, { Next: 'Repair?' }),
    'Repair?': branch(
      `{% $states.input.fault and $mayRepair and $revision < ${REPAIRS} %}`,
      'Write the script',
      'Done',
      { revision: '{% $revision + 1 %}' },
    ),
    Done: { Type: 'Succeed' },
  });
}
