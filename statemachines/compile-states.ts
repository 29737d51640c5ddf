/** An arrangement as ASL states. Their names hold positions, and no position runs twice, so they are unique. */

import type { Json } from '../lib/json.ts';
import type { Arrangement } from '../lib/lwt/arrangement.ts';
import type { StateOf, Workflow } from './asl/schema.ts';
import { invoke, type Resources, workflow } from './states.ts';

type Named = [name: string, state: StateOf<'Task' | 'Map' | 'Parallel'>];

/** The run's ids. Every state reads them from the execution's input, so no state has to pass them on. */
const at = '{% $states.context.Execution.Input %}';
/** Steps keep their outputs in the store. A Map or Parallel would otherwise gather them into an ever larger one. */
const Output = {};

export function workflowOf(tree: Arrangement, resources: Resources): Workflow {
  return link(statesOf(tree, resources));
}

function statesOf(tree: Arrangement, resources: Resources): Named[] {
  const call = (handler: string, payload: Record<string, Json>, flow: { Output?: Json } = { Output }) =>
    invoke(resources, handler, { at, ...payload }, flow);

  switch (tree.kind) {
    case 'task': {
      // The same value as an expression, because asl-validator rejects a list of lists in Arguments.
      const waves = `{% ${JSON.stringify(tree.waves)} %}`;
      return [[`Run ${describe(tree)}`, call('run-steps', { waves })]];
    }
    case 'map': {
      const items = tree.tasks.map((waves) => ({ waves }));
      const run = call('run-steps', { waves: '{% $states.input.waves %}' });
      return [
        [`Fan out ${describe(tree)}`, mapOver(items, [`Run a share of ${describe(tree)}`, run], tree.atOnce)],
      ];
    }
    case 'slices': {
      const { position } = tree;
      const run = call('run-slice', { position, slice: '{% $states.input %}' });
      return [
        [`Open EACH ${position}`, call('open-each', { position }, {})],
        [
          `Fan out EACH ${position}`,
          mapOver('{% $states.input %}', [`Run a slice of EACH ${position}`, run], tree.atOnce),
        ],
      ];
    }
    case 'parallel': {
      const Branches = tree.parts.map((part) => workflowOf(part, resources));
      return [[`Branch into ${describe(tree)}`, { Type: 'Parallel', Branches, Output }]];
    }
    case 'series':
      return tree.parts.flatMap((part) => statesOf(part, resources));
  }
}

function mapOver(Items: Json[] | string, body: Named, atOnce?: number): StateOf<'Map'> {
  const ItemProcessor: Workflow = { ProcessorConfig: { Mode: 'INLINE' }, ...link([body]) };
  return { Type: 'Map', Items, ...(atOnce && { MaxConcurrency: atOnce }), ItemProcessor, Output };
}

/** Makes each state lead to the next, and the last one end. */
function link(states: Named[]): Workflow {
  const linked = states.map(([name, state], index): Named => {
    const Next = states[index + 1]?.[0];
    return [name, Next ? { ...state, Next } : { ...state, End: true }];
  });
  return workflow(Object.fromEntries(linked));
}

/** "step 3", "steps 3-10" or "4 steps from 3". */
function describe(tree: Arrangement): string {
  const positions = positionsOf(tree);
  const [first, last] = [Math.min(...positions), Math.max(...positions)];
  if (first === last) return `step ${first}`;
  const unbroken = last - first + 1 === positions.length;
  return unbroken ? `steps ${first}-${last}` : `${positions.length} steps from ${first}`;
}

function positionsOf(tree: Arrangement, found: number[] = []): number[] {
  if (tree.kind === 'task') found.push(...tree.waves.flat());
  else if (tree.kind === 'map') found.push(...tree.tasks.flat(2));
  else if (tree.kind !== 'slices') for (const part of tree.parts) positionsOf(part, found);
  return found;
}
