import { expect, onTestFinished, test, vi } from 'vitest';
import { clientHarness, held, until } from '../harness.ts';

test("a long-lived process lets go of a run's account once it is idle, but not with a call in flight", async () => {
  const { respond, release } = held();
  const { open, meter } = await clientHarness(respond);
  const { worker, ask, cost } = await open();
  const asked = ask('one');
  await until(() => expect(meter.inFlight).toBe(1));
  const account = worker.account('run');
  onTestFinished(() => void vi.useRealTimers());
  const anHourOn = (otherRun) => {
    vi.setSystemTime(Date.now() + 3600_000);
    worker.account(otherRun);
  };

  anHourOn('second');
  expect(worker.account('run')).toBe(account);
  release();
  await asked;
  await ask('two');
  await new Promise(setImmediate);
  anHourOn('third');
  expect(worker.account('run')).not.toBe(account);
  await ask('three');
  expect(await cost()).toMatchObject({ calls: 3, unknown: { calls: 0 } });
});
