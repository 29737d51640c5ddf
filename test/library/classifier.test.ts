import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadClassifier } from '../../lib/index.ts';
import { directAsk } from '../../lib/library/direct-ask.ts';
import { inTurn, question } from '../models/harness.ts';
import { apiError, startProvider } from '../support/fake-provider.ts';
import { tempFolder } from '../support/harness.ts';

vi.mock('../../lib/time.ts', async (original) => ({ ...(await original()), sleep: async () => {} }));

/** A classifier whose provider fails with these statuses in turn, and then answers. */
async function failingWith(...statuses) {
  const faults = statuses.map((status) => () => apiError(status, {}));
  const { url, meter, stop } = await startProvider(inTurn(...faults, 'bee'));
  onTestFinished(stop);
  const file = join(tempFolder(), 'steps.json');
  writeFileSync(file, JSON.stringify({ version: 1, task: 'Which?', labels: ['ant', 'bee'], steps: [] }));
  return { classify: await loadClassifier(file, { baseUrl: url }), meter };
}

test('as in a run, being told to slow down does not use up the tries for faults', async () => {
  const { classify, meter } = await failingWith(429, 429, 429, 429, 429, 500);
  expect((await classify('Buzz')).label).toBe('bee');
  expect(meter.requests).toHaveLength(7);
});

test.each([
  ['provider_error', 500, 6],
  ['rate_limited', 429, 12],
  ['bad_key', 401, 1],
])('it gives up on %s when a run would', async (code, status, tries) => {
  const { classify, meter } = await failingWith(...Array(20).fill(status));
  await expect(classify('Buzz')).rejects.toMatchObject({ code });
  expect(meter.requests).toHaveLength(tries);
});

test("a model of another provider gets the given key, and the teacher's provider does not", async () => {
  const [student, teacher] = [await startProvider(() => 'Who knows?'), await startProvider(() => 'bee')];
  onTestFinished(() => Promise.all([student.stop(), teacher.stop(), vi.unstubAllEnvs()]));
  vi.stubEnv('XAI_BASE_URL', student.url).stubEnv('VLLM_BASE_URL', teacher.url);
  const ask = directAsk({ student: 'xai/grok-3', teacher: 'vllm/big' }, { apiKey: 'for-xai' });
  for (const role of ['student', 'teacher']) await ask(role, question('Buzz'));
  const seen = [student, teacher].map(({ meter }) => [meter.requests[0].model, ...meter.keys]);
  expect(seen).toEqual([
    ['grok-3', 'Bearer for-xai'],
    ['big', 'Bearer none'],
  ]);
});
