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

export function batchMachine(resources: Resources): Definition {
  return stateMachine('Answers the rows of a file, a chunk of them to each child execution.', {
    'List unfinished chunks': planMap(resources, 'open-batch', 'Each chunk'),
    'Each chunk': {
      Type: 'Map',
      Label: 'chunks',
      Items: '{% $states.input.plan.chunks %}',
      ItemSelector: {
        at: atWith({ chunk: '{% $states.context.Map.Item.Value %}' }, '$states.input.at'),
        mode: '{% $states.input.plan.mode %}',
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
  return distributed({
    'Which mode?': {
      Type: 'Choice',
      Choices: [
        { Condition: "{% $states.input.mode = 'script' %}", Next: 'Run the graph' },
        { Condition: "{% $states.input.mode = 'solve' %}", Next: 'Solve the query' },
        { Condition: "{% $states.input.mode = 'batch-api' %}", Next: 'Submit or collect a batch' },
      ],
      Default: 'Answer the rows',
    },
    'Answer the rows': invoke(resources, 'classify-chunk', START, { Output: {}, End: true }),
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
