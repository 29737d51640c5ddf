// The gate for pull requests: a baseline in a file, and a method against another.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { expect, onTestFinished, test } from 'vitest';
import { shapeOf } from '../../lib/answers/index.ts';
import { digest } from '../../lib/digest.ts';
import { gate } from '../../lib/features/experiment/gate.ts';
import {
  formatSaved,
  fromSaved,
  SavedBaseline,
  toSaved,
} from '../../lib/features/experiment/saved-baseline.ts';
import { scored } from '../../lib/stats/analysis-data.ts';
import { promptOf, startProvider } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

const LABELS = ['secretly', 'privately'];
const MODELS = ['--student', 'small', '--price', 'small=1/4', '--json'];

/** A new checkout on a new machine. With careless steps the student gets a third of the rows wrong. */
async function machine(experiment, steps = {}) {
  const provider = await startProvider((body) => {
    const n = Number(/(\d+)$/.exec(promptOf(body))[1]);
    return `Answer: ${LABELS[(n + Number(n % 3 === 0 && promptOf(body).includes('careless'))) % 2]}`;
  });
  onTestFinished(() => provider.stop());
  const { run, cwd } = quickCli({ OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: 'sk-test' });
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  writeJsonl(
    range(36).map((n) => ({ text: `confidential ${n}`, label: LABELS[n % 2] })),
    cwd,
    'test.jsonl',
  );
  for (const [name, step] of Object.entries(steps))
    write(name, JSON.stringify({ version: 1, task: 'Sort.', labels: LABELS, steps: [step] }));
  write('gate.yaml', `datasets: [{ test: test.jsonl }]\n${experiment}`);
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return { write, read, provider, check: (...flags) => run('experiment', 'gate.yaml', ...flags, ...MODELS) };
}

test('a baseline file holds no text, and fails a drop on a machine that never saw its run', {
  tags: 'slow',
}, async () => {
  const experiment = 'methods: [{ steps: steps.json }]';
  const first = await machine(experiment, { 'steps.json': 'Be careful.' });
  expect((await first.check('--save-baseline', 'baseline.json')).status).toBe(0);
  const saved = first.read('baseline.json');
  expect(saved).not.toMatch(/confidential|secretly|privately/);
  expect(saved.length).toBeLessThan(36 * 25 + 250);
  expect((await first.check('--baseline', 'baseline.json')).status).toBe(0);

  const fresh = await machine(experiment, { 'steps.json': 'Be careless.' });
  fresh.write('baseline.json', saved.replaceAll('\n', '\r\n'));
  const { status, json } = await fresh.check(
    '--baseline',
    'baseline.json',
    '--save-baseline',
    'baseline.json',
  );
  expect([status, json.result.gate.cells[0].change.worse]).toEqual([4, 12]);
  expect(fresh.read('baseline.json')).toBe(saved.replaceAll('\n', '\r\n'));

  const other = await machine('methods: [default]');
  other.write('baseline.json', saved);
  expect((await other.check('--baseline', 'baseline.json')).json.error.message).toContain('none of this');
  expect(other.provider.meter.requests).toEqual([]);
});

test('a method that is worse than the one it is against fails the gate if the file asks, and else warns', {
  tags: 'slow',
}, async () => {
  const methods = 'methods: [{ steps: old.json }, { steps: new.json }]\nagainst: old.json\n';
  const steps = { 'old.json': 'Be careful.', 'new.json': 'Be careless.' };
  const warned = await (await machine(`${methods}gate: { floor: 0.5 }`, steps)).check();
  expect([warned.status, warned.json.result.gate.message]).toEqual([
    0,
    expect.stringMatching(/Warning: .*33\.3 points behind old/),
  ]);
  const failed = await (await machine(`${methods}gate: { failIfWorse: true }`, steps)).check();
  expect([failed.status, failed.json.result.gate.cells.map(({ failures }) => failures)]).toEqual([
    4,
    [[], ['worse']],
  ]);
});

const withFields = (...names) => ({
  schema: { properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])) },
});

test.each([
  [{ scale: '1..5' }, { scale: '1..10' }],
  [withFields('shop'), withFields('shop', 'total')],
])('steps for %j and for %j are not scored on one reading of the labels', async (...shapes) => {
  const { write, check } = await machine('methods: [{ steps: 0.json }, { steps: 1.json }]');
  for (const [i, shape] of shapes.entries())
    write(`${i}.json`, JSON.stringify({ version: 2, task: 'Read.', steps: [], ...shape }));
  expect((await check()).json.error.message).toContain('the scale or the fields');
});

test.each([
  [{ labels: ['a', 'b', 'c'] }, ['a', 'b', 'c']],
  [{ labels: ['a', 'b'], multiLabel: true }, ['["a"]', '["a","b"]', '[]']],
  [{ scale: { min: 1, max: 5 } }, ['1', '2', '5']],
  [
    { schema: { properties: { x: { type: 'string' }, y: { type: 'string' } } } },
    ['{"x":"p","y":"q"}', '{"x":"p","y":"r"}', '{"x":"s","y":"r"}'],
  ],
])('for %j, the file gives the figures that its run would', (settings, answers) => {
  const { metric, score } = shapeOf(settings);
  const rows = range(60).map((i) => ({ key: digest(i), text: '', truth: answers[i % 3] }));
  const cell = (slip) => ({
    ...{ id: 'c', dataset: 'd', method: 'm', student: 's', cost: {}, ...metric, rows },
    repeats: [0, 1].map((repeat) =>
      rows.map(({ truth }, i) => {
        const output = i === 7 ? null : answers[(i + Number((i + repeat) % slip === 0)) % 3];
        return { output, ...scored(score(output, truth)), failed: false };
      }),
    ),
  });
  const saved = SavedBaseline.parse(JSON.parse(formatSaved(toSaved([cell(10)]))));
  const [byRun, byFile] = [[cell(10)], fromSaved(saved, [cell(4)])].map((baseline) => {
    const { before, after, p, interval, worse, better } = gate([cell(4)], baseline).cells[0].change;
    return [before, after, p, ...interval, worse, better];
  });
  expect(byFile).toEqual(byRun.map((figure) => expect.closeTo(figure, 9)));
});
