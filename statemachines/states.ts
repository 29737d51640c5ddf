import type { Json } from '../lib/json.ts';
import type { Definition, Retrier, State, StateOf, Workflow } from './asl/schema.ts';

export type MachineName = 'run' | 'teach' | 'revise' | 'solve' | 'script' | 'batch' | 'pick' | 'experiment';

/** Where a host keeps the functions and machines that a definition names. */
export interface Resources {
  handler(name: string): string;
  machine(name: MachineName): string;
}

/** What a state does with its result, and where it goes next. */
type Flow = Pick<StateOf<'Task'>, 'Comment' | 'Assign' | 'Output' | 'Catch' | 'Next' | 'End'>;

/** Handlers are idempotent and find their finished work in the store, so a retry repeats nothing paid. */
const HANDLER_RETRY: Retrier[] = [
  { ErrorEquals: ['RunHalted'], MaxAttempts: 0 },
  {
    // These are not failures: the handler stopped before its deadline, or Lambda is busy or still starting.
    ErrorEquals: [
      'OutOfTime',
      'Lambda.TooManyRequestsException',
      'Lambda.ResourceNotReadyException',
      'Lambda.CodeArtifactUserPendingException',
    ],
    MaxAttempts: 200,
    MaxDelaySeconds: 30,
    JitterStrategy: 'FULL',
  },
  { ErrorEquals: ['States.ALL'], MaxAttempts: 4, JitterStrategy: 'FULL' },
];

const START_RETRY: Retrier[] = [
  {
    // CreateStateMachine is eventually consistent, so a machine made a moment ago may not be there yet.
    ErrorEquals: [
      'StepFunctions.StateMachineDoesNotExistException',
      'StepFunctions.ExecutionLimitExceededException',
      // As the developer guide spells it.
      'StepFunctions.ExecutionLimitExceeded',
      // No document names a throttled start. These are the API's name for it, and the SDKs' for any unlisted error.
      'StepFunctions.ThrottlingException',
      'StepFunctions.AWSStepFunctionsException',
      'StepFunctions.SfnException',
      'StepFunctions.SdkClientException',
    ],
    // Up to about five minutes in all, since a quota that others share can stay used up for a while.
    MaxAttempts: 14,
    MaxDelaySeconds: 30,
    JitterStrategy: 'FULL',
  },
];

/** The ids that a machine is started with, as its first state reads them. */
export const START = { at: '{% $states.input.at %}' };

/** States that start with the one listed first. */
export function workflow(States: Workflow['States']): Workflow {
  return { StartAt: Object.keys(States)[0] ?? '', States };
}

export function stateMachine(Comment: string, states: Workflow['States']): Definition {
  return { Comment, QueryLanguage: 'JSONata', ...workflow(states) };
}

/** A Choice that makes the assignments and goes to `Next` if the condition holds, and otherwise to `Default`. */
export function branch(Condition: string, Next: string, Default: string, Assign?: Flow['Assign']): State {
  return { Type: 'Choice', Choices: [{ Condition, ...(Assign && { Assign }), Next }], Default };
}

/** A Task that calls a handler. Its output is what the handler returns. */
export function invoke(resources: Resources, handler: string, payload: Json, flow: Flow): StateOf<'Task'> {
  return {
    Type: 'Task',
    Resource: 'arn:aws:states:::lambda:invoke',
    Arguments: { FunctionName: resources.handler(handler), Payload: payload },
    Output: '{% $states.result.Payload %}',
    Retry: HANDLER_RETRY,
    ...flow,
  };
}

/** A Task that runs a machine as a child execution, with a history of its own, and waits for it. */
export function execute(machine: string, input: Json, flow: Flow): StateOf<'Task'> {
  return {
    Type: 'Task',
    Resource: 'arn:aws:states:::states:startExecution.sync:2',
    Arguments: { StateMachineArn: machine, Input: input },
    Output: {},
    Retry: START_RETRY,
    ...flow,
  };
}

/** The ids in `from`, with some replaced or added. */
export function atWith(ids: Record<string, Json>, from = '$at'): Json {
  return { runId: `{% ${from}.runId %}`, epoch: `{% ${from}.epoch %}`, job: `{% ${from}.job %}`, ...ids };
}

/** The Task before a Distributed Map. That cannot read variables, so `at` and the plan go on in the output. */
export function planMap(resources: Resources, handler: string, Next: string): State {
  const Output = { ...START, plan: '{% $states.result.Payload %}' };
  return invoke(resources, handler, START, { Output, Next });
}

/**
 * A Map's processor that gives each item a child execution, with a history of its own. The Map never learns why a
 * child failed, so each Task's error goes to the `halt-run` handler first. `item` names the states that do that.
 */
export function distributed(resources: Resources, item: string, states: Workflow['States']): Workflow {
  const [record, failed] = [`Record why the ${item} failed`, `The ${item} failed`];
  const Catch = [
    { ErrorEquals: ['RunHalted'], Next: failed },
    { ErrorEquals: ['States.ALL'], Output: { ...START, error: '{% $states.errorOutput %}' }, Next: record },
  ];
  const catching = Object.entries(states).map(([name, state]) => [
    name,
    state.Type === 'Task' ? { ...state, Catch } : state,
  ]);
  return {
    ProcessorConfig: { Mode: 'DISTRIBUTED', ExecutionType: 'STANDARD' },
    ...workflow({
      ...Object.fromEntries(catching),
      [record]: invoke(resources, 'halt-run', '{% $states.input %}', { Next: failed }),
      [failed]: { Type: 'Fail', Error: 'RunHalted', Cause: "The run's record says why." },
    }),
  };
}

/** A Map that runs a machine for each job in a list, so many at a time. */
export function forEachJob(
  machine: string,
  { name, jobs, atOnce }: { name: string; jobs: string; atOnce: number | string },
  flow: Flow,
): State {
  const runJob = execute(machine, { at: atWith({ job: '{% $states.input %}' }) }, { End: true });
  return {
    Type: 'Map',
    Items: jobs,
    MaxConcurrency: atOnce,
    ItemProcessor: { ProcessorConfig: { Mode: 'INLINE' }, ...workflow({ [name]: runJob }) },
    Output: {},
    ...flow,
  };
}

/**
 * A Task whose handler may need rows answered by the batch machine first, as it does to try a script. It then
 * returns those jobs as `trials`, and is called again once they are done.
 */
export function invokeWithTrials(
  resources: Resources,
  name: string,
  { handler, payload, next }: { handler: string; payload: Json; next: string },
): Record<string, State> {
  const [ask, run] = [`${name}: trials?`, `${name}: trials`];
  return {
    [name]: invoke(resources, handler, payload, { Next: ask }),
    [ask]: branch('{% $count($states.input.trials) > 0 %}', run, next),
    [run]: forEachJob(
      resources.machine('batch'),
      { name: `${name}: trial`, jobs: '{% $states.input.trials %}', atOnce: '{% $states.input.atOnce %}' },
      { Next: name },
    ),
  };
}
