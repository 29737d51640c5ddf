import type { Definition } from './asl/schema.ts';
import { execute, forEachJob, invoke, invokeWithTrials, type Resources } from './states.ts';

export function teachMachine(resources: Resources): Definition {
  const at = '{% $at %}';
  const pass = { at, pass: '{% $pass %}', steps: '{% $steps %}' };
  return {
    Comment: 'A teacher writes steps, then revises them on each example that the student gets wrong.',
    QueryLanguage: 'JSONata',
    StartAt: 'Find hard examples',
    States: {
      'Find hard examples': invoke(
        resources,
        'find-hard-examples',
        { at: '{% $states.input.at %}' },
        {
          Assign: {
            at: '{% $states.input.at %}',
            teaching: '{% $states.result.Payload %}',
            examples: '{% $states.result.Payload.examples %}',
            pass: '{% $states.result.Payload.pass %}',
            example: 0,
          },
          Next: 'Steps wanted?',
        },
      ),
      'Steps wanted?': {
        Type: 'Choice',
        Choices: [{ Condition: '{% $teaching.steps %}', Next: 'Write initial steps' }],
        Default: 'Close the teaching',
      },
      'Write initial steps': invoke(
        resources,
        'write-initial-steps',
        { at },
        { Assign: { steps: '{% $states.result.Payload.steps %}' }, Next: 'What next?' },
      ),
      'What next?': {
        Type: 'Choice',
        Comment: 'PRTS is one pass with no validation. Otherwise pass 0 validates the initial steps.',
        Choices: [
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
      'Another pass?': {
        Type: 'Choice',
        Choices: [
          {
            Condition: '{% $states.input.again %}',
            Assign: { pass: '{% $pass + 1 %}' },
            Next: 'Find fresh errors',
          },
        ],
        Default: 'Close the teaching',
      },
      ...invokeWithTrials(resources, 'Find fresh errors', {
        handler: 'find-fresh-errors',
        payload: pass,
        next: 'Any found?',
      }),
      'Any found?': {
        Type: 'Choice',
        Choices: [
          {
            Condition: '{% $states.input.examples > $example %}',
            Assign: { examples: '{% $states.input.examples %}' },
            Next: 'Revise on the example',
          },
        ],
        Default: 'Close the teaching',
      },
      'Close the teaching': invoke(resources, 'close-lesson', { at }, { Next: 'Test before and after' }),
      'Test before and after': forEachJob(
        resources.machine('batch'),
        { name: 'Classify the test rows', jobs: '{% $teaching.tests %}', atOnce: 1 },
        { Comment: 'No items without a test file.', End: true },
      ),
    },
  };
}
