// What a store of format 1 holds after a run of each kind against fake models, and the reports that it gave.
// Users have such stores, so these two files are never made again: a new format adds its own, and a migration.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startNight } from '../../lib/features/nightly/start-night.ts';
import { testHarness } from '../support/harness.ts';

const linesOf = (name) =>
  readFileSync(new URL(`format-1.${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const REPORTS = linesOf('reports');

async function oldStore() {
  const asked = [];
  const send = async (_model, { messages }) => {
    asked.push(messages.at(-1).content);
    const usage = { input: 9, cachedInput: 0, cacheWrite: 0, output: 3, reasoning: 0 };
    return { text: 'Answer: ant', cutOff: false, usage };
  };
  const harness = await testHarness(undefined, { connection: { send } });
  for (const [partition, id, value] of linesOf('items')) await harness.store.put({ partition, id }, value);
  return { ...harness, asked };
}

test.each(REPORTS)('a $command run gives the report that it gave', async ({ cost, ...report }) => {
  const { client } = await oldStore();
  expect(await client.get(report.runId)).toMatchObject({
    ...report,
    cost: { usd: cost.usd, calls: cost.calls },
  });
});

test('a stopped run resumes, and buys only the replies that are not stored', async () => {
  const { resume, asked } = await oldStore();
  const { runId } = REPORTS.find(({ status }) => status === 'stopped');
  expect(await resume(runId, { budget: 1 })).toMatchObject({ status: 'succeeded', result: { rows: 6 } });
  expect(asked).toHaveLength(2);
});

test('a schedule runs its night', async () => {
  const { host, client } = await oldStore();
  await startNight(host, 'toy', new Date('2027-01-01T03:00:00Z'));
  await host.drain();
  expect((await client.getSchedule('toy')).nights).toMatchObject([{ status: 'succeeded' }]);
});
