import type { Definition } from './asl/schema.ts';
import {
  atWith,
  branch,
  distributed,
  execute,
  invoke,
  planMap,
  type Resources,
  START,
  stateMachine,
} from './states.ts';

/** How many chunks wait for the provider's batches at once. */
export const WAITING_CHUNKS = 40;

/** The event of the handler that answers rows, from this chunk on. */
const taskFrom = (chunk: string) => ({
  at: atWith({ chunk }, '$states.input.at'),
  span: '{% $states.input.plan.span %}',
  width: '{% $states.input.plan.width %}',
});

export function batchMachine(resources: Resources): Definition {
  return stateMachine('Answers the rows of a file, one or a few chunks to each child execution.', {
    'List unfinished chunks': planMap(resources, 'open-batch', 'Only one task?'),
    'Only one task?': branch('{% $states.input.plan.alone %}', 'Answer all the rows', 'Each chunk'),
    'Answer all the rows': invoke(
      resources,
      'classify-chunk',
      taskFrom('{% $states.input.plan.chunks[0] %}'),
      {
        Output: {},
        End: true,
      },
    ),
    'Each chunk': {
      Type: 'Map',
      Label: 'chunks',
      Items: '{% $states.input.plan.chunks %}',
      ItemSelector: {
        ...taskFrom('{% $states.context.Map.Item.Value %}'),
        mode: '{% $states.input.plan.mode %}',
        gap: '{% $states.input.plan.gap %}',
        graph: '{% $states.input.plan.machine %}',
      },
      MaxConcurrency: '{% $states.input.plan.concurrency %}',
      ItemProcessor: answerChunk(resources),
      Output: {},
      End: true,
    },
  });
}

function answerChunk(resources: Resources) {
  const thenCollect = { Output: START, Next: 'Collect the rows' };
  const task = { ...START, span: '{% $states.input.span %}', width: '{% $states.input.width %}' };
  return distributed(resources, 'chunk', {
    'Which mode?': {
      Type: 'Choice',
      Choices: [
        { Condition: "{% $states.input.mode = 'script' %}", Next: 'Run the graph' },
        { Condition: "{% $states.input.mode = 'solve' %}", Next: 'Solve the query' },
        { Condition: '{% $states.input.gap > 0 %}', Next: 'Wait for a turn' },
        { Condition: "{% $states.input.mode = 'batch-api' %}", Next: 'Submit or collect a batch' },
      ],
      Default: 'Answer the rows',
    },
    'Answer the rows': invoke(resources, 'classify-chunk', task, { Output: {}, End: true }),
    'Wait for a turn': {
      Type: 'Wait',
      Seconds: `{% $floor(($states.input.at.chunk % ${WAITING_CHUNKS}) * $states.input.gap) %}`,
      Next: 'Submit or collect a batch',
    },
    'Submit or collect a batch': invoke(resources, 'classify-chunk', START, {
      Output: { ...START, waitSeconds: '{% $states.result.Payload.waitSeconds %}' },
      Next: 'Rows left?',
    }),
    'Rows left?': branch('{% $states.input.waitSeconds > 0 %}', 'Wait for the provider', 'Rows answered'),
    'Wait for the provider': {
      Type: 'Wait',
      Seconds: '{% $states.input.waitSeconds %}',
      Next: 'Submit or collect a batch',
    },
    'Rows answered': { Type: 'Succeed', Output: {} },
    'Run the graph': execute('{% $states.input.graph %}', START.at, thenCollect),
    'Solve the query': execute(resources.machine('solve'), START, thenCollect),
    'Collect the rows': invoke(resources, 'collect-chunk', START, { Output: {}, End: true }),
  });
}
