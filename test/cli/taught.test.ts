// One steps file with examples and a threshold, through every command that takes it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import nunjucks from 'nunjucks';
import { expect, onTestFinished, test } from 'vitest';
import { loadClassifier } from '../../lib/index.ts';
import { textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { startProvider } from '../support/fake-provider.ts';
import {
  copyingModels,
  examplesIn,
  isAnswering,
  isStudent,
  topicRows,
  withProbability,
} from '../support/fake-student.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

const MODELS = ['--teacher', 'fake-teacher', '--student', 'fake-student'];

/** The student is unsure of a text that starts with "odd". */
const models = (body) =>
  isStudent(body) && isAnswering(body)
    ? withProbability(examplesIn(body).at(-1)?.label ?? 'ant', textOf(body).startsWith('odd') ? 0.25 : 0.99)
    : copyingModels(body);

async function open(respond = models) {
  const provider = await startProvider(respond);
  onTestFinished(() => provider.stop());
  const { cwd, run } = quickCli({ OPENAI_BASE_URL: provider.url });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return { ...provider, cwd, run, read, sent: () => provider.meter.requests.at(-1).messages };
}

test('classify, the library, pick and both exports send what was validated', { tags: 'slow' }, async () => {
  const { cwd, run, read, sent, meter, url } = await open();
  const [text, odd] = ['honey {{ own }} 1.', 'odd butter'];
  writeJsonl(topicRows(50), cwd, 'train.jsonl');
  writeJsonl([{ text, label: 'bee' }, ...topicRows(5, 'own')], cwd, 'validation.jsonl');
  writeJsonl([{ text }], cwd, 'one.jsonl');
  writeJsonl([{ text }, { text: odd }], cwd, 'two.jsonl');

  const taught = await run(
    'teach',
    'train.jsonl',
    '--validation',
    'validation.jsonl',
    '--target',
    '90%',
    '--out',
    'steps.json',
    ...MODELS,
  );
  expect(taught.stdout).toMatch(/\* examples +16 +100\.0%.*\(linear model\).*90% certainty/s);
  const file = JSON.parse(read('steps.json'));
  expect(file).toMatchObject({ version: 2, notice: expect.stringContaining('texts from the training rows') });
  expect(read('steps.json').match(/^ +\{"label":.*\},?$/gm)).toHaveLength(file.examples.rows.length);
  const validated = meter.requests.find(
    (body) => textOf(body) === text && examplesIn(body).length > 0,
  ).messages;

  const using = ['--steps', 'steps.json', ...MODELS];
  await run('classify', 'one.jsonl', '--no-cache', ...using);
  expect(sent()).toEqual(validated);
  await run('pick', 'one.jsonl', ...using);
  expect([sent(), meter.requests.at(-1).temperature]).toEqual([validated, 1]);
  const options = { baseUrl: url, model: 'fake-student', teacher: 'fake-teacher', unsure: 'teacher' };
  const classify = await loadClassifier(join(cwd, 'steps.json'), options);
  expect(await classify(text)).toMatchObject({ label: 'bee', answeredBy: 'student' });
  expect(sent()).toEqual(validated);
  expect(await classify(odd)).toMatchObject({ label: 'cow', confidence: 0.25, answeredBy: 'teacher' });

  const exported = (...flags) => run('steps', 'export', 'steps.json', '--json', ...flags);
  expect((await exported('--text', text)).json.messages).toEqual(validated);
  expect((await exported()).stderr).toContain('--text');
  const { prompts, tests } = (await exported('--text', text, '--format', 'promptfoo')).json;
  const render = (content) =>
    new nunjucks.Environment(null, { autoescape: false }).renderString(content, tests[0].vars);
  expect(JSON.parse(prompts[0]).map(({ role, content }) => ({ role, content: render(content) }))).toEqual(
    validated,
  );

  const rows = async (...flags) => {
    await run('classify', 'two.jsonl', '--out', 'out.csv', ...flags, ...using);
    return read('out.csv').trim().split(/\r?\n/);
  };
  const head = ['text,prediction,confidence,answered_by,error', `${text},bee,0.99,student,`];
  expect(await rows('--confidence')).toEqual([...head, `${odd},cow,0.25,student,`]);
  expect(await rows('--unsure', 'teacher')).toEqual([...head, `${odd},cow,0.25,teacher,`]);
  expect(await rows('--unsure', 'blank')).toEqual([...head, `${odd},,0.25,,`]);
  const other = await run(
    'classify',
    'two.jsonl',
    '--steps',
    'steps.json',
    '--unsure',
    'blank',
    '--student',
    'x',
    '--dry-run',
  );
  expect(other.stderr).toMatch(/set for fake-student.*does not hold for x/);
});

test('a file that uses no new part is still version 1, and --unsure refuses it', async () => {
  const { cwd, run, read, meter } = await open(toyModels);
  writeJsonl(toyRows(['ant', 'bee'], 3), cwd, 'train.jsonl');
  await run('teach', 'train.jsonl', '--method', 'prts', '--out', 'steps.json', ...MODELS);
  expect(Object.keys(JSON.parse(read('steps.json')))).toEqual([
    'version',
    'task',
    'labels',
    'steps',
    'origin',
  ]);
  expect(JSON.parse(read('steps.json')).version).toBe(1);

  const calls = meter.requests.length;
  const refused = await run(
    'classify',
    'train.jsonl',
    '--steps',
    'steps.json',
    '--unsure',
    'teacher',
    ...MODELS,
  );
  expect([refused.status, refused.stderr, meter.requests.length]).toEqual([
    2,
    expect.stringContaining('--target'),
    calls,
  ]);
});

test('an example whose label is no class is refused, by its number', async () => {
  const { cwd, run } = await open();
  const examples = {
    show: 1,
    rows: [
      { text: 'a', label: 'ANT' },
      { text: 'b', label: 'wasp' },
    ],
  };
  writeFileSync(
    join(cwd, 'steps.json'),
    JSON.stringify({ version: 2, task: 'Which?', labels: ['ant', 'bee'], steps: [], examples }),
  );
  expect((await run('steps', 'export', 'steps.json')).stderr).toMatch(
    /Example 2 of steps\.json has the label "wasp"/,
  );
});

test('the advice after a cut-off reply names the model as the config does', async () => {
  const { cwd, run } = await open((body) =>
    isAnswering(body) ? 'Answer: ant' : { text: '1. Rea', finish: 'length' },
  );
  writeFileSync(join(cwd, 'thinksteps.config.yaml'), 'models: { strong: { id: vendor/large } }');
  writeJsonl(toyRows(['ant', 'bee'], 3), cwd, 'train.jsonl');
  const { stderr } = await run(
    'teach',
    'train.jsonl',
    '--method',
    'prts',
    '--teacher',
    'strong',
    '--student',
    'small',
  );
  expect(stderr).toContain('Raise models.strong.maxOutputTokens');
});
