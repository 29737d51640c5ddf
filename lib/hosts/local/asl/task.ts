import {
  ARGUMENTS,
  LAMBDA_INVOKE,
  START_EXECUTION,
  type StateOf,
  timeout,
} from '../../../../statemachines/asl/schema.ts';
import { messageOf } from '../../../errors.ts';
import type { Json } from '../../../json.ts';
import { MAX_TIMER_MS } from '../../../time.ts';
import { unlessAborted, withController } from './abort.ts';
import { Failure, StartRefused } from './errors.ts';
import type { Execution } from './execution.ts';
import { throughJson } from './payload.ts';
import type { Visit } from './visit.ts';

type Call = (signal: AbortSignal) => Promise<Json>;

/** One attempt at a Task. */
export async function runTask(state: StateOf<'Task'>, visit: Visit): Promise<Json> {
  const args = visit.payload('Arguments', await visit.evaluate('Arguments', state.Arguments));
  const call = state.Resource === LAMBDA_INVOKE ? lambdaCall(args, visit) : executionCall(args, visit);
  const seconds = state.TimeoutSeconds && (await visit.read('TimeoutSeconds', state.TimeoutSeconds, timeout));
  const { signal } = visit.scope;
  signal.throwIfAborted();
  visit.record('TaskScheduled');
  visit.record('TaskStarted');
  try {
    const result = visit.payload('result', await (seconds ? callWithin(seconds, call, visit) : call(signal)));
    visit.record('TaskSucceeded');
    return result;
  } catch (error) {
    if (error instanceof Failure)
      visit.record(error.error === 'States.Timeout' ? 'TaskTimedOut' : 'TaskFailed');
    throw error;
  }
}

/** Uses a real timer, since a test's `sleep` returns at once and would time every call out. */
function callWithin(seconds: number, call: Call, visit: Visit): Promise<Json> {
  return withController(visit.scope.signal, (controller) => {
    const expire = () =>
      controller.abort(new Failure('States.Timeout', `State "${visit.name}" took over ${seconds} s.`));
    const timer = setTimeout(expire, Math.min(seconds * 1000, MAX_TIMER_MS));
    return call(controller.signal).finally(() => clearTimeout(timer));
  });
}

function lambdaCall(args: Json, visit: Visit): Call {
  const { FunctionName, Payload = {} } = visit.expect('Arguments', args, ARGUMENTS[LAMBDA_INVOKE]);
  const invoke = async () => {
    try {
      const reply = await visit.scope.execution.host.invoke(FunctionName, throughJson(Payload));
      return { ExecutedVersion: '$LATEST', Payload: throughJson(reply), StatusCode: 200 };
    } catch (error) {
      const errorType = error instanceof Error ? error.name : typeof error;
      const trace = (error instanceof Error && error.stack?.split('\n')) || [];
      throw new Failure(errorType, JSON.stringify({ errorType, errorMessage: messageOf(error), trace }));
    }
  };
  return (signal) => unlessAborted(invoke(), signal);
}

function executionCall(args: Json, visit: Visit): Call {
  const { StateMachineArn, Input = {}, Name } = visit.expect('Arguments', args, ARGUMENTS[START_EXECUTION]);
  const { host, bill } = visit.scope.execution;
  return async (signal) => {
    let child: Execution;
    try {
      child = host.create(StateMachineArn, Input, Name, bill);
    } catch (error) {
      throw error instanceof StartRefused
        ? new Failure(`StepFunctions.${error.name}Exception`, error.message)
        : error;
    }
    visit.record('TaskSubmitted');
    const { status, output, error, cause } = await child.run(signal);
    signal.throwIfAborted();
    const started = child.context.Execution;
    const description = {
      ExecutionArn: started.Id,
      StateMachineArn,
      Name: started.Name,
      Status: status,
      StartDate: Date.parse(started.StartTime),
      StopDate: Date.now(),
    };
    if (output !== undefined) return { ...description, Input, Output: output };
    const failed = { ...description, Input: JSON.stringify(Input), Error: error, Cause: cause };
    throw new Failure('States.TaskFailed', JSON.stringify(failed));
  };
}
