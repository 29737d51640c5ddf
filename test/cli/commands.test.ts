import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import validator from 'asl-validator';
import { expect, onTestFinished, test } from 'vitest';
import { TOY_SCRIPT, textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { startProvider } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

const LABELS = ['ant', 'bee', 'cow'];
const MODELS = [
  '--teacher',
  'fake-teacher',
  '--student',
  'fake-student',
  '--price',
  'fake-teacher=1/4',
  '--price',
  'fake-student=1/4',
];

async function setUp(respond = toyModels) {
  const provider = await startProvider(respond);
  onTestFinished(() => provider.stop());
  const { cwd, run } = quickCli({ OPENAI_BASE_URL: provider.url });
  writeJsonl(toyRows(LABELS, 30), cwd, 'train.jsonl');
  writeJsonl(toyRows(LABELS, 6, 'held-out'), cwd, 'test.jsonl');
  writeFileSync(join(cwd, 'toy.lwt'), TOY_SCRIPT);
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return {
    cwd,
    run,
    read,
    meter: provider.meter,
    lines: (name) =>
      read(name)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

test('teach tells each round and writes a file that classify takes; runs list and show find both', async () => {
  const { run, read, lines, meter } = await setUp();
  const taught = await run(
    'teach',
    'train.jsonl',
    '--method',
    'prts',
    '--test',
    'test.jsonl',
    '--out',
    'steps.json',
    ...MODELS,
  );
  expect(taught.status).toBe(0);
  expect(taught.stderr).toMatch(
    /Hard example 1 of 3 \[\w+\]: \w+ tricky.*Student: \w+ \(wrong\).*Attempt 1\..*\+ 2\. Mind/s,
  );
  expect(taught.stdout).toMatch(
    /Steps\n {2}1\. Read the text\..*Accuracy +66\.7% +100\.0%.*Cost \(budget \$5\.00\)/s,
  );
  expect(JSON.parse(read('steps.json'))).toMatchObject({ version: 1, labels: LABELS, steps: { length: 4 } });

  const calls = meter.billed;
  const { json } = await run(
    'classify',
    'test.jsonl',
    '--steps',
    'steps.json',
    '--reasoning',
    '--out',
    'x.jsonl',
    '--json',
    ...MODELS,
  );
  // These are the very calls that teach made for its table.
  expect([json.cost.calls, meter.billed]).toEqual([0, calls]);
  expect(json).toMatchObject({ status: 'succeeded', result: { rows: 18, accuracy: 1, macroF1: 1 } });
  expect(lines('x.jsonl')).toEqual(
    toyRows(LABELS, 6, 'held-out').map((row) => ({
      ...row,
      prediction: row.label,
      reasoning: `Answer: ${row.label}`,
    })),
  );

  const { runs } = (await run('runs', 'list', '--json')).json;
  expect(runs.map(({ command, status }) => [command, status])).toEqual([
    ['classify', 'succeeded'],
    ['teach', 'succeeded'],
  ]);
  const more = `runs list --after ${runs[0].runId}`;
  expect((await run('runs', 'list', '--limit', '1')).stdout).toContain(`older runs: thinksteps ${more}`);
  expect((await run(...more.split(' '), '--limit', '1', '--json')).json).toEqual({ runs: [runs[1]] });
  expect((await run('runs', 'show', runs[1].runId)).stdout).toMatch(/Hard example 3 of 3.*Before \(plain\)/s);
  expect((await run('runs', 'show', runs[0].runId)).stdout).toMatch(
    /Precision +Recall.*Label \\ prediction +ant +bee +cow/s,
  );
});

test('solve saves a script that check, compile and run take', { tags: 'slow' }, async () => {
  const { run, read, lines } = await setUp();
  expect((await run('solve', 'a b', '--save', 'saved.lwt', '--json', ...MODELS)).json.result.answer).toBe(
    'A A-B',
  );
  expect(read('saved.lwt')).toBe(`${TOY_SCRIPT}\n`);
  expect((await run('script', 'check', 'saved.lwt', '--json')).json).toMatchObject({ steps: 5, depth: 4 });
  expect((await run('script', 'check', 'saved.lwt', '--graph')).stdout).toMatch(/^flowchart/);
  expect(validator(JSON.parse((await run('script', 'compile', 'saved.lwt')).stdout)).isValid).toBe(true);
  expect(
    (await run('script', 'run', 'saved.lwt', '--input', 'c d', '--json', ...MODELS)).json.result.answer,
  ).toBe('C C-D');
  await run('script', 'run', 'saved.lwt', '--rows', 'test.jsonl', '--out', 'out.jsonl', ...MODELS);
  expect(lines('out.jsonl')[0]).toMatchObject({ id: 0, output: 'ANT ANT-EASY-HELD-OUT-0' });
});

test('--input-file takes a document too long for an argument, and the planner gets the question', async () => {
  const script = '(0)=SPLIT({(input)}, "paragraphs")\n(1)=COUNT({(0)})';
  const { cwd, run, meter } = await setUp(() => script);
  writeFileSync(join(cwd, 'long.txt'), `\ufeff${'A paragraph.\r\n\r\n'.repeat(14_000)}`);
  const flags = ['--input-file', 'long.txt', '--json', ...MODELS];

  expect((await run('solve', 'How long?', '--save', 'saved.lwt', ...flags)).json.result.answer).toBe('14000');
  expect(meter.requests[0].messages[0].content).toContain('How long?');
  expect((await run('script', 'run', 'saved.lwt', ...flags)).json.result.answer).toBe('14000');
});

test('a dry run calls nothing, and a stopped run exits 3 and resumes into the same file', async () => {
  const { run, lines, meter } = await setUp();
  const classify = [
    'classify',
    'train.jsonl',
    '--labels',
    'ant,bee,cow',
    '--out',
    'x.jsonl',
    '--json',
    ...MODELS,
  ];
  const { estimate } = (await run(...classify, '--dry-run')).json;
  expect([estimate.likely.calls, meter.requests.length]).toEqual([90, 0]);

  const stopped = await run(...classify, '--budget', '0.003');
  expect([stopped.status, stopped.json.status]).toEqual([3, 'stopped']);
  expect(stopped.stderr).toContain(`runs resume ${stopped.json.runId} --budget`);
  expect(new Set(lines('x.jsonl').map(({ prediction }) => prediction === null))).toEqual(
    new Set([true, false]),
  );

  const resumed = await run('runs', 'resume', stopped.json.runId, '--budget', '1', '--json');
  expect([resumed.status, resumed.json.cost.calls, meter.billed]).toEqual([0, 90, 90]);
  expect(lines('x.jsonl').filter(({ prediction }) => prediction)).toHaveLength(90);
  expect(resumed.json.cost.usd).toBeLessThan(estimate.worst.usd);
});

test('an experiment writes every format, and a drop from its baseline exits 4', {
  tags: 'slow',
}, async () => {
  let broken = false;
  const { cwd, run, read } = await setUp((body) =>
    broken && textOf(body).startsWith('cow') ? 'Answer: ant' : toyModels(body),
  );
  writeFileSync(join(cwd, 'e.yaml'), 'datasets:\n  - { test: train.jsonl }\nmethods: [default, auto]\n');
  const outs = ['r.html', 'r.md', 'r.tex', 'r.csv', 'r.xml', 'r.json'];
  const first = await run(
    'experiment',
    'e.yaml',
    ...outs.flatMap((name) => ['--out', name]),
    '--json',
    ...MODELS,
  );
  expect(first.json.result.cells.map(({ method, interval }) => [method, interval.length])).toEqual([
    ['default', 2],
    ['auto', 2],
  ]);
  for (const name of outs) expect(read(name)).toContain('auto');

  broken = true;
  const second = await run('experiment', 'e.yaml', '--baseline', first.json.runId, ...MODELS);
  expect([second.status, second.stdout]).toEqual([4, expect.stringContaining('cow')]);
});

test("a model's text cannot drive the terminal", async () => {
  const { cwd, run } = await setUp(() => '\x1b[2J\x07done');
  writeFileSync(join(cwd, 'one.lwt'), '(0)=LLM("{(input)}")');
  expect((await run('script', 'run', 'one.lwt', '--input', 'x', ...MODELS)).stdout).toContain(
    '\ufffd[2J\ufffddone',
  );
});

test('bad input exits 2 with one JSON error, before any call or run', async () => {
  const { cwd, run, meter } = await setUp();
  writeFileSync(join(cwd, 'bad.lwt'), '(0)=LLM("{(1)}")');
  writeFileSync(
    join(cwd, 'steps.json'),
    JSON.stringify({ version: 1, task: 'Which?', labels: LABELS, steps: [] }),
  );
  writeFileSync(join(cwd, 'e.yaml'), 'datasets: [{ test: test.jsonl }]\nmethods: [{ steps: steps.json }]\n');
  const cases = [
    [['classify', 'test.jsonl'], 'usage'],
    [['classify', 'missing.csv', '--labels', 'a,b'], 'file_not_found'],
    [['classify', 'test.jsonl', '--labels', 'ant'], 'invalid_labels'],
    [['classify', 'test.jsonl', '--labels', 'ant,bee', '--out', 'test.jsonl'], 'not_writable'],
    [['classify', 'test.jsonl', '--labels', 'ant,bee', '--budget', 'lots'], 'usage'],
    [['classify', 'test.jsonl', '--steps', 'toy.lwt'], 'invalid_steps'],
    [
      ['classify', 'test.jsonl#names=train.jsonl', '--labels', 'ant,bee', '--out', 'train.jsonl'],
      'not_writable',
    ],
    [['experiment', 'e.yaml', '--out', 'steps.json'], 'not_writable'],
    [['pick', 'test.jsonl', '--labels', 'ant,bee', '--out', 'train.jsonl'], 'not_writable'],
    [['teach', 'train.jsonl', '--out', 'no/such/steps.json'], 'not_writable'],
    [['solve', 'x', '--task', 'sort'], 'unknown_task'],
    [['script', 'check', 'bad.lwt'], 'invalid_script'],
    [['script', 'run', 'toy.lwt'], 'missing_input'],
    [['runs', 'show', 'nothing'], 'run_not_found'],
    [['nonsense'], 'usage'],
  ];
  const outcomes = await Promise.all(cases.map(([args]) => run(...args, '--json')));
  expect(outcomes.map(({ status, json }) => [status, json.error.code])).toEqual(
    cases.map(([, code]) => [2, code]),
  );
  expect([meter.requests, (await run('runs', 'list', '--json')).json.runs]).toEqual([[], []]);
});

test('data check reports how a file was read, and leaves no state behind', async () => {
  const { cwd, run } = await setUp();
  expect((await run('data', 'check', 'train.jsonl', '--json')).json).toMatchObject({
    rows: 90,
    labels: { ant: 30, bee: 30, cow: 30 },
  });
  expect(existsSync(join(cwd, 'home'))).toBe(false);
});

test('teaching from a plain prompt says that it starts afresh, and keeps the name of its input column', {
  tags: 'slow',
}, async () => {
  const { cwd, run, read } = await setUp();
  const plain = { version: 1, task: 'Which?', labels: LABELS, steps: [], inputColumns: ['Tenant wrote'] };
  writeFileSync(join(cwd, 'plain.json'), JSON.stringify(plain));
  const { stderr } = await run(
    'teach',
    'train.jsonl',
    '--from',
    'plain.json',
    '--out',
    'new.json',
    ...MODELS,
  );
  expect(stderr).toContain('plain.json is only the plain prompt');
  expect(JSON.parse(read('new.json')).inputColumns).toEqual(['Tenant wrote']);
});

test('an unfinished teaching gives no verdict and replaces no steps, and a resume leaves an edited file alone', {
  tags: 'slow',
}, async () => {
  const { cwd, run, read } = await setUp();
  const mine = JSON.stringify({ version: 1, task: 'Which?', labels: LABELS, steps: ['1. My own.'] });
  writeFileSync(join(cwd, 'steps.json'), mine);
  const { json } = await run(
    'teach',
    'train.jsonl',
    '--from',
    'steps.json',
    '--out',
    'steps.json',
    '--budget',
    '0.008',
    '--json',
    ...MODELS,
  );
  expect([json.status, json.result.validation.verdict, read('steps.json')]).toEqual([
    'stopped',
    'unfinished',
    mine,
  ]);

  expect((await run('runs', 'export', json.runId, '--out', 'steps.json')).status).toBe(2);
  await run('runs', 'resume', json.runId, '--budget', '1');
  expect(read('steps.json')).toContain('Mind cow.');
  writeFileSync(join(cwd, 'steps.json'), mine);
  expect((await run('runs', 'resume', json.runId)).stderr).toContain('has changed');
  expect(read('steps.json')).toBe(mine);
});
