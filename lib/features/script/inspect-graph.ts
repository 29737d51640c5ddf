import { z } from 'zod';
import { MAIN_JOB } from '../../engine/jobs.ts';
import type { OpenRun, Progress } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { dependenciesOf } from '../../lwt/graph.ts';
import { OPERATIONS, operationOf } from '../../lwt/script.ts';
import { oneLine } from '../../text/layout.ts';
import { GRAPH_JOBS, type GraphJob, type ScriptJob, scriptItems } from './job.ts';
import { answerResult } from './result.ts';
import { parseOrEmpty, storedNodes } from './stored-nodes.ts';

/** By default: the revision that the result has, on the first row. */
export const GraphQuery = z.object({
  revision: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .describe("0 for a planner's first script, and one more for each repair."),
  row: z
    .string()
    .regex(/^\d{1,9}-\d{1,9}$/)
    .optional()
    .describe('Where a script ran on a file, the `id` of one of its answers.'),
});
export type GraphQuery = z.infer<typeof GraphQuery>;

const GraphNode = z.object({
  step: z.number().int(),
  line: z.number().int(),
  operation: z.enum(OPERATIONS),
  /** The steps that it reads, or that decide whether it runs. */
  needs: z.array(z.number().int()),
  /** A node is `running` once all that it reads is ready, and `skipped` if it reads a node that failed or its branch is not taken. */
  state: z.enum(['waiting', 'running', 'done', 'failed', 'skipped']),
  ms: z.number().nullable(),
  /** The start of its output or error. */
  preview: z.string(),
});
export type GraphNode = z.infer<typeof GraphNode>;

export const ScriptGraph = z.object({
  /** Null until the planner has written one. */
  script: z.string().nullable(),
  revision: z.number().int(),
  revisions: z.number().int(),
  inputs: z.record(z.string(), z.string()),
  /** Where a script ran on a file, the inputs that were given for every row. */
  constants: z.record(z.string(), z.string()).optional(),
  /** Empty if the script does not parse. */
  nodes: z.array(GraphNode),
  /** The chain of steps that took longest, in order. */
  criticalPath: z.array(z.number().int()),
  fault: z.string().optional(),
});
export type ScriptGraph = z.infer<typeof ScriptGraph>;

/** One revision of a run's script on one row, with what each step has given so far, by position. */
export async function openGraph({ run: { runId }, items, job: main }: OpenRun, query: GraphQuery) {
  if (!GRAPH_JOBS.includes(main.kind))
    throw new InputError('no_script', 'Only a run of solve or script run has a graph.');
  const job = main as GraphJob;
  const [chunk = 0, row = 0] = (query.row ?? '0-0').split('-').map(Number);
  const inputs = (await items.rows(job.data.name, chunk).get())?.[row]?.inputs;
  if (!inputs) throw new InputError('row_not_found', `Run ${runId} has no row "${query.row}".`);

  const texts = job.script === undefined ? [] : [job.script];
  for await (const { id, value } of items.list<{ text: string }>(`script#${MAIN_JOB}#${chunk}#`))
    texts[Number(id.split('#').at(-1))] = value.text;
  const revision = query.revision ?? (await answerResult(items, { job: MAIN_JOB, chunk })).revision;
  if (revision > 0 && revision >= texts.length)
    throw new InputError('revision_not_found', `The script of run ${runId} has no revision ${revision}.`);

  const text = texts[revision] || null;
  const script = parseOrEmpty(text);
  const dependencies = dependenciesOf(script);
  const at = { job: MAIN_JOB, chunk, revision };
  const outcomes = await storedNodes(items, at, row);
  const verdict = await scriptItems(items, at).verdict.get();
  return { text, script, dependencies, inputs, outcomes, revision, revisions: texts.length, verdict };
}

function criticalPathOf(nodes: GraphNode[]): number[] {
  // For each step that has run, the slowest chain of steps that ends in it.
  const chains = new Map<number, { ms: number; steps: number[] }>();
  const slowest = (steps: number[]) =>
    steps
      .flatMap((step) => chains.get(step) ?? [])
      .sort((a, b) => a.ms - b.ms)
      .at(-1) ?? { ms: 0, steps: [] };
  for (const { step, needs, ms } of nodes) {
    const before = slowest(needs);
    if (ms !== null) chains.set(step, { ms: before.ms + ms, steps: [...before.steps, step] });
  }
  return slowest([...chains.keys()]).steps;
}

export async function nodesProgress(open: OpenRun): Promise<Progress> {
  const { outcomes, script } = await openGraph(open, {});
  const states = [...outcomes.values()].map(({ state }) => state);
  // With no failure, a skipped node is on a branch that was not taken, and is no work left to do.
  const done = states.includes('failed') ? states.filter((state) => state === 'done').length : states.length;
  return { done, of: script.steps.length, unit: 'nodes' };
}

export async function graphOf(open: OpenRun, query: GraphQuery): Promise<ScriptGraph> {
  const graph = await openGraph(open, query);
  const { text, script, dependencies, outcomes, verdict, inputs, revision, revisions } = graph;
  const live = open.run.status === 'running' && !verdict;
  const nodes = script.steps.map((step, position): GraphNode => {
    const { state, output, error, ms = null } = outcomes.get(position) ?? {};
    const ready = live && dependencies[position]?.every((need) => outcomes.has(need));
    return {
      step: step.number,
      line: step.line,
      operation: operationOf(step),
      needs: (dependencies[position] ?? []).flatMap((need) => script.steps[need]?.number ?? []),
      state: state ?? (ready ? 'running' : 'waiting'),
      ms,
      preview: oneLine(output ?? error ?? '', 80),
    };
  });
  const fault = verdict?.fault?.message;
  const { constants } = open.job as Partial<ScriptJob>;
  const criticalPath = criticalPathOf(nodes);
  return { script: text, revision, revisions, inputs, constants, nodes, criticalPath, fault };
}
