import { EventBridgeClient } from '@aws-sdk/client-eventbridge';
import { expect, test } from 'vitest';
import { planClassify } from '../../../lib/features/classify/plan.ts';
import { announceRun } from '../../../lib/hosts/aws/run-events.ts';
import { nightly, scheduleHarness } from '../../features/nightly/harness.ts';
import { toyRows } from '../../support/fake-models.ts';
import { datasetOf, testHarness } from '../../support/harness.ts';
import { fakeAws } from './fake-aws.ts';

const labels = ['ant', 'bee'];

test("a run's end is sent with its figures and no text, and a refused entry is an error", async () => {
  const { run, resume, store } = await testHarness();
  const sent = [];
  let reply = {};
  const { config } = await fakeAws({
    PutEvents({ Entries }) {
      sent.push(...Entries.map((entry) => ({ ...entry, Detail: JSON.parse(entry.Detail) })));
      return { Entries: [reply] };
    },
  });
  const where = { store, bus: new EventBridgeClient(config), deployment: 'acme' };
  const plan = planClassify(await datasetOf(toyRows(labels, 2)), { task: 'Which animal?', labels });
  const { runId } = await run(plan, { budget: 0 });
  await announceRun(where, { runId, epoch: 1 });
  const { cost, result } = await resume(runId, { budget: 1 });
  for (const epoch of [1, 2]) await announceRun(where, { runId, epoch });

  const event = (more) => ({
    Source: 'thinksteps',
    DetailType: 'Run Ended',
    Detail: { version: 1, deployment: 'acme', runId, command: 'classify', ...more },
  });
  const figures = { rows: 4, failed: 0, unreadable: 0, score: result.score, metric: 'macro-f1' };
  expect(sent).toEqual([
    event({
      resumes: 0,
      status: 'stopped',
      outcome: 'stopped',
      errorCode: 'budget_reached',
      usd: 0,
      calls: 0,
    }),
    event({ resumes: 1, status: 'succeeded', outcome: 'ok', usd: cost.usd, calls: 4, ...figures }),
  ]);
  reply = { ErrorCode: 'InternalFailure' };
  await expect(announceRun(where, { runId, epoch: 2 })).rejects.toThrow('InternalFailure');
});

test('a regression is announced as a failed gate, and an outage is not', async () => {
  const { schedules, night, model, store } = await scheduleHarness();
  const sent = [];
  const { config } = await fakeAws({
    PutEvents({ Entries }) {
      sent.push(Entries.map(({ DetailType, Detail }) => `${DetailType}: ${JSON.parse(Detail).outcome}`));
      return { Entries: [] };
    },
  });
  const where = { store, bus: new EventBridgeClient(config), deployment: 'acme' };
  await schedules.putSchedule('pets', nightly({ gate: { floor: 0.99 } }));
  for (const [day, state] of [{ down: /^bee easy row 1$/ }, { down: undefined, broken: true }].entries()) {
    Object.assign(model, state);
    await announceRun(where, { runId: (await night(day + 1)).runId, epoch: 1 });
  }
  expect(sent).toEqual([['Run Ended: outage'], ['Run Ended: gate_failed', 'Gate Failed: gate_failed']]);
});
