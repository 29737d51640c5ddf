/** Compiles an LWT script to a state machine that holds its shape and none of its text. */
import { InputError } from '../lib/errors.ts';
import { type Arrangement, arrange } from '../lib/lwt/arrangement.ts';
import { dependenciesOf } from '../lib/lwt/graph.ts';
import { narrow } from '../lib/lwt/narrow.ts';
import type { Script } from '../lib/lwt/script.ts';
import { LIMITS } from './asl/limits.ts';
import type { Definition } from './asl/schema.ts';
import { workflowOf } from './compile-states.ts';
import type { Resources } from './states.ts';

/** The most slices that the `open-each` handler may return: the history is budgeted for this many. */
export const MAX_SLICES = 8;

const MAX_GRAIN = 8;
/** How deep branches may nest, deepest first. Each level adds four to the JSON's depth, which parsers limit. */
const NESTINGS = [64, 16, 4, 2, 0];
/** The other half of the history is left for retries. */
const EVENT_BUDGET = LIMITS.historyEvents / 2;
/** The size limit is on the whole request that creates a machine, so leave room for its other fields. */
const BYTE_BUDGET = LIMITS.definitionBytes - 32 * 1024;

/**
 * The finest arrangement that fits Step Functions' limits, and runs at most `width` handlers at once. Scripts of one
 * shape give the same definition.
 */
export function compileScript(script: Script, resources: Resources, width = Infinity): Definition {
  if (script.steps.length === 0) throw new InputError('empty_script', 'The script has no steps. Add one.');

  for (const arranged of arrangementsOf(script)) {
    const tree = narrow(arranged, width);
    if (eventsOf(tree) > EVENT_BUDGET) continue;
    const definition: Definition = { QueryLanguage: 'JSONata', ...workflowOf(tree, resources) };
    // In that request the definition is a string, with its quotes escaped.
    if (Buffer.byteLength(JSON.stringify(JSON.stringify(definition))) <= BYTE_BUDGET) return definition;
  }
  throw new InputError(
    'script_too_large',
    `A script of ${script.steps.length} steps does not fit in one state machine. Split it into smaller scripts.`,
  );
}

function* arrangementsOf(script: Script): Generator<Arrangement> {
  const dependencies = dependenciesOf(script);
  // A transition costs more than a cheap model call, so steps share tasks. A short script gets a task for each step.
  const grain = Math.min(MAX_GRAIN, Math.ceil(script.steps.length / MAX_GRAIN));
  const each = script.steps.flatMap((step, position) => (step.kind === 'each' ? [position] : []));
  // Hundreds of EACH steps overflow the history in any order. Then `run-steps` makes their calls itself.
  for (const sliced of [new Set(each), new Set<number>()]) {
    for (const nesting of NESTINGS) {
      yield arrange(dependencies, { grain, width: LIMITS.inlineMapConcurrency, nesting, sliced });
    }
  }
}

/** History events of an execution with no retries, at most. */
function eventsOf(tree: Arrangement): number {
  const [task, fork, iteration] = [5, 4, 2];
  switch (tree.kind) {
    case 'task':
      return task;
    case 'map':
      return fork + tree.tasks.length * (iteration + task);
    case 'slices':
      return task + fork + MAX_SLICES * (iteration + task);
    case 'series':
    case 'parallel':
      return tree.parts.reduce((sum, part) => sum + eventsOf(part), tree.kind === 'parallel' ? fork : 0);
  }
}
