/**
 * Teaches each shape of answer on real models, and compares the result with the plain prompt on 100 test rows.
 * docs/benchmarks.md has the results. A run that was stopped carries on from the replies that it stored.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { connect, type RunRequest } from '../lib/index.ts';
import { StepsFile } from '../lib/procedures/procedure.ts';
import { sleep } from '../lib/time.ts';

const { values: options } = parseArgs({
  options: {
    student: { type: 'string', default: 'gpt-6-luna' },
    teacher: { type: 'string', default: 'gpt-6.2-sol' },
    /** More fields for the teaching's request, as JSON. */
    teach: { type: 'string', default: '{}' },
    sets: { type: 'string', default: 'stsb-captions,nlupp-banking,sroie' },
    data: { type: 'string', default: '../shared/data/answers' },
    out: { type: 'string', default: '.cache/answers' },
  },
});
const { student, teacher } = options;

const TASKS: Record<string, object> = {
  'nlupp-banking': {
    task: 'Tag a message to a bank with all of its intents.',
    multiLabel: true,
    labels: Object.keys(JSON.parse(readFileSync(join(options.data, 'nlupp-banking/labels.json'), 'utf8'))),
  },
  'stsb-captions': {
    task: 'Grade how alike two sentences are in meaning, from 0 (unrelated) to 5 (the same).',
    scale: { min: 0, max: 5 },
  },
  sroie: {
    task: 'Extract the fields from a receipt.',
    schema: {
      type: 'object',
      properties: {
        company: { type: 'string' },
        date: { type: 'string', format: 'date' },
        address: { type: 'string' },
        total: { type: 'number' },
      },
      required: ['company', 'date', 'address', 'total'],
    },
  },
};

process.env.THINKSTEPS_HOME = options.out;
const client = await connect();

async function run(request: RunRequest) {
  const { runId } = await client.start({ student, teacher, concurrency: 50, ...request });
  while ((await client.status(runId)).status === 'running') await sleep(2000);
  const ended = await client.get(runId);
  if (ended.error) throw new Error(ended.error.message);
  return ended;
}

async function measure(name: string) {
  const [train, test] = [join(options.data, name, 'train.jsonl'), join(options.data, name, 'test.jsonl')];
  const teaching = await run({
    command: 'teach',
    train: { file: train },
    ...TASKS[name],
    ...JSON.parse(options.teach),
  });
  const taught = StepsFile.parse(teaching.result);
  const plain = { ...taught, steps: '', examples: undefined, atOnce: undefined };
  const methods = Object.entries({ plain, taught }).map(([method, steps]) => ({ name: method, steps }));
  const { result } = await run({
    command: 'experiment',
    experiment: { datasets: [{ name, test, rows: 100 }], methods },
  });
  if (result.kind !== 'experiment' || teaching.result.kind !== 'teach')
    throw new Error('Another kind of result.');
  console.log(
    JSON.stringify({
      name,
      validation: teaching.result.validation,
      calls: teaching.cost.models.map(({ role, calls }) => ({ role, calls })),
      cells: result.cells.map(({ method, measure, score, interval, unreadable, fields }) => {
        return { method, measure, score, interval, unreadable, fields };
      }),
      comparison: result.comparisons.map(({ difference, interval, p }) => ({ difference, interval, p })),
    }),
  );
}

// Side by side, so that a local student has work while the teacher writes.
await Promise.all(options.sets.split(',').map(measure)).finally(client.close);
