import type { Definition } from './asl/schema.ts';
import { branch, invoke, invokeWithTrials, type Resources, stateMachine } from './states.ts';

export function reviseMachine(resources: Resources): Definition {
  const round = {
    at: '{% $at %}',
    pass: '{% $pass %}',
    example: '{% $example %}',
    steps: '{% $steps %}',
    attempt: '{% $attempt %}',
  };
  const outcome = {
    ...round,
    right: '{% $states.input.right %}',
    before: '{% $states.context.Execution.Input.steps %}',
  };
  const student = (name: string, handler: string, next: string) =>
    invokeWithTrials(resources, name, { handler, payload: round, next });
  const comment =
    'The student answers one hard example and the teacher revises the steps, until the answer is right.';
  return stateMachine(comment, {
    'Take the example': {
      Type: 'Pass',
      Assign: {
        at: '{% $states.input.at %}',
        pass: '{% $states.input.pass %}',
        example: '{% $states.input.example %}',
        steps: '{% $states.input.steps %}',
        checking: '{% $states.input.checking %}',
        attempts: '{% $states.input.attempts %}',
        attempt: 0,
      },
      Next: 'Student answers',
    },
    ...student('Student answers', 'student-answers', 'Try again?'),
    'Try again?': branch(
      '{% $states.input.right = false and $attempt < $attempts %}',
      'Teacher revises',
      'Close the example',
      { attempt: '{% $attempt + 1 %}' },
    ),
    'Teacher revises': invoke(resources, 'teacher-revises', round, { Next: 'Student retries' }),
    ...student('Student retries', 'student-retries', 'Anything to check?'),
    'Anything to check?': branch(
      '{% $checking and $example > 0 and $states.input.contenders > 1 %}',
      'Check on earlier examples',
      'Keep the best candidate',
    ),
    ...student('Check on earlier examples', 'check-candidates', 'Keep the best candidate'),
    'Keep the best candidate': invoke(resources, 'keep-candidate', round, {
      Assign: { steps: '{% $states.result.Payload.steps %}' },
      Next: 'Try again?',
    }),
    'Close the example': invoke(resources, 'close-example', outcome, { End: true }),
  });
}
