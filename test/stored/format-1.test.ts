// What a store of format 1 holds after a run of each kind against fake models, and the reports that it gave.
// Users have such stores, so these two files are never made again: a new format adds its own, and a migration.
import { expect, test } from 'vitest';
import { startNight } from '../../lib/features/nightly/start-night.ts';
import { linesOf, oldStore } from './old-store.ts';

const REPORTS = linesOf('format-1.reports');

test.each(REPORTS)('a $command run gives the report that it gave', async ({ cost, ...report }) => {
  const { client } = await oldStore('format-1.items');
  expect(await client.get(report.runId)).toMatchObject({
    ...report,
    cost: { usd: cost.usd, calls: cost.calls },
  });
});

test('a stopped run resumes, and buys only the replies that are not stored', async () => {
  const { resume, asked } = await oldStore('format-1.items');
  const { runId } = REPORTS.find(({ status }) => status === 'stopped');
  expect(await resume(runId, { budget: 1 })).toMatchObject({ status: 'succeeded', result: { rows: 6 } });
  expect(asked).toHaveLength(2);
});

test('a schedule runs its night', async () => {
  const { host, client } = await oldStore('format-1.items');
  await startNight(host, 'toy', new Date('2027-01-01T03:00:00Z'));
  await host.drain();
  expect((await client.getSchedule('toy')).nights).toMatchObject([{ status: 'succeeded' }]);
});

test.each(['oldest', 'newest'])(
  'deleting every run, the %s first, leaves none of their items or replies',
  async (first) => {
    const { client, store } = await oldStore('format-1.items');
    const { runs } = await client.list();
    for (const { runId } of first === 'newest' ? runs : runs.toReversed()) await client.delete(runId);
    const left = [];
    for (const [partition, id] of linesOf('format-1.items'))
      if (await store.get({ partition, id })) left.push(partition);
    expect(left.filter((partition) => !/^(run#template:|schedules$)/.test(partition))).toEqual([]);
  },
);
