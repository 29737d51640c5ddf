import type { Definition, State, Workflow } from '../../../statemachines/asl/schema.ts';
import { compileScript } from '../../../statemachines/compile.ts';
import type { MachineName, Resources } from '../../../statemachines/states.ts';
import { parseScript } from '../../lwt/parse.ts';

/** What a machine's role must allow, read from its definition. */
export interface Needs {
  handlers: string[];
  children: MachineName[];
  /** It starts a machine whose ARN it learns at run time. */
  startsGraphs: boolean;
  /** The labels of its Distributed Maps. */
  mapLabels: string[];
}

function statesOf({ States }: Workflow): State[] {
  return Object.values(States).flatMap((state) => {
    if (state.Type === 'Map') return [state, ...statesOf(state.ItemProcessor)];
    return state.Type === 'Parallel' ? [state, ...state.Branches.flatMap(statesOf)] : [state];
  });
}

export function needsOf(define: (resources: Resources) => Definition): Needs {
  const [handlers, children] = [new Set<string>(), new Set<MachineName>()];
  const states = statesOf(
    define({
      handler: (name) => handlers.add(name) && name,
      machine: (name) => children.add(name) && name,
    }),
  );
  return {
    handlers: [...handlers],
    children: [...children],
    startsGraphs: states.some(
      (state) => state.Type === 'Task' && String(Object(state.Arguments).StateMachineArn).startsWith('{%'),
    ),
    mapLabels: states.flatMap((state) =>
      state.Type === 'Map' && state.ItemProcessor.ProcessorConfig?.Mode === 'DISTRIBUTED'
        ? [state.Label ?? '*']
        : [],
    ),
  };
}

/** Compiles to every kind of Task that any script does. */
const EVERY_TASK = '(0)=LLM("{(input)}")\n(1)=EACH({(0)}, "{(item)}")';

export const graphNeeds = (): Needs =>
  needsOf((resources) => compileScript(parseScript(EVERY_TASK), resources));
