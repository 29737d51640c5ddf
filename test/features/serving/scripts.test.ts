import { expect, onTestFinished, test, vi } from 'vitest';
import { TOY_SCRIPT, toyModels } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { collect } from '../../support/harness.ts';
import { servedProcedures } from './harness.ts';

/** A server whose clock jumps ahead whenever a model is asked to shout. */
function withSlowShouts() {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-01T12:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  return servedProcedures((body) => {
    if (promptOf(body).startsWith('Shout')) vi.setSystemTime(Date.now() + 6000);
    return toyModels(body);
  });
}

test('a script gives the answer that its run gives, by the same calls', async () => {
  const { remote, host, meter } = await servedProcedures();
  const script = `${TOY_SCRIPT}
(5)=LLM("Echo: never")
(6)=IF("1 > 2", {(5)}, {(4)})`;
  await remote.putProcedure('shout', { script });
  const { answer, cost } = await remote.answer('shout', { input: 'a b a' });
  const asked = meter.requests.splice(0).map(promptOf).sort();
  const { runId } = await remote.start({ command: 'script run', script, inputs: { input: 'a b a' } });
  await host.drain();
  expect(await remote.get(runId)).toMatchObject({ result: { answer }, cost });
  expect([answer, asked]).toEqual(['A A-B-A', meter.requests.map(promptOf).sort()]);
});

test('a script that cannot finish in time becomes a run, and no call is paid for twice', async () => {
  const { remote, send, host, meter, store } = await withSlowShouts();
  await remote.putProcedure('shout', { script: TOY_SCRIPT });
  const response = await send('POST', '/procedures/shout/answers', { input: 'a b' });
  const reply = await response.json();
  expect([response.status, response.headers.get('location')]).toEqual([
    202,
    `/v1/runs/${reply.runId}/result`,
  ]);
  expect(reply).toMatchObject({ answer: null, cost: { calls: 3 }, warnings: [] });

  await host.drain();
  expect(await remote.get(reply.runId)).toMatchObject({ result: { answer: 'A A-B' }, cost: { calls: 1 } });
  expect(meter.requests.map(promptOf).sort()).toEqual(['Echo: A A-B', 'Shout: a', 'Shout: b', 'Words: a b']);
  expect((await remote.getProcedure('shout')).spentToday).toBeCloseTo(meter.usd, 9);

  const calls = await collect(store.list(`run#${reply.runId}`, { prefix: 'bought#' }));
  await remote.delete(reply.runId);
  for (const { id } of calls) expect(await collect(store.list(id.slice('bought#'.length)))).toEqual([]);
  expect(calls.length).toBeGreaterThanOrEqual(4);
});

test('a request that forbids storing gets 504 in place of a run', async () => {
  const { remote } = await withSlowShouts();
  await remote.putProcedure('shout', { script: TOY_SCRIPT });
  const answer = remote.answer('shout', { input: 'a b', store: false });
  await expect(answer).rejects.toMatchObject({ code: 'deadline_exceeded' });
  expect((await remote.list()).runs).toEqual([]);
});
