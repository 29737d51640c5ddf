import { MAX_SLICES } from '../../../statemachines/compile.ts';
import { modelFor } from '../../engine/estimate.ts';
import { failureOf } from '../../engine/failure.ts';
import type { RowResult } from '../../engine/items.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { unreadItems } from '../../lwt/coverage.ts';
import { StepError } from '../../lwt/errors.ts';
import { computeExact, outputOf, promptsOf } from '../../lwt/evaluate.ts';
import { dependenciesOf } from '../../lwt/graph.ts';
import { memoize } from '../../lwt/memoize.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Script, Step } from '../../lwt/script.ts';
import type { Scope } from '../../lwt/values.ts';
import type { Failure } from '../../models/client/call-record.ts';
import { CallError } from '../../models/errors.ts';
import { nameInConfig } from '../../models/model.ts';
import { mapPool } from '../../pool.ts';
import { type NodeOutput, type ScriptContext, STEP_TOKENS, scriptItems } from './job.ts';

/** An EACH of up to this many calls is one iteration of its Map. */
const SLICE_CALLS = 16;

/** A script with the chunk of rows that it runs on. A single input is a chunk of one. */
interface OpenScript {
  script: Script;
  dependencies: number[][];
  rows: DataRow[];
}

/** Each Task of a long script would otherwise parse all of it again. */
const read = memoize((text) => {
  const script = parseScript(text);
  return { script, dependencies: dependenciesOf(script) };
});

async function openScript({ at, job, items }: ScriptContext): Promise<OpenScript> {
  const text = job.script ?? (await scriptItems(items, at).script.need()).text;
  const rows = await items.rows(job.data.name, at.chunk).need();
  return { ...read(text), rows };
}

/** For each row, the outputs of the steps at `positions`, by step number. */
async function nodeOutputsOf(
  { at, items }: ScriptContext,
  { script, rows }: OpenScript,
  positions: number[],
) {
  const nodes = await mapPool(positions, 32, async (position) => ({
    number: stepAt(script, position).number,
    outputs: (await scriptItems(items, at).node(position).need()).cells,
  }));
  return rows.map(({ inputs }, row) => ({
    inputs,
    outputs: new Map(nodes.map(({ number, outputs }) => [number, outputs[row] ?? null])),
  }));
}

function isComplete(row: { outputs: ReadonlyMap<number, NodeOutput> }): row is Scope {
  return [...row.outputs.values()].every((value) => typeof value === 'string');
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

/** For each row, the prompts that the step needs answered, or its output if it needs no call. */
async function prepare(context: ScriptContext, open: OpenScript, position: number) {
  const step = stepAt(open.script, position);
  const scopes = await nodeOutputsOf(context, open, open.dependencies[position] ?? []);
  const rows = scopes.map((scope): string[] | NodeOutput => {
    if (!isComplete(scope)) return null;
    return orFailure(context, () =>
      step.kind === 'exact' ? computeExact(step, scope) : promptsOf(step, scope),
    );
  });
  return { step, rows, prompts: rows.flatMap((row) => (Array.isArray(row) ? row : [])) };
}

function askAll(
  { at, run, ask }: ScriptContext,
  step: Step,
  prompts: string[],
): Promise<(string | Failure)[]> {
  return mapPool(prompts, run.concurrency, async (content) => {
    try {
      const { text, cutOff } = await ask('student', {
        messages: [{ role: 'user', content }],
        replyTokens: STEP_TOKENS,
      });
      if (!cutOff) return text;
      const fix = `Make the step smaller, or raise models.${nameInConfig(modelFor(run.models, 'student'))}.maxOutputTokens in thinksteps.config.yaml.`;
      throw new CallError('cut_off', `the reply was cut off at the output cap. ${fix}`, false);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return { ...failureOf(error, at), message: `Step (${step.number}): ${error.message}` };
    }
  });
}

async function runStep(context: ScriptContext, open: OpenScript, position: number): Promise<void> {
  const now = Date.now();
  const stored = scriptItems(context.items, context.at);
  const { step, rows, prompts } = await prepare(context, open, position);
  const startedAt = (step.kind === 'each' && (await stored.opened(position).get())) || now;
  const replies = await askAll(context, step, prompts);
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

const slicesFor = (calls: number) => Math.min(MAX_SLICES, Math.ceil(calls / SLICE_CALLS));

/** The items of an EACH's Map, whose number the data decides. */
export async function openEach(context: ScriptContext, { position }: { position: number }) {
  const { prompts } = await prepare(context, await openScript(context), position);
  await scriptItems(context.items, context.at).opened(position).put(Date.now());
  return [...Array(slicesFor(prompts.length)).keys()];
}

/** Makes one share of an EACH's calls. The step itself then runs as any other, and finds every reply stored. */
export async function runSlice(
  context: ScriptContext,
  { position, slice }: { position: number; slice: number },
) {
  const { step, prompts } = await prepare(context, await openScript(context), position);
  const slices = slicesFor(prompts.length);
  const share = prompts.filter((_, i) => i % slices === slice);
  await askAll(context, step, share);
  return null;
}

/** For each row of a graph that has run: the last step's output, or the first step's fault. */
export async function outcomesOf(context: ScriptContext): Promise<RowResult[]> {
  const open = await openScript(context);
  const { script } = open;
  const rows = await nodeOutputsOf(context, open, [...script.steps.keys()]);
  return rows.map((row) => {
    const outputs = [...row.outputs.values()];
    if (!isComplete(row))
      return { output: null, failure: outputs.find((value) => typeof value === 'object' && !!value) };
    const unread = unreadItems(script, row).map(({ message }) => message);
    return { output: outputs.at(-1) as string, ...(unread.length > 0 && { warning: unread.join('\n') }) };
  });
}
