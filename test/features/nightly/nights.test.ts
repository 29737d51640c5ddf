import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runKey } from '../../../lib/engine/run.ts';
import { InputError } from '../../../lib/errors.ts';
import { isPinned } from '../../../lib/features/nightly/baseline.ts';
import { needSchedule, scheduleKey } from '../../../lib/features/nightly/record.ts';
import { startNight } from '../../../lib/features/nightly/start-night.ts';
import { needsAlert, nightMessage } from '../../../lib/features/nightly/verdict.ts';
import { partitionOf } from '../../../lib/store/keys.ts';
import { toyRows } from '../../support/fake-models.ts';
import { collect, writeJsonl } from '../../support/harness.ts';
import { day, LABELS, nightly, scheduleHarness } from './harness.ts';

const templateOf = async (store) => partitionOf((await needSchedule(store, 'pets')).order.template.id);

test('nights run from a copy, ask afresh, and are held to the first that passed until another is pinned', {
  tags: 'slow',
}, async () => {
  const { schedules, night, model, meter, store, client } = await scheduleHarness();
  const request = nightly();
  expect((await schedules.putSchedule('pets', request)).likelyUsd).toBeGreaterThan(0);
  expect([meter.requests, (await client.list()).runs]).toEqual([[], []]);
  rmSync(request.experiment.datasets[0].test);

  const [first, second] = [await night(1), await night(2)];
  model.broken = true;
  const [third, fourth] = [await night(3), await night(4)];
  expect(meter.requests).toHaveLength(4 * 36);
  expect([first, second, third, fourth].map(needsAlert)).toEqual([false, false, true, true]);
  expect(fourth.gate.baselineRunId).toBe(first.runId);
  expect(fourth.cells).toMatchObject([{ score: expect.closeTo(5 / 9), baseline: 1, passed: false }]);
  expect(nightMessage(fourth)).toMatch(/failed its gate.*Classes that fell most \(F1\): cow/s);
  expect((await schedules.getSchedule('pets')).nights).toEqual([fourth, third, second, first]);
  expect((await client.status(first.runId)).schedule).toBe('pets');

  const pinned = () => Promise.all([first, fourth].map(({ runId }) => isPinned(store, runId)));
  expect(await pinned()).toEqual([true, false]);
  await schedules.pinBaseline('pets', fourth.runId);
  expect(await pinned()).toEqual([false, true]);
  expect((await night(5)).gate.passed).toBe(true);
});

test('a night under the floor is no baseline, and only a file that names one moves it, with a warning', async () => {
  const { schedules, night, model } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly({ gate: { floor: 0.9 } }));
  model.broken = true;
  const low = await night(1);
  expect([low.gate.passed, (await schedules.getSchedule('pets')).baseline]).toEqual([false, undefined]);
  model.broken = false;
  const { runId } = await night(2);

  expect((await schedules.putSchedule('pets', nightly())).baseline).toMatchObject({
    runId,
    by: 'first-night',
  });
  expect(await schedules.putSchedule('pets', nightly({ gate: { baseline: low.runId } }))).toMatchObject({
    baseline: { runId: low.runId, by: 'file' },
    warnings: [expect.stringContaining(`moved from run ${runId}`)],
  });
});

test('a trigger delivered twice makes one run and one report', async () => {
  const { schedules, host, client, meter, night, report, told } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly());
  await Promise.all([1, 1, 1].map((number) => startNight(host, 'pets', day(number))));
  await host.drain();
  await Promise.all([report(), report()]);
  await night(1);
  expect((await client.list()).runs.map(({ runId }) => runId)).toEqual(['20270101-030000000-pets']);
  expect([meter.requests.length, told.length]).toEqual([36, 1]);
});

test('a night that starts while its schedule is replaced runs the old version whole', async () => {
  const { schedules, night, meter, store } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly());
  const old = await templateOf(store);
  const smaller = nightly({ datasets: [{ name: 'animals', test: writeJsonl(toyRows(LABELS, 2)) }] });
  expect((await night(1, { admit: () => schedules.putSchedule('pets', smaller) })).status).toBe('succeeded');
  expect(meter.requests).toHaveLength(36);
  await night(2);
  expect(meter.requests).toHaveLength(36 + 6);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 3600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await schedules.putSchedule('pets', smaller);
  expect(await collect(store.list(old))).toEqual([]);
});

