import { batchInvocations, timesOver } from '../../engine/estimate.ts';
import type { DataRow } from '../../engine/jobs.ts';
import { checkCount, meanBytes, ROWS_A_CHUNK } from '../../engine/rows.ts';
import { parseScript } from '../../lwt/parse.ts';
import { DEFAULT_SIZE, generateProblems } from '../../lwt/problems/generate.ts';
import { inputsOf } from '../../lwt/references.ts';
import { contextFor } from '../../lwt/task.ts';
import { estimateScript } from '../script/estimate.ts';
import { rowsAsInputs } from '../script/plan.ts';
import { estimateSolve } from '../solve/plan.ts';
import { readProblems } from '../solve/problem-file.ts';
import { builtInTask } from '../solve/task-file.ts';
import type { Baseline } from './baselines/baseline.ts';
import { baselineCalls, taskPromptOf } from './baselines/estimate.ts';
import { type Draft, someOf } from './draft.ts';
import { type GridCell, invalid } from './grid.ts';
import type { DatasetSpec, ExperimentSpec } from './spec.ts';

async function openQueries(
  draft: Draft,
  name: string,
  source: DatasetSpec,
  cells: GridCell[],
  seed: number,
): Promise<DataRow[]> {
  const { test, problem, operators, rows: count } = source;
  const columns = cells
    .flatMap(({ method }) => (method.script ? inputsOf(parseScript(method.script)) : []))
    .filter((input) => input !== 'input');
  if (test === undefined) {
    if (!problem) throw invalid(`The data set "${name}" needs a test file, or a problem to generate.`);
    if (columns.length > 0)
      throw invalid(`A script reads {(${columns[0]})}, but the generated "${name}" has only {(input)}.`);
    const generated = generateProblems(problem, {
      size: source.size ?? DEFAULT_SIZE[problem],
      count: count ?? 100,
      seed,
      operators,
    });
    return generated.map(({ query, answer }) => ({ values: {}, inputs: { input: query }, label: answer }));
  }
  const { problems, notes } = await readProblems(test, problem, source);
  draft.warnings.push(...notes.map((note) => `${name}: ${note}`));
  const named: DataRow[] = [];
  if (columns.length > 0)
    for await (const row of (await rowsAsInputs(columns, test, source)).rows()) named.push(row);
  const rows = problems.map(({ query, answer }, i) => ({
    values: {},
    inputs: { ...named[i]?.inputs, input: query },
    label: answer,
  }));
  return someOf(rows, count, seed, ({ inputs }) => inputs.input);
}

async function tokenCounter(): Promise<(text: string) => number> {
  const { Tiktoken } = await import('js-tiktoken/lite');
  const ranks = await import('js-tiktoken/ranks/o200k_base');
  const encoding = new Tiktoken(ranks.default);
  return (text) => encoding.encode(text, [], []).length;
}
let counter: ReturnType<typeof tokenCounter> | undefined;

/** Drafts the jobs of a query data set's cells, and gives each cell's repeats. */
export async function draftQueryCells(
  draft: Draft,
  spec: ExperimentSpec,
  name: string,
  source: DatasetSpec,
  cells: GridCell[],
) {
  const { seed = 0, repeats = 1 } = spec;
  const { problem } = source;
  const tested = await openQueries(draft, name, source, cells, seed);
  const all = { columns: [], count: tested.length, rows: () => tested };
  const rows = { name: `d${cells[0]?.dataset}`, source: all, rowsAChunk: ROWS_A_CHUNK };
  const singly = { name: `${rows.name}-singly`, source: all, rowsAChunk: 1 };
  const each = { likely: tested.length, most: tested.length };
  const inputBytes = await meanBytes(all);
  const query = tested
    .map(({ inputs }) => inputs.input ?? '')
    .reduce((a, b) => (b.length > a.length ? b : a));
  const task = source.planner ?? (await builtInTask(problem ?? 'general'));
  counter ??= tokenCounter();
  const tokensOf = await counter;

  return cells.map(({ method: { method, script, omit = [] }, teacher, student }) => {
    const cast = { student, ...(teacher && { teacher }) };
    const plan = (prompt: string, draftJob: (repeat: number) => string) => ({
      problem,
      promptTokens: tokensOf(prompt),
      repeats: Array.from({ length: repeats }, (_, repeat) => ({ job: draftJob(repeat) })),
    });
    if (script !== undefined) {
      const size = { rows: tested.length, chunks: Math.ceil(tested.length / ROWS_A_CHUNK), inputBytes };
      return plan(script, (repeat) =>
        draft.job({ kind: 'script-rows', script, cast, repeat }, rows, (models) =>
          estimateScript(parseScript(script), size, models),
        ),
      );
    }
    if (method === 'knot' || method === 'default') {
      checkCount(all, 1);
      const example = method === 'knot' ? task.example : (task.fullExample ?? task.example);
      const parts = [
        omit.includes(1) && omit.includes(4) ? '' : contextFor(task, method),
        omit.includes(6) ? '' : example,
      ];
      return plan(parts.join('\n').trim(), (repeat) =>
        draft.job({ kind: 'solve-rows', task, method, omit, cast, repeat }, singly, (models) =>
          timesOver(estimateSolve({ task, method, query }, models), each),
        ),
      );
    }
    const baseline = method as Baseline;
    if (!problem) throw invalid(`The method ${baseline} needs a data set with "problem".`);
    const calls = baselineCalls(baseline, problem, Buffer.byteLength(query));
    const invocations = batchInvocations(tested.length);
    const cost = () => ({ ...timesOver({ calls, invocations }, each), invocations });
    return plan(taskPromptOf(baseline, problem), (repeat) =>
      draft.job(
        { kind: 'baseline', method: baseline, problem, cast, repeat, batchApi: spec.batchApi },
        rows,
        cost,
      ),
    );
  });
}
