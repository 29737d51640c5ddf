import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { held, until } from '../models/harness.ts';
import { toyModels } from '../support/fake-models.ts';
import { apiError } from '../support/fake-provider.ts';
import { KEY } from '../support/harness.ts';
import { size } from '../support/size.ts';
import { CONCURRENCY, processHarness } from './harness.ts';

const ROWS = size({ small: 40, full: 600 });
const FEW = size({ small: 20, full: 100 });

/** A run whose first calls are all in flight, and stay so until `release`. */
async function underWay(rows) {
  const { respond, release } = held(toyModels);
  const harness = await processHarness(rows, respond);
  const running = harness.classify('--out', 'out.jsonl');
  await until(() => expect(harness.meter.inFlight).toBe(CONCURRENCY));
  return { ...harness, ...running, release };
}

async function expectResumed({ run, meter, written, expected }, runId, repeats = 0) {
  expect((await run('runs', 'resume', runId)).status).toBe(0);
  expect(written('out.jsonl')).toEqual(expected);
  expect(meter.requests).toHaveLength(expected.length + repeats);
}

test('two processes share a home, and make each call once between them', { tags: 'slow' }, async () => {
  const { ended, classify, runs, release, meter, written, expected } = await underWay(ROWS);
  const second = classify('--out', 'second.jsonl');
  await until(async () => expect((await runs()).map(({ status }) => status)).toEqual(['running', 'running']));
  release();
  const both = await Promise.all([ended, second.ended]);

  expect(both.map(({ status }) => status)).toEqual([0, 0]);
  expect([written('out.jsonl'), written('second.jsonl')]).toEqual([expected, expected]);
  expect(meter.requests).toHaveLength(ROWS);
  expect(both[0].json.cost.usd + both[1].json.cost.usd).toBeCloseTo(meter.usd, 9);
});

test('Ctrl-C stores the calls in flight and makes no other', { tags: 'slow' }, async () => {
  const harness = await underWay(FEW);
  harness.child.kill('SIGINT');
  await until(async () => expect((await harness.runs())[0].status).toBe('cancelled'));
  harness.release();
  const { status, json } = await harness.ended;

  expect([status, json.status, json.cost.calls]).toEqual([1, 'cancelled', CONCURRENCY]);
  expect(json.result.pending).toBe(FEW - CONCURRENCY);
  await expectResumed(harness, json.runId);
});

test('a second Ctrl-C quits at once, and only the calls in flight are repeated', {
  tags: 'slow',
}, async () => {
  const harness = await underWay(FEW);
  harness.child.kill('SIGINT');
  await until(() => expect(harness.stderr()).toContain('Cancelling'));
  harness.child.kill('SIGINT');
  expect((await harness.ended).status).toBe(130);
  harness.release();

  const [{ runId, status, cost }] = await harness.runs();
  expect([status, cost.unknown.calls]).toEqual(['cancelled', CONCURRENCY]);
  await expectResumed(harness, runId, CONCURRENCY);
});

test('another process cannot resume a live run, and can cancel it', { tags: 'slow' }, async () => {
  const harness = await underWay(ROWS);
  const [{ runId }] = await harness.runs();
  const refused = await harness.run('runs', 'resume', runId, '--json');
  expect([refused.status, refused.json.error.code]).toEqual([2, 'run_is_running']);

  expect((await harness.run('runs', 'cancel', runId, '--json')).json.status).toBe('cancelled');
  harness.release();
  expect([(await harness.ended).json.status, harness.meter.requests.length]).toEqual([
    'cancelled',
    CONCURRENCY,
  ]);
  await expectResumed(harness, runId);
});

test('a run stops at its budget with status 3 and its rows so far, and a higher total carries on', {
  tags: 'slow',
}, async () => {
  const harness = await processHarness(100);
  const { status, json, stderr } = await harness.classify('--out', 'out.jsonl', '--budget', '0.004').ended;
  expect([status, json.status]).toEqual([3, 'stopped']);
  expect(stderr).toContain(`runs resume ${json.runId} --budget`);
  expect(harness.meter.usd).toBeLessThanOrEqual(0.004);
  expect(harness.written('out.jsonl').filter(({ prediction }) => prediction)).toHaveLength(
    harness.meter.billed,
  );

  expect((await harness.run('runs', 'resume', json.runId)).status).toBe(3);
  expect((await harness.run('runs', 'resume', json.runId, '--budget', '1')).status).toBe(0);
  await expectResumed(harness, json.runId);
});

test('a dry run calls nothing, and a key that a 401 echoes is in no output or file', {
  tags: 'slow',
}, async () => {
  const { classify, meter, home } = await processHarness(10, () =>
    apiError(401, { message: `Bad key ${KEY}.` }),
  );
  expect((await classify('--dry-run').ended).json.estimate.likely.calls).toBe(10);
  expect(meter.requests).toEqual([]);

  const { status, json, stdout, stderr } = await classify().ended;
  expect([status, json.error.message]).toEqual([1, expect.stringContaining('Bad key [key].')]);
  const files = readdirSync(home, { withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = [stdout, stderr, ...files.map(({ name }) => readFileSync(join(home, name), 'latin1'))];
  expect(texts.filter((text) => text.includes(KEY))).toHaveLength(0);
});
