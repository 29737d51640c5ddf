import type { Definition, Graph, State } from '../../../statemachines/asl.ts';
import { compileScript } from '../../../statemachines/compile.ts';
import type { MachineName, Resources } from '../../../statemachines/states.ts';
import { parseScript } from '../../lwt/parse.ts';

/** What a machine's role must allow, read from its definition. */
export interface Needs {
  roles: string[];
  children: MachineName[];
  /** It starts a machine whose ARN it learns at run time. */
  startsGraphs: boolean;
  /** The labels of its Distributed Maps. */
  mapLabels: string[];
}

function statesOf({ States }: Graph): State[] {
  return Object.values(States).flatMap((state) => {
    if (state.Type === 'Map') return [state, ...statesOf(state.ItemProcessor)];
    return state.Type === 'Parallel' ? [state, ...state.Branches.flatMap(statesOf)] : [state];
  });
}

export function needsOf(define: (resources: Resources) => Definition): Needs {
  const [roles, children] = [new Set<string>(), new Set<MachineName>()];
  const states = statesOf(
    define({
      handler: (role) => roles.add(role) && role,
      machine: (name) => children.add(name) && name,
    }),
  );
  return {
    roles: [...roles],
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
