import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { apiError, startProvider } from '../support/fake-provider.ts';
import { quickCli } from '../support/quick-cli.ts';

const VERDICT = '{"verdict": "yes"}';
const MODELS = {
  able: () => ({
    choices: [{ message: { content: VERDICT }, logprobs: { content: [{ token: VERDICT, logprob: 0 }] } }],
    usage: { prompt_tokens: 100, completion_tokens: 10 },
  }),
  thinker: (body) =>
    body.response_format ? apiError(400, { param: 'response_format' }) : '<think>Hm.</think>Yes.',
  down: () => apiError(503, { message: 'Back soon.' }),
  embedder: () => Response.json({ data: [{ embedding: [1, 0] }], usage: { prompt_tokens: 4 } }),
};

async function harness(config) {
  const { url, meter, stop } = await startProvider((body) => MODELS[body.model](body));
  onTestFinished(stop);
  const { cwd, run } = quickCli({ OPENAI_BASE_URL: '', VLLM_BASE_URL: url });
  if (config) writeFileSync(join(cwd, 'thinksteps.config.yaml'), JSON.stringify(config));
  return { run, asked: () => meter.requests.map(({ model }) => model).sort() };
}

test('each configured model is asked once, and again only without a part that it refuses', async () => {
  const models = {
    small: { id: 'vllm/able', price: { input: 1, output: 4 } },
    vectors: { id: 'vllm/embedder' },
  };
  const { run, asked } = await harness({ teacher: 'vllm/thinker', student: 'small', models });
  const { status, json } = await run('models', 'check', '--json');

  expect(json.models).toMatchObject([
    {
      role: 'teacher',
      model: 'vllm/thinker',
      answers: true,
      thinks: true,
      logprobs: false,
      structuredOutput: false,
    },
    { role: 'student', model: 'small', thinks: false, logprobs: true, structuredOutput: true, usd: 0.00014 },
    { role: 'embedder', model: 'vectors', answers: true },
  ]);
  expect([status, asked()]).toEqual([0, ['able', 'embedder', 'thinker', 'thinker']]);
});

test('a fault says what to change, and the other models are still checked', async () => {
  const { run, asked } = await harness();
  const { status, stdout } = await run(
    'models',
    'check',
    'vllm/down',
    'azure/prod',
    'vllm/able',
    'smollm2-135m',
  );
  expect(stdout).toMatch(/Back soon.*Set AZURE_OPENAI_ENDPOINT.*Structured output +yes.*embedded/s);
  expect([status, asked()]).toEqual([1, ['able', 'down']]);
});

test('a model with no price is checked, and fails for want of one', async () => {
  const { url, stop } = await startProvider(MODELS.able);
  onTestFinished(stop);
  // A spelling of the loopback address that is not taken for this machine's.
  const { run } = quickCli({ OPENAI_BASE_URL: url.replace('127.0.0.1', '[::ffff:127.0.0.1]') });
  const { status, json } = await run('models', 'check', 'mystery', '--json');
  expect([status, json.models]).toMatchObject([
    1,
    [{ answers: true, usd: null, errors: [{ code: 'unknown_price' }] }],
  ]);
});
