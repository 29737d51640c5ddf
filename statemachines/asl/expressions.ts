// package.json pins JSONata to the version that Step Functions runs.
import jsonata from 'jsonata';
import { isObject, type Json } from '../../lib/json.ts';
import { addAwsFunctions } from './functions.ts';

/** Machines are made at run time, so a long-lived server must forget old expressions. */
const CACHE_SIZE = 5000;
const cache = new Map<string, jsonata.Expression>();

export function isExpression(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith('{%') && value.endsWith('%}');
}

/** Gives a field's value, with each expression in it replaced by its result. Results are never evaluated. */
export async function evaluate(field: Json, bindings: Record<string, unknown>): Promise<Json> {
  if (isExpression(field)) {
    try {
      // JSONata's object constructor appends to an empty array that it reads, so it gets a copy of the data.
      const data = field.includes('{', 1) ? structuredClone(bindings) : bindings;
      // Bindings get a frame of their own, so evaluations that share a compiled expression share no variables.
      return toJson(await compile(field).evaluate(undefined, data));
    } catch (error) {
      throw new Error(`${field} failed: ${reasonOf(error)}`);
    }
  }
  if (typeof field !== 'object' || field === null) return field;
  const entries: [string, Json][] = [];
  for (const [key, part] of Object.entries(field)) entries.push([key, await evaluate(part, bindings)]);
  return Array.isArray(field) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** What Step Functions would reject in a field, where `$states` has `input`, `context` and perhaps one more. */
export function* faultsIn(field: unknown, extra?: 'result' | 'errorOutput'): Generator<string> {
  if (isExpression(field)) {
    try {
      checkReferences(compile(field).ast(), ['input', 'context', extra]);
    } catch (error) {
      yield `${field} is not valid: ${reasonOf(error)}`;
    }
  } else if (typeof field === 'string') {
    if (field.startsWith('{%') || field.endsWith('%}'))
      yield `"${field}" is half an expression: write {% … %}`;
  } else if (typeof field === 'object' && field !== null) {
    for (const part of Object.values(field)) yield* faultsIn(part, extra);
  }
}

function compile(source: string): jsonata.Expression {
  let expression = cache.get(source);
  if (!expression) {
    expression = jsonata(source.slice(2, -2));
    addAwsFunctions(expression);
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(source, expression);
  }
  return expression;
}

function checkReferences(tree: unknown, available: unknown[]): void {
  if (typeof tree !== 'object' || tree === null) return;
  const { type, value, steps: [head, member] = [] } = tree as jsonata.ExprNode;
  if (type === 'variable' && (value === 'eval' || value === '$')) {
    throw new Error(`Step Functions has no $${value}`);
  }
  const readsStates = head?.type === 'variable' && head.value === 'states' && member?.type === 'name';
  if (readsStates && !available.includes(member.value)) {
    throw new Error(`$states.${member.value} does not exist in this field`);
  }
  for (const child of Object.values(tree)) checkReferences(child, available);
}

/** Also strips the marks that JSONata leaves on its arrays, which would change how they are read later. */
function toJson(result: unknown): Json {
  if (result === undefined) throw new Error('it returned nothing (undefined)');
  const text = JSON.stringify(result, (_key, value: unknown) => {
    const isFunction =
      typeof value === 'function' || (isObject(value) && (value._jsonata_lambda || value._jsonata_function));
    if (isFunction) throw new Error('it returned a function');
    if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`it returned ${value}`);
    return value;
  });
  return JSON.parse(text);
}

/** JSONata throws plain objects, not Errors. */
function reasonOf(error: unknown): string {
  return String(isObject(error) ? error.message : error);
}
