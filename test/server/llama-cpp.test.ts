/** A real server with a real model. What is checked is that its replies get through, not that they are right. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { modelFile } from '../../lib/models/providers/embedded/cache.ts';
import { EMBEDDED_MODELS } from '../../lib/models/providers/embedded/catalog.ts';
import { listenOnLoopback, stopServer } from '../support/aws-servers.ts';
import { cli } from '../support/cli.ts';
import { size } from '../support/size.ts';

const KEY = 'llama-key-0123456789';
const COUNT = size({ small: 8, full: 20 });
const [HEADER, ...ROWS] = readFileSync('examples/helpdesk/test.csv', 'utf8')
  .split('\n')
  .slice(0, 1 + COUNT);
const LABELS = [...new Set(ROWS.map((row) => row.split(',').at(-1)))];
let url: string;

beforeAll(async () => {
  const model = await modelFile(EMBEDDED_MODELS['smollm2-135m']);
  const placeholder = createServer();
  url = await listenOnLoopback(placeholder);
  await stopServer(placeholder);
  const options = {
    model,
    host: '127.0.0.1',
    port: new URL(url).port,
    'api-key': KEY,
    'ctx-size': 1024,
    parallel: 1,
    threads: 1,
  };
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const server = spawn(process.env.LLAMA_SERVER || resolve('.cache/llama.cpp/bin/llama-server'), flags, {
    stdio: 'ignore',
  });
  await once(server, 'spawn');
  await vi
    .waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), {
      timeout: 120_000,
      interval: 200,
    })
    .catch((error) => {
      server.kill();
      throw error;
    });
  return () => void server.kill();
});

function user(key = KEY) {
  const { cwd, run } = cli({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key });
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const rowsOf = (name) =>
    readFileSync(join(cwd, name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { write, rowsOf, run: (...args) => run(...args, '--student', 'small', '--json') };
}

test('models check finds log probabilities and structured output, or a wrong key', async () => {
  const found = { answers: true, thinks: false, logprobs: true, structuredOutput: true };
  expect((await user().run('models', 'check')).json.models).toMatchObject([found]);
  const refused = await user('wrong-key-0123456789').run('models', 'check');
  expect(refused.json.models).toMatchObject([{ errors: [{ code: 'bad_key' }] }]);
});

test(`${COUNT} rows are classified with structured output and a confidence, in one call each`, async () => {
  const { write, run, rowsOf } = user();
  write('rows.csv', [HEADER, ...ROWS].join('\n'));
  const label = { type: 'string', enum: LABELS };
  write('schema.json', JSON.stringify({ type: 'object', properties: { label }, required: ['label'] }));
  const flags = [
    '--schema',
    'schema.json',
    '--task',
    'What is the message about?',
    '--confidence',
    '--concurrency',
    '1',
  ];
  const { json } = await run('classify', 'rows.csv', ...flags, '--out', 'out.jsonl');

  expect(json).toMatchObject({ status: 'succeeded', result: { rows: COUNT, failed: 0, unreadable: 0 } });
  // Without log probabilities, a confidence would take more calls.
  expect(json.cost).toMatchObject({ calls: COUNT, unknown: { calls: 0 } });
  const rows = rowsOf('out.jsonl');
  expect(
    rows.filter(
      ({ prediction, confidence }) => LABELS.includes(prediction.label) && confidence > 0 && confidence < 1,
    ),
  ).toHaveLength(COUNT);
  expect(new Set(rows.map(({ confidence }) => confidence)).size).toBeGreaterThan(1);
});

test('a text that does not fit its context fails alone', async () => {
  const { write, run, rowsOf } = user();
  write('rows.csv', `text\n${'The parcel never came. '.repeat(400)}\nThe parcel never came.`);
  await run(
    'classify',
    'rows.csv',
    '--scale',
    '1..5',
    '--task',
    'How angry is the writer?',
    '--out',
    'out.jsonl',
  );
  const [long, short] = rowsOf('out.jsonl');
  expect(JSON.stringify(long.error)).toContain('Shorten the text');
  expect([1, 2, 3, 4, 5]).toContain(short.prediction);
});
