import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../../../statemachines/asl/limits.ts';
import { count, items, type StateOf, type Workflow } from '../../../../statemachines/asl/schema.ts';
import type { Json } from '../../../json.ts';
import { mapOrAbort } from './abort.ts';
import { Failure } from './errors.ts';
import type { Visit } from './visit.ts';

const DISTRIBUTED_CONCURRENCY = 10_000;

type RunNested = (workflow: Workflow, input: Json, signal: AbortSignal) => Promise<Json>;

export async function runParallel(state: StateOf<'Parallel'>, visit: Visit, run: RunNested): Promise<Json> {
  const { Arguments, Branches } = state;
  const input =
    Arguments === undefined
      ? visit.input
      : visit.payload('input', await visit.evaluate('Arguments', Arguments));
  visit.record('ParallelStateStarted');
  const outputs = await mapOrAbort(Branches, Branches.length, visit.scope.signal, (branch, signal) =>
    run(branch, input, signal),
  );
  visit.record('ParallelStateSucceeded');
  return visit.payload('result', outputs);
}

export async function runMap(state: StateOf<'Map'>, visit: Visit, run: RunNested): Promise<Json> {
  const { Items, ItemProcessor, MaxConcurrency = 0 } = state;
  const outputs = await recorded('MapState', visit, visit.scope.signal, async () => {
    const list = Items ? await visit.read('Items', Items, items) : visit.expect('input', visit.input, items);
    const limit = (await visit.read('MaxConcurrency', MaxConcurrency, count)) || Number.POSITIVE_INFINITY;
    visit.record('MapStateStarted');
    if (ItemProcessor.ProcessorConfig?.Mode === 'DISTRIBUTED') return distribute(state, visit, list, limit);

    const atOnce = Math.min(limit, LIMITS.inlineMapConcurrency);
    return mapOrAbort([...list.entries()], atOnce, visit.scope.signal, async (item, signal) => {
      const input = await select(state, visit, item);
      visit.record('MapIterationStarted');
      return recorded('MapIteration', visit, signal, () => run(ItemProcessor, input, signal));
    });
  });
  return visit.payload('result', outputs);
}

/** Each item gets an execution: its own history, and none of the parent's variables. */
function distribute(state: StateOf<'Map'>, visit: Visit, list: Json[], limit: number): Promise<Json[]> {
  const { execution, signal: parent } = visit.scope;
  const label = state.Label ?? randomUUID();
  const runChild = async (item: [number, Json], signal: AbortSignal) => {
    const input = await select(state, visit, item);
    const child = execution.child(state.ItemProcessor, label, randomUUID(), input);
    const { status, output = null } = await child.run(signal);
    if (status === 'SUCCEEDED') return output;
    signal.throwIfAborted();
    // As on AWS, the parent does not learn the child's error.
    throw new Failure('States.ExceedToleratedFailureThreshold', `A child of state "${visit.name}" failed.`);
  };
  const atOnce = Math.min(limit, DISTRIBUTED_CONCURRENCY);
  visit.record('MapRunStarted');
  return recorded('MapRun', visit, parent, () => mapOrAbort([...list.entries()], atOnce, parent, runChild));
}

async function select(state: StateOf<'Map'>, visit: Visit, [Index, Value]: [number, Json]): Promise<Json> {
  if (state.ItemSelector === undefined) return visit.payload('item', Value);
  const context = { Map: { Item: { Index, Value } } };
  return visit.payload('item', await visit.evaluate('ItemSelector', state.ItemSelector, { context }));
}

/** Records how the work ended. */
async function recorded<T>(
  what: string,
  visit: Visit,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  try {
    const result = await work();
    visit.record(`${what}Succeeded`);
    return result;
  } catch (error) {
    visit.record(`${what}${signal.aborted ? 'Aborted' : 'Failed'}`);
    throw error;
  }
}
