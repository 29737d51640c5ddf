import { MAIN_JOB } from '../../engine/jobs.ts';
import type { OpenRun, Progress } from '../../engine/run-kind.ts';
import { InputError } from '../../errors.ts';
import { dependenciesOf } from '../../lwt/graph.ts';
import type { ExactOperation } from '../../lwt/script.ts';
import { oneLine } from '../../text/layout.ts';
import { GRAPH_JOBS, type GraphJob, scriptItems } from './job.ts';
import { answerResult } from './result.ts';
import { parseOrEmpty, storedNodes } from './stored-nodes.ts';

export interface GraphQuery {
  /** Of a planner's script: 0, and one more for each repair. By default, the one that the result has. */
  revision?: number;
  /** Where a script ran on a file, the `id` of one of its answers. By default, the first. */
  row?: string;
}

/** `running` includes a node that has all it reads and waits its turn. `skipped` reads a node that failed. */
export type NodeState = 'waiting' | 'running' | 'done' | 'failed' | 'skipped';

export interface GraphNode {
  step: number;
  line: number;
  operation: 'LLM' | 'EACH' | ExactOperation;
  /** The steps that it reads. */
  needs: number[];
  state: NodeState;
  ms: number | null;
  /** The start of its output or error. */
  preview: string;
}

export interface ScriptGraph {
  /** Null until the planner has written one. */
  script: string | null;
  revision: number;
  revisions: number;
  inputs: Record<string, string>;
  /** Empty if the script does not parse. */
  nodes: GraphNode[];
  /** The chain of steps that took longest, in order. */
  criticalPath: number[];
  fault?: string;
}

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
  const chains = new Map<number, { ms: number; previous?: number }>();
  const slowest = (steps: number[]) =>
    steps
      .filter((step) => chains.has(step))
      .sort((a, b) => (chains.get(a)?.ms ?? 0) - (chains.get(b)?.ms ?? 0))
      .at(-1);
  for (const { step, needs, ms } of nodes) {
    if (ms === null) continue;
    const previous = slowest(needs);
    chains.set(step, { ms: ms + (chains.get(previous ?? -1)?.ms ?? 0), previous });
  }
  const path: number[] = [];
  for (let step = slowest([...chains.keys()]); step !== undefined; step = chains.get(step)?.previous)
    path.push(step);
  return path.reverse();
}

export async function nodesProgress(open: OpenRun): Promise<Progress> {
  const { outcomes, script } = await openGraph(open, {});
  const done = [...outcomes.values()].filter(({ value }) => typeof value === 'string').length;
  return { done, of: script.steps.length, unit: 'nodes' };
}

export async function graphOf(open: OpenRun, query: GraphQuery): Promise<ScriptGraph> {
  const { text, script, dependencies, outcomes, verdict, inputs, revision, revisions } = await openGraph(
    open,
    query,
  );
  const live = open.run.status === 'running' && !verdict;
  const stateOf = (position: number): NodeState => {
    const value = outcomes.get(position)?.value;
    if (value === undefined)
      return live && dependencies[position]?.every((need) => outcomes.has(need)) ? 'running' : 'waiting';
    return value === null ? 'skipped' : typeof value === 'string' ? 'done' : 'failed';
  };
  const nodes = script.steps.map((step, position): GraphNode => {
    const { value = null, ms = null } = outcomes.get(position) ?? {};
    return {
      step: step.number,
      line: step.line,
      operation: step.kind === 'exact' ? step.operation : step.kind === 'llm' ? 'LLM' : 'EACH',
      needs: (dependencies[position] ?? []).flatMap((need) => script.steps[need]?.number ?? []),
      state: stateOf(position),
      ms: value === null ? null : ms,
      preview: oneLine(typeof value === 'string' ? value : (value?.message ?? ''), 80),
    };
  });
  const fault = verdict?.fault?.message;
  return { script: text, revision, revisions, inputs, nodes, criticalPath: criticalPathOf(nodes), fault };
}
