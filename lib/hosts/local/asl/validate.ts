import type { z } from 'zod';
import { LIMITS } from '../../../../statemachines/asl/limits.ts';
import type { Definition, State, Workflow } from '../../../../statemachines/asl/schema.ts';
import * as schema from '../../../../statemachines/asl/schema.ts';
import { isObject } from '../../../json.ts';
import { InvalidDefinition } from './errors.ts';

const VARIABLE_NAME = /^(?!states$)\p{ID_Start}\p{ID_Continue}{0,79}$/u;

/** What holds across a whole machine, however deep its states lie. */
interface Machine {
  language: string;
  states: Set<string>;
  labels: Set<string>;
}

/** Gives a copy of the definition that is safe to run, or throws `InvalidDefinition`. */
export function validate(name: string, definition: Definition): Workflow {
  parse(schema.resourceName, name, `Machine "${name}"`);
  const text = JSON.stringify(definition);
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.definitionBytes) {
    throw invalid(
      'The definition',
      `${bytes} bytes is over the limit of ${LIMITS.definitionBytes}; split it`,
    );
  }
  const workflow = JSON.parse(text);
  const language = parse(schema.machine, workflow, 'The definition').QueryLanguage ?? 'JSONPath';
  checkWorkflow(workflow, new Set(), { language, states: new Set(), labels: new Set() });
  return workflow;
}

function checkWorkflow(workflow: Workflow, outerVariables: Set<string>, machine: Machine): void {
  const states = Object.entries(workflow.States);
  for (const [name, state] of states) checkState(name, state, machine);
  checkTransitions(workflow);

  for (const [name, state] of states) {
    for (const variable of assignedBy(state)) {
      if (!VARIABLE_NAME.test(variable)) throw invalid(at(name), `"${variable}" cannot name a variable`);
      if (outerVariables.has(variable)) {
        throw invalid(at(name), `$${variable} is also assigned in an outer scope; rename one of them`);
      }
    }
  }

  for (const [name, state] of states) {
    if (state.Type !== 'Map' && state.Type !== 'Parallel') continue;
    // AWS was recorded accepting a name that both a branch and its own Parallel's Catch assign.
    const scope = states.map(([, other]) => (other === state ? { ...state, Catch: [] } : other));
    const variables = new Set([...outerVariables, ...scope.flatMap(assignedBy)]);
    for (const inner of state.Type === 'Map' ? [state.ItemProcessor] : state.Branches) {
      parse(state.Type === 'Map' ? schema.processor : schema.workflow, inner, at(name));
      checkWorkflow(inner, variables, machine);
    }
  }
}

function checkState(name: string, state: State, machine: Machine): void {
  const where = at(name);
  if (name.length < 1 || name.length > 80) throw invalid(where, 'a name has 1 to 80 characters');
  if (machine.states.has(name)) throw invalid(where, 'another state has this name; rename one of them');
  machine.states.add(name);

  const language = state?.QueryLanguage ?? machine.language;
  if (language !== 'JSONata') throw unsupported(where, `QueryLanguage ${language}`);
  parse(schema.state, state, where);

  if (state.Type === 'Task' && isObject(state.Arguments)) {
    parse<unknown>(schema.ARGUMENTS[state.Resource], state.Arguments, `${where}, Arguments`);
  }
  if (state.Type === 'Map' && state.Label !== undefined) {
    if (machine.labels.has(state.Label)) throw invalid(where, `another Map has the Label ${state.Label}`);
    machine.labels.add(state.Label);
  }
  if (!['Choice', 'Succeed', 'Fail'].includes(state.Type) && 'Next' in state === 'End' in state) {
    throw invalid(where, 'give either Next or End');
  }
  for (const rules of ['Retry' in state && state.Retry, 'Catch' in state && state.Catch]) {
    if (!rules) continue;
    const all = rules.find((rule) => rule.ErrorEquals.includes('States.ALL'));
    if (all && (all !== rules.at(-1) || all.ErrorEquals.length > 1)) {
      throw invalid(where, 'States.ALL must stand alone, in the last rule');
    }
  }
}

function checkTransitions({ StartAt, States }: Workflow): void {
  const reached = new Map<string, State>();
  const reach = (name: string, where: string) => {
    const state = Object.hasOwn(States, name) ? States[name] : undefined;
    if (!state) throw invalid(where, `there is no state "${name}" at this level`);
    reached.set(name, state);
  };
  reach(StartAt, 'StartAt');
  for (const [name, state] of reached) {
    for (const { Next } of exitsOf(state)) if (Next !== undefined) reach(Next, at(name));
  }
  const stranded = Object.keys(States).find((name) => !reached.has(name));
  if (stranded !== undefined) throw invalid(at(stranded), 'nothing leads to it');
  if (!Object.values(States).some((state) => 'End' in state || ['Succeed', 'Fail'].includes(state.Type))) {
    throw invalid(at(StartAt), 'no path from it ends');
  }
}

/** Each way out of a state. */
function exitsOf(state: State): { Next?: string; Assign?: object }[] {
  if (state.Type === 'Succeed' || state.Type === 'Fail') return [];
  if (state.Type === 'Choice') return [...state.Choices, { Next: state.Default, Assign: state.Assign }];
  return [state, ...(('Catch' in state && state.Catch) || [])];
}

function assignedBy(state: State): string[] {
  return exitsOf(state).flatMap((exit) => Object.keys(exit.Assign ?? {}));
}

function parse<T>(shape: z.ZodType<T>, value: unknown, where: string): T {
  const { success, data, error } = shape.safeParse(value, { reportInput: true });
  if (success) return data;
  for (const issue of error.issues) {
    const field = String(issue.path.at(-1));
    if (issue.code === 'unrecognized_keys') throw unsupported(where, `field ${issue.keys.join(', ')}`);
    if (['Type', 'Resource', 'Mode', 'ExecutionType'].includes(field) && issue.input !== undefined) {
      throw unsupported(where, `${field} ${isObject(issue.input) ? issue.input[field] : issue.input}`);
    }
  }
  throw invalid(
    where,
    error.issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim()).join('; '),
  );
}

const at = (state: string) => `State "${state}"`;

function invalid(where: string, problem: string): InvalidDefinition {
  return new InvalidDefinition('invalid_asl', `${where}: ${problem}.`);
}

function unsupported(where: string, feature: string): InvalidDefinition {
  return new InvalidDefinition(
    'unsupported_asl',
    `${where}: the embedded runner does not implement ${feature}.`,
  );
}
