import { MAX_SLICES } from '../../../statemachines/compile.ts';
import { progressStep } from '../../engine/events.ts';
import { asFailure, failureOf } from '../../engine/failure.ts';
import type { RowResult } from '../../engine/items.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { type Guard, guardsOf } from '../../lwt/branches.ts';
import { unreadItems } from '../../lwt/coverage.ts';
import { StepError } from '../../lwt/errors.ts';
import { computeExact, outputOf, shouldRun } from '../../lwt/evaluate.ts';
import { dependenciesOf } from '../../lwt/graph.ts';
import { memoize } from '../../lwt/memoize.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Script, Step } from '../../lwt/script.ts';
import type { Failure } from '../../models/client/call-record.ts';
import { mapPool } from '../../pool.ts';
import { askStep, callsOf, type StepCall } from './ask-step.ts';
import { type NodeOutput, type ScriptContext, scriptItems, widthOf } from './job.ts';

/** An EACH of up to this many calls is one iteration of its Map. */
const SLICE_CALLS = 16;

/** A script with the chunk of rows that it runs on. A single input is a chunk of one. */
interface OpenScript {
  script: Script;
  dependencies: number[][];
  guards: Map<number, Guard[]>;
  rows: DataRow[];
}

/** Each Task of a long script would otherwise parse all of it again. */
const read = memoize((text) => {
  const script = parseScript(text);
  return { script, dependencies: dependenciesOf(script), guards: guardsOf(script.steps) };
});

async function openScript({ at, job, items }: ScriptContext): Promise<OpenScript> {
  const text = job.script ?? (await scriptItems(items, at).script.need()).text;
  const rows = await items.rows(job.data.name, at.chunk).need();
  return { ...read(text), rows };
}

/** For each row, the outputs of the steps at `positions`, by step number, and the first of their faults. */
async function nodeOutputsOf(
  { at, items }: ScriptContext,
  { script, rows }: OpenScript,
  positions: number[],
) {
  const nodes = await mapPool(positions, 32, async (position) => ({
    number: stepAt(script, position).number,
    cells: (await scriptItems(items, at).node(position).need()).cells,
  }));
  return rows.map(({ inputs }, row) => {
    const outputs = new Map<number, string>();
    let failure: Failure | undefined;
    for (const { number, cells } of nodes) {
      const output = cells[row];
      if (typeof output === 'string') outputs.set(number, output);
      else failure ??= output ?? undefined;
    }
    return { inputs, outputs, failure };
  });
}

function stepAt(script: Script, position: number): Step {
  const step = script.steps[position];
  if (!step) throw new Error(`The script has no step at position ${position}.`);
  return step;
}

/** A step's fault belongs to its row: it is stored, and the rest of the graph and the other rows go on. */
function orFailure<T>({ at }: ScriptContext, work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    return failureOf(error, at);
  }
}

/** For each row, the calls that the step needs, or its output if it needs no call. */
async function prepare(context: ScriptContext, open: OpenScript, position: number) {
  const step = stepAt(open.script, position);
  const scopes = await nodeOutputsOf(context, open, open.dependencies[position] ?? []);
  const rows = scopes.map((scope): StepCall[] | NodeOutput => {
    if (!shouldRun(step, open.guards.get(step.number) ?? [], scope)) return null;
    return orFailure(context, () =>
      step.kind === 'exact' ? computeExact(step, scope) : callsOf(step, scope),
    );
  });
  return { step, rows, calls: rows.flatMap((row) => (Array.isArray(row) ? row : [])) };
}

function askAll(
  { at, run, ask }: ScriptContext,
  step: Step,
  calls: StepCall[],
  onAnswer?: () => Promise<void>,
): Promise<(string | Failure)[]> {
  return mapPool(calls, run.concurrency, async (call) => {
    const answer = await askStep(call, ask, run.models).catch(asFailure(at));
    await onAnswer?.();
    return typeof answer === 'string'
      ? answer
      : { ...answer, message: `Step (${step.number}): ${answer.message}` };
  });
}

/** No row of a file is done until the last step is, so the first chunk reports how far each step has got. */
function stepProgress({ at, job, emit }: ScriptContext, step: Step, of: number) {
  if (job.kind !== 'script-rows' || at.chunk > 0) return undefined;
  let done = 0;
  return async () => {
    if (++done % progressStep(of) === 0)
      await emit({ type: 'progress', stage: `Step (${step.number})`, done, of });
  };
}

async function runStep(context: ScriptContext, open: OpenScript, position: number): Promise<void> {
  const now = Date.now();
  const stored = scriptItems(context.items, context.at);
  const { step, rows, calls } = await prepare(context, open, position);
  const startedAt = (step.kind === 'each' && (await stored.opened(position).get())) || now;
  const replies = await askAll(context, step, calls, stepProgress(context, step, calls.length));
  let taken = 0;
  const outputs = rows.map((row): NodeOutput => {
    if (!Array.isArray(row)) return row;
    const mine = replies.slice(taken, taken + row.length);
    taken += row.length;
    return (
      mine.find((reply) => typeof reply !== 'string') ??
      orFailure(context, () => outputOf(step, mine as string[]))
    );
  });
  await stored.node(position).put({ cells: outputs, startedAt, endedAt: Date.now() });
}

/** The compiler chose the waves: each one's steps side by side, one wave after another. */
export async function runSteps(context: ScriptContext, { waves }: { waves: number[][] }) {
  const open = await openScript(context);
  for (const wave of waves) await mapPool(wave, wave.length, (position) => runStep(context, open, position));
  return null;
}

const slicesFor = (context: ScriptContext, calls: number) =>
  Math.min(MAX_SLICES, widthOf(context), Math.ceil(calls / SLICE_CALLS));

/** The items of an EACH's Map, whose number the data decides. */
export async function openEach(context: ScriptContext, { position }: { position: number }) {
  const { calls } = await prepare(context, await openScript(context), position);
  await scriptItems(context.items, context.at).opened(position).put(Date.now());
  return [...Array(slicesFor(context, calls.length)).keys()];
}

/** Makes one share of an EACH's calls. The step itself then runs as any other, and finds every reply stored. */
export async function runSlice(
  context: ScriptContext,
  { position, slice }: { position: number; slice: number },
) {
  const { step, calls } = await prepare(context, await openScript(context), position);
  const slices = slicesFor(context, calls.length);
  const share = calls.filter((_, i) => i % slices === slice);
  await askAll(context, step, share);
  return null;
}

/** For each row of a graph that has run: the last step's output, or the first step's fault. */
export async function outcomesOf(context: ScriptContext): Promise<RowResult[]> {
  const open = await openScript(context);
  const { script } = open;
  const rows = await nodeOutputsOf(context, open, [...script.steps.keys()]);
  return rows.map((row) => {
    const output = row.outputs.get(stepAt(script, script.steps.length - 1).number);
    if (row.failure || output === undefined) return { output: null, failure: row.failure };
    const unread = unreadItems(script, row).map(({ message }) => message);
    return { output, ...(unread.length > 0 && { warning: unread.join('\n') }) };
  });
}
