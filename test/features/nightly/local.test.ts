import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { runLocalSchedules } from '../../../lib/features/nightly/local.ts';
import { nightly, scheduleHarness } from './harness.ts';

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], now: new Date('2027-01-01T00:00Z') });
});
afterEach(() => vi.useRealTimers());

function serve({ host, told }) {
  const onError = (error) => told.push(error);
  const server = runLocalSchedules(host, { onNight: (night) => told.push(night), onError });
  onTestFinished(server.stop);
  return server;
}

const heard = ({ told }) => told.map(({ time, status, error }) => [time.slice(5, 16), error?.code ?? status]);

/** Lets the servers look until they have reported so many nights. */
async function hear(harness, count) {
  while (harness.told.length < count) {
    await vi.advanceTimersToNextTimerAsync();
    await setImmediate();
    await harness.host.drain();
  }
}

test('two servers make one run of each night of a schedule added meanwhile, and none once it is removed', async () => {
  const harness = await scheduleHarness();
  const servers = [serve(harness), serve(harness)];
  await harness.schedules.putSchedule(
    'pets',
    nightly({ schedule: { cron: '0 3 * * *', timeZone: 'Europe/Paris' } }),
  );
  vi.setSystemTime('2027-01-01T01:59:00Z');
  await hear(harness, 1);
  expect((await harness.client.list()).runs[0].createdAt).toMatch(/^2027-01-01T02:00/);
  harness.model.broken = true;
  vi.setSystemTime('2027-01-02T02:00:00Z');
  await hear(harness, 2);
  expect(harness.told.map(({ gate }) => gate.passed)).toEqual([true, false]);

  await harness.schedules.deleteSchedule('pets');
  vi.setSystemTime('2027-01-03T02:00:00Z');
  await vi.advanceTimersByTimeAsync(30_000);
  for (const server of servers) await server.stop();
  expect((await harness.client.list()).runs).toHaveLength(2);
});

test('nights missed while no server ran are reported once and not made up; one under an hour late runs', async () => {
  const harness = await scheduleHarness();
  await harness.schedules.putSchedule('pets', nightly());
  vi.setSystemTime('2027-01-04T12:00Z');
  await serve(harness).stop();
  await serve(harness).stop();
  expect([heard(harness), harness.meter.requests]).toEqual([[['01-01T03:00', 'missed']], []]);

  vi.setSystemTime('2027-01-05T03:40Z');
  serve(harness);
  await hear(harness, 2);
  expect(heard(harness)[1]).toEqual(['01-05T03:00', 'succeeded']);
});