test('a night that is refused, has lost its data or has no execution alerts', async () => {
  const { schedules, night, host, store, meter } = await scheduleHarness();
  await schedules.putSchedule('pets', nightly());
  const admit = () => Promise.reject(new InputError('daily_ceiling', 'No more today.'));
  const refused = await night(1, { admit });
  vi.spyOn(host.executions, 'start').mockRejectedValueOnce(new Error('Access denied.'));
  const unlaunched = await night(2);
  await store.delete({ partition: await templateOf(store), id: 'job#main' });
  const nights = [refused, unlaunched, await night(3)];

  expect(nights.map(({ status, error }) => [status, error.code])).toEqual([
    ['not-started', 'daily_ceiling'],
    ['failed', 'not_started'],
    ['not-started', 'schedule_incomplete'],
  ]);
  expect([nights.every(needsAlert), meter.requests]).toEqual([true, []]);

  await schedules.deleteSchedule('pets');
  expect(await collect(store.list(partitionOf(nights[2].runId)))).toEqual([]);
});

test('a night at its budget alerts, again if the alert failed, and is judged once resumed', async () => {
  const { schedules, host, report, told, resume, store } = await scheduleHarness();
  const { warnings } = await schedules.putSchedule('pets', nightly({ budget: 0.000001 }));
  expect(warnings).toEqual([expect.stringContaining('likely stop at its budget')]);
  const { runId } = await startNight(host, 'pets', day(1));
  await host.drain();
  await expect(report(() => Promise.reject(new Error('Not sent.')))).rejects.toThrow('Not sent.');
  await report();
  await expect(schedules.pinBaseline('pets', runId)).rejects.toMatchObject({ code: 'invalid_baseline' });
  await resume(runId, { budget: 5 });
  await report();
  expect(told.map((night) => [night.status, needsAlert(night)])).toEqual([
    ['stopped', true],
    ['succeeded', false],
  ]);

  await store.delete(runKey(runId));
  expect((await schedules.getSchedule('pets')).nights).toEqual([told[1]]);
});

test('removing a schedule stops its timer and deletes its data, but not its runs', async () => {
  const timers = new Map();
  const timer = {
    set: async (name, timing) => timers.set(name, timing),
    remove: async (name) => timers.delete(name),
  };
  const { schedules, night, store, host, client } = await scheduleHarness({ timer });
  await schedules.putSchedule('pets', nightly());
  expect(timers.get('pets')).toEqual({ cron: '0 3 * * *', timeZone: 'UTC' });
  const [{ runId }, template] = [await night(1), await templateOf(store)];
  await schedules.deleteSchedule('pets');

  expect([timers.size, await collect(store.list(template)), await isPinned(store, runId)]).toEqual([
    0,
    [],
    false,
  ]);
  expect(await startNight(host, 'pets', day(2))).toBeUndefined();
  expect((await client.list()).runs).toHaveLength(1);
  await expect(schedules.getSchedule('pets')).rejects.toMatchObject({ code: 'schedule_not_found' });
});

test.each([
  ['a b', {}, /cannot name a schedule/],
  ['pets', { schedule: undefined }, /Only an experiment with a schedule/],
  ['pets', { schedule: { cron: '0 3 1 * 1' } }, /cannot be used/],
  ['pets', { gate: { baseline: 'nothing' } }, /no run "nothing"/],
  ['pets', {}, /The timer is down/],
])('%s with %j is not added', async (name, spec, message) => {
  const { schedules } = await scheduleHarness({
    timer: { set: () => Promise.reject(new Error('The timer is down.')) },
  });
  await expect(schedules.putSchedule(name, nightly(spec))).rejects.toThrow(message);
  expect(await schedules.listSchedules()).toEqual({ schedules: [] });
});

test('a schedule from a newer version is neither run nor overwritten', async () => {
  const { schedules, store, host } = await scheduleHarness();
  await store.put(scheduleKey('pets'), { format: 2, name: 'pets' });
  const tooNew = { code: 'schedule_too_new' };
  await expect(startNight(host, 'pets', day(1))).rejects.toMatchObject(tooNew);
  await expect(schedules.putSchedule('pets', nightly())).rejects.toMatchObject(tooNew);
});
