import { expect, test } from 'vitest';
import { exitCodeOf } from '../../../lib/cli/follow.ts';
import { toJUnit } from '../../../lib/features/experiment/report/junit.ts';
import { experimentReport } from '../../../lib/features/experiment/report/of-run.ts';
import { alertKind, needsAlert, nightMessage, verdictOf } from '../../../lib/features/nightly/verdict.ts';
import { toyRows } from '../../support/fake-models.ts';
import { writeJsonl } from '../../support/harness.ts';
import { LABELS, nightly, scheduleHarness } from './harness.ts';

test('answers that the provider lost are an outage, and hide no regression among the rest', {
  tags: 'slow',
}, async () => {
  const { schedules, night, model, client, resume, report, told } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly({ gate: { floor: 0.8 } }));
  await night(1);

  model.down = /^bee/;
  const lossy = await night(2);
  expect([lossy.status, lossy.gate.passed, verdictOf(lossy), needsAlert(lossy), alertKind(lossy)]).toEqual([
    'succeeded',
    false,
    'provider outage',
    true,
    'outage',
  ]);
  expect(nightMessage(lossy)).toMatch(/12 answers failed at the provider.*runs resume \S+ --failed$/s);
  expect(nightMessage(lossy)).not.toMatch(/fell|floor|schedules pin/i);
  const run = await client.get(lossy.runId);
  expect(run.result.gate.cells).toMatchObject([
    { failures: ['outage'], lost: 12, change: { worse: 0, drop: 0 } },
  ]);
  expect([exitCodeOf(run), run.outcome]).toEqual([1, 'outage']);
  expect(toJUnit(experimentReport(run))).toContain('failures="0" errors="2"');

  model.broken = true;
  const both = await night(3);
  expect([verdictOf(both), alertKind(both)]).toEqual(['failed its gate', 'gate']);
  const regressed = await client.get(both.runId);
  const { cells } = regressed.result.gate;
  expect([exitCodeOf(regressed), regressed.outcome]).toEqual([4, 'gate_failed']);
  expect(cells).toMatchObject([{ failures: ['drop', 'floor'], change: { worse: 12 } }]);
  expect((await client.flips(both.runId, { cell: cells[0].id })).rows.map(({ truth }) => truth)).toEqual(
    Array(12).fill('cow'),
  );

  Object.assign(model, { broken: false, down: undefined });
  await resume(lossy.runId, { failed: true });
  await report();
  expect(told.at(-1)).toMatchObject({ runId: lossy.runId, outcome: 'ok', gate: { passed: true } });
});

test('a night that lost answers is not the first baseline, and one with the provider down is an outage', async () => {
  const { schedules, night, model } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly({ datasets: [{ test: writeJsonl(toyRows(LABELS, 1)) }] }));
  model.down = /^bee/;
  expect(verdictOf(await night(1))).toBe('passed; 1 of 3 rows failed');
  model.down = /./;
  const dark = await night(2);
  expect([dark.status, verdictOf(dark), needsAlert(dark)]).toEqual(['failed', 'provider outage', true]);
  expect((await schedules.getSchedule('pets')).baseline).toBeUndefined();
});

test('every flipped row can be read, a page at a time, while the baseline is kept', {
  tags: 'slow',
}, async () => {
  const { schedules, night, model, client } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly({ datasets: [{ test: writeJsonl(toyRows(LABELS, 23)) }] }));
  const first = await night(1);
  model.broken = true;
  const { runId, cells } = await night(2);
  const query = { cell: cells[0].id, limit: 20 };
  const page = await client.flips(runId, query);
  const last = await client.flips(runId, { ...query, after: page.next });
  expect([...page.rows, ...last.rows].map(({ row }) => row)).toEqual(
    Array.from({ length: 23 }, (_, i) => 3 * i + 3),
  );
  expect(last.next).toBeUndefined();
  await expect(client.flips(runId, { cell: 'none' })).rejects.toMatchObject({ code: 'cell_not_found' });

  await schedules.pinBaseline('pets', runId);
  await client.delete(first.runId);
  await expect(client.flips(runId, query)).rejects.toThrow('has been deleted');
});
