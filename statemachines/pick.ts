import type { Definition } from './asl/schema.ts';
import { invokeWithTrials, type Resources, START, stateMachine } from './states.ts';

export function pickMachine(resources: Resources): Definition {
  const comment =
    'Samples the student on each row, picks the rows that it is least sure of, and may have the teacher label them.';
  return stateMachine(comment, {
    'Take the file': { Type: 'Pass', Assign: START, Next: 'Pick rows' },
    ...invokeWithTrials(resources, 'Pick rows', {
      handler: 'pick-rows',
      payload: { at: '{% $at %}' },
      next: 'Done',
    }),
    Done: { Type: 'Succeed' },
  });
}
