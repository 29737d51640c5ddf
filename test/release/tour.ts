import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { expect, onTestFinished, vi } from 'vitest';
import { kindOf, TOY_SCRIPT, textOf, toyModels, toyRows } from '../support/fake-models.ts';
import { apiError, startProvider } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';
import './redirect.mjs';

const LABELS = ['ant', 'bee'];
const FIXED_PORT = 2;
const shouting = (index) => `(0)=LLM("Words: {(input)}")\n(1)=LLM("Shout: {(0)}[${index}]")`;

function models(body) {
  if (body.model === 'locked') return apiError(401, {});
  if (body.model === 'stubborn') return 'Answer: ant';
  if (body.model === 'script-teacher') {
    if (kindOf(body) === 'analysis') return 'Step (1) takes the first word.';
    return shouting(kindOf(body) === 'initial' ? 0 : -1);
  }
  // A reply that names no class, which earns the follow-up question.
  if (textOf(body).includes('vague') && kindOf(body) !== 'follow-up') return 'Hard to say.';
  return toyModels(body);
}

function writeFiles(cwd) {
  const write = (name, value) => writeFileSync(join(cwd, name), JSON.stringify(value));
  const price = { input: 1, output: 4 };
  const names = ['teacher', 'script-teacher', 'student', 'stubborn', 'locked', 'gpt-6-luna', 'gpt-6.2-sol'];
  write('thinksteps.config.yaml', {
    teacher: 'teacher',
    student: 'student',
    models: Object.fromEntries(names.map((name) => [name, { price }])),
  });
  write('classes.json', { ant: 'walks', bee: 'flies' });
  write('steps.json', { version: 1, task: 'Which insect?', labels: LABELS, steps: ['1. Mind ant.'] });
  write('grid.yaml', {
    datasets: [{ train: 'train.jsonl', test: 'test.jsonl' }],
    methods: ['default', 'auto', 'its', 'prts'],
    settings: ['zero-shot', 'few-shot', 'few-shot-cot'],
  });
  write('nightly.yaml', {
    datasets: [{ test: 'train.jsonl' }],
    methods: [{ steps: 'steps.json' }],
    gate: { floor: 0.6 },
    schedule: { cron: '0 3 1 1 *' },
  });
  writeFileSync(join(cwd, 'toy.lwt'), TOY_SCRIPT);
  writeJsonl(toyRows(LABELS, 15), cwd, 'train.jsonl');
  writeJsonl(toyRows(LABELS, 3, 'held-out'), cwd, 'test.jsonl');
  writeJsonl([...toyRows(LABELS, 1, 'new'), { id: 2, text: 'bee vague', label: 'bee' }], cwd, 'new.jsonl');
  const queries = Array.from({ length: 12 }, (_, i) => ({ query: `then w${i}x`, answer: `W${i}X` }));
  writeJsonl(queries, cwd, 'queries.jsonl');
}

function storedKeys(home) {
  const file = join(home, 'store.db');
  if (!existsSync(file)) return [];
  const database = new Database(file);
  const query = "SELECT partition || ' ' || id FROM items WHERE partition LIKE 'call#%' ORDER BY 1";
  const keys = database.prepare(query).raw().all().flat();
  database.close();
  return keys;
}

/**
 * Runs every command once in one home, against fake models. Gives each command's exit status and JSON, the
 * keys of the replies that it stored, and the OpenAPI document.
 */
export async function tour() {
  const provider = await startProvider(models);
  onTestFinished(() => provider.stop());
  const { cwd, home, start, run } = quickCli({
    OPENAI_BASE_URL: `http://127.0.0.1:${FIXED_PORT}/v1`,
    REDIRECT_PORT: `${FIXED_PORT}:${new URL(provider.url).port}`,
    NODE_OPTIONS: `--import=${new URL('redirect.mjs', import.meta.url)}`,
  });
  writeFiles(cwd);

  const outcomes = [];
  /** `$1` in the line stands for `value`, which differs from one tour to the next. */
  async function step(line, value?) {
    const before = new Set(storedKeys(home));
    const { status, json } = await run(...line.replace('$1', value).split(' '), '--json');
    outcomes.push({ line, status, json, keys: storedKeys(home).filter((key) => !before.has(key)) });
    return json;
  }

  const taught = await step('teach train.jsonl --method prts --test test.jsonl --out taught.json');
  await step('classify new.jsonl --labels ant,bee --dry-run');
  await step('classify new.jsonl --classes classes.json --student gpt-6-luna');
  const stopped = await step('classify new.jsonl --steps steps.json --budget 0');
  await step('runs resume $1 --budget 1', stopped.runId);
  await step('classify new.jsonl --steps taught.json --reasoning --out labelled.jsonl');
  await step('pick test.jsonl --labels ant,bee --count 2 --samples 2 --teacher-labels');
  await step('solve ab --teacher gpt-6.2-sol --save solved.lwt');
  await step('solve cd --method knot --task sorting');
  await step('script run toy.lwt --input ef');
  await step('script run toy.lwt --rows new.jsonl --out shouted.jsonl');
  await step('script teach queries.jsonl --teacher script-teacher');
  await step('experiment grid.yaml --out report.md');
  const keyed = outcomes.flatMap(({ line, keys }) => keys.map((key) => `${line}: ${key}`));

  // From here on, no key is held: a night's keys include its run's id, and the default method of teaching is
  // free to change its prompts.
  const baseline = await step('experiment nightly.yaml');
  await step('experiment nightly.yaml --student stubborn --baseline $1', baseline.runId);
  await step('teach train.jsonl --test test.jsonl');
  await step('classify new.jsonl --labels ant,bee --student locked');
  await step('classify missing.csv --labels ant,bee');
  await step('classify');
  await step('data check train.jsonl');
  await step('steps export steps.json');
  await step('steps export steps.json --format promptfoo');
  await step('script check toy.lwt --graph');
  await step('script compile toy.lwt');
  await step('schedules add nightly.yaml --name insects');
  await step('schedules pin insects $1', baseline.runId);
  await step('schedules list');
  await step('schedules show insects');
  await step('schedules remove insects');
  await step('runs list');
  await step('runs show $1', taught.runId);
  await step('runs export $1 --out exported.json', taught.runId);
  await step('runs cancel $1', taught.runId);
  await step('runs delete $1', taught.runId);

  const server = start('serve', '--port', '0', '--json');
  await vi.waitFor(() => expect(server.stderr()).toMatch(/http:\S+\n/), { timeout: 60_000 });
  const [url] = /http:\S+/.exec(server.stderr());
  const openApi = await (await fetch(`${url}/openapi.json`)).json();
  await step('smoke --remote $1', url);
  server.child.kill('SIGINT');
  outcomes.push({ line: 'serve', ...(await server.ended) });
  return { outcomes, keyed, openApi };
}
