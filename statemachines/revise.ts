import type { Definition } from './asl/schema.ts';
import { invoke, invokeWithTrials, type Resources } from './states.ts';

export function reviseMachine(resources: Resources): Definition {
  const round = {
    at: '{% $at %}',
    pass: '{% $pass %}',
    example: '{% $example %}',
    steps: '{% $steps %}',
    attempt: '{% $attempt %}',
  };
  const student = (name: string, handler: string, next: string) =>
    invokeWithTrials(resources, name, { handler, payload: round, next });
  return {
    Comment:
      'The student answers one hard example and the teacher revises the steps, until the answer is right.',
    QueryLanguage: 'JSONata',
    StartAt: 'Take the example',
    States: {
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
      'Try again?': {
        Type: 'Choice',
        Choices: [
          {
            Condition: '{% $states.input.right = false and $attempt < $attempts %}',
            Assign: { attempt: '{% $attempt + 1 %}' },
            Next: 'Teacher revises',
          },
        ],
        Default: 'Close the example',
      },
      'Teacher revises': invoke(resources, 'teacher-revises', round, { Next: 'Student retries' }),
      ...student('Student retries', 'student-retries', 'Anything to check?'),
      'Anything to check?': {
        Type: 'Choice',
        Choices: [
          {
            Condition: '{% $checking and $example > 0 and $states.input.contenders > 1 %}',
            Next: 'Check on earlier examples',
          },
        ],
        Default: 'Keep the best candidate',
      },
      ...student('Check on earlier examples', 'check-candidates', 'Keep the best candidate'),
      'Keep the best candidate': invoke(resources, 'keep-candidate', round, {
        Assign: { steps: '{% $states.result.Payload.steps %}' },
        Next: 'Try again?',
      }),
      'Close the example': invoke(
        resources,
        'close-example',
        {
          ...round,
          right: '{% $states.input.right %}',
          before: '{% $states.context.Execution.Input.steps %}',
        },
        { End: true },
      ),
    },
  };
}
