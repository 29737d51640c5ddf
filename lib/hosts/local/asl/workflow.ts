import { z } from 'zod';
import { type State, type StateOf, seconds, type Workflow } from '../../../../statemachines/asl/schema.ts';
import type { Json } from '../../../json.ts';
import { Failure } from './errors.ts';
import { runMap, runParallel } from './fan-out.ts';
import { withRecovery } from './recovery.ts';
import { runTask } from './task.ts';
import { Variables } from './variables.ts';
import { type Scope, type Transition, Visit } from './visit.ts';

const boolean = z.boolean();
const string = z.string();

/** Follows a workflow from its first state to its end, and gives its output. */
export async function runWorkflow(workflow: Workflow, input: Json, scope: Scope): Promise<Json> {
  let transition: Transition = { output: input, next: workflow.StartAt };
  while (transition.next !== undefined) {
    scope.signal.throwIfAborted();
    const state = workflow.States[transition.next];
    if (!state) throw new Error(`State "${transition.next}" is missing from a validated definition.`);
    const visit = new Visit(transition.next, transition.output, scope);
    visit.record(`${state.Type}StateEntered`);
    scope.execution.bill.transitions++;
    transition = await runState(state, visit);
    visit.record(`${state.Type}StateExited`);
  }
  return transition.output;
}

async function runState(state: State, visit: Visit): Promise<Transition> {
  switch (state.Type) {
    case 'Pass':
    case 'Succeed':
      return visit.leave(state, visit.input);
    case 'Wait':
      await visit.sleep(await visit.read('Seconds', state.Seconds, seconds));
      return visit.leave(state, visit.input);
    case 'Choice':
      return choose(state, visit);
    case 'Fail':
      throw new Failure(
        state.Error && (await visit.read('Error', state.Error, string)),
        state.Cause && (await visit.read('Cause', state.Cause, string)),
      );
    case 'Task':
      return withRecovery(state, visit, () => runTask(state, visit)).catch((error: unknown) => {
        if (visit.scope.nested) visit.record('TaskStateAborted');
        throw error;
      });
    case 'Map':
      return withRecovery(state, visit, () => runMap(state, visit, nestedIn(visit.scope)));
    case 'Parallel':
      return withRecovery(state, visit, () => runParallel(state, visit, nestedIn(visit.scope))).catch(
        (error: unknown) => {
          // Unlike a Map, a Parallel records no failure that it retries or catches.
          visit.record(visit.scope.signal.aborted ? 'ParallelStateAborted' : 'ParallelStateFailed');
          throw error;
        },
      );
  }
}

async function choose(state: StateOf<'Choice'>, visit: Visit): Promise<Transition> {
  for (const rule of state.Choices) {
    if (await visit.read('Condition', rule.Condition, boolean)) return visit.leave(rule, visit.input);
  }
  if (state.Default === undefined) {
    throw new Failure('States.NoChoiceMatched', `No rule of state "${visit.name}" matched; add a Default.`);
  }
  return visit.leave({ ...state, Next: state.Default }, visit.input);
}

/** Runs a branch or an inline iteration: in the same execution, with variables that end when it does. */
function nestedIn({ execution, variables: outer }: Scope) {
  return async (workflow: Workflow, input: Json, signal: AbortSignal): Promise<Json> => {
    const variables = new Variables(outer);
    try {
      return await runWorkflow(workflow, input, { execution, variables, signal, nested: true });
    } finally {
      variables.release();
    }
  };
}
