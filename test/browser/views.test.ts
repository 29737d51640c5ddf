import { afterAll, beforeAll, test } from 'vitest';
import { reportNights } from '../../lib/features/nightly/report.ts';
import { startNight } from '../../lib/features/nightly/start-night.ts';
import { kindOf, TOY_SCRIPT, textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { consoleHarness } from './harness.ts';
import { audit, pages, sees } from './page.ts';

const open = pages();
const labels = ['ant', 'bee', 'cow'];
const steps = { task: 'Which?', labels, steps: '1. Mind ant. Mind bee. Mind cow.' };
const shouting = (index) => `(0)=LLM("Words: {(input)}")\n(1)=LLM("Shout: {(0)}[${index}]")`;

let broken = false;
function models(body) {
  if (broken && textOf(body).startsWith('cow')) return 'Answer: ant';
  if (body.model === 'fake-teacher' && /then\d/.test(promptOf(body)))
    return kindOf(body) === 'analysis'
      ? 'It takes the first word.'
      : shouting(kindOf(body) === 'initial' ? 0 : -1);
  return toyModels(body);
}

let harness: Awaited<ReturnType<typeof consoleHarness>>;
const paths = {};
beforeAll(async () => {
  harness = await consoleHarness(models);
  const train = await harness.file(toyRows(labels, 9), 'train.jsonl');
  const held = await harness.file(toyRows(labels, 9, 'held-out'), 'test.jsonl');
  const mislabelled = await harness.file([
    ...toyRows(['ant', 'bee'], 9),
    ...toyRows(['ant'], 9, 'odd').map((row) => ({ ...row, label: 'cow' })),
  ]);
  const queries = await harness.file(
    Array.from({ length: 12 }, (_, i) => ({ query: `then${i} w${i}x`, answer: `W${i}X` })),
  );
  const requests = {
    teach: { command: 'teach', train: { file: train }, test: { file: held } },
    disputed: { command: 'teach', train: { file: mislabelled }, attempts: 2, passes: 1 },
    scriptTeach: { command: 'script teach', train: { file: queries } },
    classify: { command: 'classify', data: { file: held }, labels, reasoning: true },
    stopped: { command: 'classify', data: { file: train }, labels, budget: 0.001, cache: false },
    pick: { command: 'pick', data: { file: held }, labels, count: 4, samples: 2, teacherLabels: true },
    solve: { command: 'solve', query: 'the quick red fox' },
    failed: { command: 'script run', script: TOY_SCRIPT.replace('[0]', '[9]'), inputs: { input: 'red fox' } },
    rows: { command: 'script run', script: shouting(1), rows: { file: queries } },
    experiment: {
      command: 'experiment',
      experiment: { datasets: [{ train, test: held }], methods: ['default', 'its', 'prts'] },
    },
  };
  for (const [name, request] of Object.entries(requests)) paths[name] = await harness.run(request);
  const experiment = {
    datasets: [{ test: await harness.file(toyRows(labels, 12)) }],
    methods: [{ steps }],
    schedule: { cron: '0 3 * * *' },
  };
  await harness.client.putSchedule('animals', { command: 'experiment', experiment });
  for (const day of [1, 2, 3]) {
    broken = day === 3;
    await startNight(harness.host, 'animals', new Date(Date.UTC(2026, 0, day, 3)));
    await harness.host.drain();
    await reportNights(harness.host, 'animals', () => {});
  }
});
afterAll(() => harness.close());

test.each([
  ['runs', () => '/', 'stopped at budget'],
  ['new', () => `/new?command=script+run&from=${paths.solve.slice('/runs/'.length)}`, 'Worst case'],
  ['teach', () => `${paths.teach}?cell=before&only=wrong`, 'ant tricky held-out 6'],
  ['disputed', () => paths.disputed, 'label disputed'],
  ['script-teach', () => paths.scriptTeach, 'It takes the first word.'],
  ['classify', () => `${paths.classify}?label=bee&prediction=ant`, 'bee tricky held-out 7'],
  ['stopped', () => paths.stopped, 'Total budget'],
  ['pick', () => paths.pick, 'Labelled by'],
  ['solve', () => `${paths.solve}?node=1`, 'Shout: quick'],
  ['failed', () => paths.failed, 'Node (2)'],
  ['script-rows', () => paths.rows, 'W11X'],
  ['script-row', () => `${paths.rows}?row=0-3&node=1`, 'Shout: w3x'],
  ['experiment', () => `${paths.experiment}?only=wrong`, 'Score against cost'],
  ['schedules', () => '/nightly', 'failed its gate'],
  ['nightly', () => '/nightly/animals', 'cow easy row 2'],
  ['missing', () => '/runs/nothing', 'There is no run "nothing"'],
])('%s has an address, fits its screen and passes axe', async (name, path, text) => {
  const page = await open(harness.url, path());
  await sees(page, text);
  await audit(page, name);
});
