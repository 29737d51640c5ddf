/**
 * Has a planner write a script for each of ten everyday problems, and a student run it: docs/benchmarks.md has the
 * results. Replies are stored under `--out`, so a second run pays only for what has changed.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sum } from 'd3-array';
import { askingAbout, builtInTask } from '../../lib/features/solve/task-file.ts';
import { connect, type RunRequest } from '../../lib/index.ts';
import { sleep } from '../../lib/time.ts';
import { PROBLEMS, type Problem } from './problems.ts';

const { values: options } = parseArgs({
  options: {
    planner: { type: 'string', default: 'gpt-6.2-sol' },
    student: { type: 'string', default: 'smollm2-360m' },
    /** A strong model that runs each script again, to tell a wrong script from a wrong student. */
    checker: { type: 'string' },
    only: { type: 'string' },
    out: { type: 'string', default: '.cache/everyday' },
  },
});

process.env.THINKSTEPS_HOME = join(options.out, 'store');
const client = await connect();

async function run(request: RunRequest) {
  const { runId } = await client.start(request);
  while ((await client.status(runId)).status === 'running') await sleep(1000);
  const { result, cost, error } = await client.get(runId);
  if (result.kind !== 'answer') throw new Error('A script gave another kind of result.');
  return { runId, ...result, cost, error };
}

async function measure({ name, query, question, shortQuery = query, isRight }: Problem) {
  const { planner: teacher, student, checker } = options;
  const general = await builtInTask('general');
  const task = question ? askingAbout(general, question) : general;
  const solved = await run({ command: 'solve', query, task, teacher, student });
  const { script, answer } = solved;
  const right = answer !== null && isRight(answer);
  const checked =
    checker && script
      ? await run({ command: 'script run', script, inputs: { input: shortQuery }, student: checker })
      : undefined;
  writeFileSync(join(options.out, `${name}.json`), JSON.stringify({ solved, checked }, null, 2));

  const calls = (role: string) => sum(solved.cost.models, (line) => (line.role === role ? line.calls : 0));
  return {
    name,
    right,
    'right with the checker': checked && isRight(checked.answer ?? ''),
    repairs: solved.revision,
    'planner calls': calls('teacher'),
    'student calls': calls('student'),
    answer: (answer ?? solved.error?.code)?.slice(0, 40),
  };
}

// Side by side, so that a local student has work while the planner writes.
const chosen = PROBLEMS.filter(({ name }) => options.only?.split(',').includes(name) ?? true);
console.table(await Promise.all(chosen.map(measure)).finally(client.close));
