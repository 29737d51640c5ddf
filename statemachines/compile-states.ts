/** A plan as ASL states. Their names hold positions, and no position runs twice, so they are unique. */

import type { Json } from '../lib/json.ts';
import type { Plan } from '../lib/lwt/plan.ts';
import type { Graph, MapState, ParallelState, TaskState } from './asl.ts';
import { invoke, type Resources } from './states.ts';

type Named = [name: string, state: TaskState | MapState | ParallelState];

/** Says which run this is. Every state can read it here, so none is spent on passing it along. */
const at = '{% $states.context.Execution.Input %}';
/** Outputs live in the store. Left alone, those of Map and Parallel would nest and grow. */
const Output = {};

export function graphOf(plan: Plan, resources: Resources): Graph {
  return link(statesOf(plan, resources));
}

function statesOf(plan: Plan, resources: Resources): Named[] {
  const call = (handler: string, payload: Record<string, Json>, flow: { Output?: Json } = { Output }) =>
    invoke(resources, handler, { at, ...payload }, { ...flow, End: true });

  switch (plan.kind) {
    case 'task': {
      // The same value as an expression, because asl-validator rejects a list of lists in Arguments.
      const waves = `{% ${JSON.stringify(plan.waves)} %}`;
      return [[`Run ${describe(plan)}`, call('run-steps', { waves })]];
    }
    case 'map': {
      const items = plan.tasks.map((waves) => ({ waves }));
      const run = call('run-steps', { waves: '{% $states.input.waves %}' });
      return [[`Fan out ${describe(plan)}`, mapOver(items, [`Run a share of ${describe(plan)}`, run])]];
    }
    case 'slices': {
      const { position } = plan;
      const run = call('run-slice', { position, slice: '{% $states.input %}' });
      return [
        [`Open EACH ${position}`, call('open-each', { position }, {})],
        [
          `Fan out EACH ${position}`,
          mapOver('{% $states.input %}', [`Run a slice of EACH ${position}`, run]),
        ],
      ];
    }
    case 'parallel': {
      const Branches = plan.parts.map((part) => graphOf(part, resources));
      return [[`Branch into ${describe(plan)}`, { Type: 'Parallel', Branches, Output }]];
    }
    case 'series':
      return plan.parts.flatMap((part) => statesOf(part, resources));
  }
}

function mapOver(Items: MapState['Items'], body: Named): MapState {
  return {
    Type: 'Map',
    Items,
    ItemProcessor: { ProcessorConfig: { Mode: 'INLINE' }, ...link([body]) },
    Output,
  };
}

/** Makes each state lead to the next, and the last one end. */
function link(states: Named[]): Graph {
  const names = states.map(([name]) => name);
  const linked = states.map(([name, { End: _, ...state }], index): Named => {
    const Next = names[index + 1];
    return [name, Next ? { ...state, Next } : { ...state, End: true }];
  });
  return { StartAt: names[0] ?? '', States: Object.fromEntries(linked) };
}

/** "step 3", "steps 3-10" or "4 steps from 3". */
function describe(plan: Plan): string {
  const positions = positionsOf(plan);
  const [first, last] = [Math.min(...positions), Math.max(...positions)];
  if (first === last) return `step ${first}`;
  const unbroken = last - first + 1 === positions.length;
  return unbroken ? `steps ${first}-${last}` : `${positions.length} steps from ${first}`;
}

function positionsOf(plan: Plan, found: number[] = []): number[] {
  if (plan.kind === 'task') found.push(...plan.waves.flat());
  else if (plan.kind === 'map') found.push(...plan.tasks.flat(2));
  else if (plan.kind !== 'slices') for (const part of plan.parts) positionsOf(part, found);
  return found;
}
