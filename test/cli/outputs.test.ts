import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { apiError, startProvider } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

const FLAGS = '--labels ant,bee --student s --price s=1/4 --no-cache --json'.split(' ');

async function setUp(rows = toyRows(['ant', 'bee'], 2)) {
  const model = { respond: toyModels };
  const provider = await startProvider((body) => model.respond(body));
  onTestFinished(() => provider.stop());
  const { cwd, home, run } = quickCli({ OPENAI_BASE_URL: provider.url });
  writeJsonl(rows, cwd, 'in.jsonl');
  return {
    ...{ cwd, home, run, model, meter: provider.meter },
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    classify: (out, input = 'in.jsonl') => run('classify', input, '--out', out, ...FLAGS),
  };
}

test("an export is refused over its run's input, by any name, and also once the record of inputs is lost", async () => {
  const { cwd, home, run, read } = await setUp();
  const input = read('in.jsonl');
  const { runId } = (await run('classify', 'in.jsonl', ...FLAGS)).json;
  symlinkSync('in.jsonl', join(cwd, 'link.jsonl'));
  const refusal = async (out) => (await run('runs', 'export', runId, '--out', out, '--json')).json.error;

  expect(await refusal('link.jsonl')).toMatchObject({ message: expect.stringContaining('also an input') });
  rmSync(join(home, 'outputs'), { recursive: true });
  expect(await refusal('in.jsonl')).toMatchObject({ code: 'not_writable' });
  expect([await refusal('new.csv'), read('in.jsonl')]).toEqual([undefined, input]);
});

test('a run whose every call fails saves beside the finished file, and replaces it once it is resumed', async () => {
  const { run, read, classify, model } = await setUp();
  await classify('done.csv');
  const finished = read('done.csv');
  model.respond = () => apiError(400, {});
  const { status, stderr, json } = await classify('done.csv');

  expect([status, read('done.csv')]).toEqual([1, finished]);
  expect(stderr).toMatch(/done\.csv is left alone .* The result is in done\.partial\.csv/);
  expect(json.saved).toMatchObject([{ path: 'done.partial.csv', insteadOf: { path: 'done.csv' } }]);
  model.respond = () => 'Answer: bee';
  await run('runs', 'resume', json.runId, '--failed');
  expect(read('done.csv')).toContain('ant easy row 0,ant,bee');
});

test('labels typed while pick runs stay', async () => {
  const { cwd, run, read, model } = await setUp();
  model.respond = (body) => {
    writeFileSync(join(cwd, 'to-label.csv'), 'my labels');
    return toyModels(body);
  };
  const { json } = await run('pick', 'in.jsonl', '--samples', '2', ...FLAGS);
  expect([read('to-label.csv'), json.saved[0].path]).toEqual(['my labels', 'to-label.new.csv']);
});

test.each(['out.csv', 'out.xlsx'])(
  'the model sees the same texts when %s is classified again',
  async (out) => {
    const texts = ['@anna café', "'=quoted", '- a list'];
    const { classify, meter, model } = await setUp(texts.map((text) => ({ text })));
    model.respond = () => 'Answer: ant';
    await classify(out);
    await classify('again.jsonl', out);
    expect(meter.requests.map(textOf).sort()).toEqual([...texts, ...texts].sort());
  },
);

test('a CSV file with cells that a spreadsheet would change is pointed out', async () => {
  const { classify } = await setUp([{ text: 'ant easy', zip: '01234' }]);
  expect((await classify('out.csv')).stderr).toMatch(/such as "01234".*\.xlsx/);
  expect((await classify('out.xlsx')).stderr).not.toContain('01234');
});

test('a text too long for a workbook is refused before any call', async () => {
  const { classify, meter } = await setUp([{ text: 'a '.repeat(20_000) }]);
  const { status, json } = await classify('out.xlsx');
  expect([status, json.error.code, meter.requests]).toEqual([2, 'file_too_large', []]);
});

test('a home that cannot keep records gives a warning, and the output is still written', async () => {
  const { home, read, classify } = await setUp();
  mkdirSync(home);
  writeFileSync(join(home, 'outputs'), 'not a folder');
  const { status, stderr } = await classify('out.csv');
  expect([status, read('out.csv')]).toEqual([0, expect.stringContaining('prediction')]);
  expect(stderr.match(/warning: Cannot keep a record/g)).toHaveLength(1);
});

test('no control character reaches the terminal, and JSON and promptfoo exports keep them all', async () => {
  const odd = 'a\x1b\x7f\x85\x9b\u202e\u2028z';
  const { cwd, run } = await setUp([{ text: odd }]);
  const steps = { version: 1, task: `Which ${odd}?`, labels: ['ant', 'bee'], steps: [`1. ${odd}`] };
  writeFileSync(join(cwd, 'steps.json'), JSON.stringify(steps));
  const outcomes = [
    await run('data', 'check', 'in.jsonl', '--json'),
    await run('steps', 'export', 'steps.json', '--format', 'promptfoo', '--text', odd),
    await run('steps', 'export', 'steps.json'),
    await run('data', 'check', 'in.jsonl'),
    await run('runs', 'list', `--${odd}`),
  ];
  for (const { stdout, stderr } of outcomes) expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  const [checked, promptfoo, prompt] = outcomes;
  const { description, prompts, tests } = parse(promptfoo.stdout);
  expect([checked.json.first[0].text, description, tests[0].vars.text]).toEqual([odd, steps.task, odd]);
  expect(JSON.parse(prompts[0])[0].content).toContain(`1. ${odd}`);
  expect(prompt.stderr).toContain('--json keeps them');
});
