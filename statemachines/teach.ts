import type { Definition } from './asl/schema.ts';
import {
  branch,
  execute,
  forEachJob,
  invoke,
  invokeWithTrials,
  type Resources,
  START,
  stateMachine,
} from './states.ts';

export function teachMachine(resources: Resources): Definition {
  const ids = { at: '{% $at %}' };
  const pass = { ...ids, pass: '{% $pass %}', steps: '{% $steps %}' };
  const comment = 'A teacher writes steps, then revises them on each example that the student gets wrong.';
  return stateMachine(comment, {
    'Find hard examples': invoke(resources, 'find-hard-examples', START, {
      Assign: {
        ...START,
        teaching: '{% $states.result.Payload %}',
        examples: '{% $states.result.Payload.examples %}',
        pass: '{% $states.result.Payload.pass %}',
        example: 0,
      },
      Next: 'Steps wanted?',
    }),
    'Steps wanted?': branch('{% $teaching.steps %}', 'Write initial steps', 'Close the teaching'),
    'Write initial steps': invoke(resources, 'write-initial-steps', ids, {
      Assign: { steps: '{% $states.result.Payload.steps %}' },
      Next: 'What next?',
    }),
    'What next?': {
      Type: 'Choice',
      Comment:
        'PRTS is one pass with no validation. Otherwise pass 0 validates the initial steps, if there are any.',
      Choices: [
        { Condition: "{% $steps = '' %}", Next: 'Close the teaching' },
        { Condition: '{% $pass > 0 and $example < $examples %}', Next: 'Revise on the example' },
        { Condition: '{% $teaching.validates %}', Next: 'Validate' },
      ],
      Default: 'Close the teaching',
    },
    'Revise on the example': execute(
      resources.machine('revise'),
      {
        ...pass,
        example: '{% $example %}',
        checking: '{% $teaching.checking %}',
        attempts: '{% $teaching.attempts %}',
      },
      {
        Comment: 'A child execution, so that many classes at their worst fit the history limit.',
        Assign: { steps: '{% $states.result.Output.steps %}', example: '{% $example + 1 %}' },
        Next: 'What next?',
      },
    ),
    ...invokeWithTrials(resources, 'Validate', {
      handler: 'validate-steps',
      payload: pass,
      next: 'Another pass?',
    }),
    'Another pass?': branch('{% $states.input.again %}', 'Find fresh errors', 'Close the teaching', {
      pass: '{% $pass + 1 %}',
    }),
    ...invokeWithTrials(resources, 'Find fresh errors', {
      handler: 'find-fresh-errors',
      payload: pass,
      next: 'Any found?',
    }),
    'Any found?': branch(
      '{% $states.input.examples > $example %}',
      'Revise on the example',
      'Close the teaching',
      { examples: '{% $states.input.examples %}' },
    ),
    'Close the teaching': invoke(resources, 'close-lesson', ids, { Next: 'Test before and after' }),
    'Test before and after': forEachJob(
      resources.machine('batch'),
      { name: 'Classify the test rows', jobs: '{% $teaching.tests %}', atOnce: 1 },
      { Comment: 'No items without a test file.', End: true },
    ),
  });
}
