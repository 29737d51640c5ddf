// The real CLI on a real file system that is small, full or read-only, and under a real limit on a file's size.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { held, until } from '../models/harness.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { bytesUnder, filesHolding } from '../support/files-holding.ts';
import { writeJsonl } from '../support/harness.ts';
import { FULL } from '../support/size.ts';
import { canMount, smallDisk, withFileLimit } from '../support/small-disk.ts';
import { CONCURRENCY, processHarness } from './harness.ts';

/** Commands with --json, each a real process. */
const commandsOf =
  (harness) =>
  (...args) =>
    harness.start(...args, '--json').ended;

async function onSmallDisk(megabytes, rows, respond?) {
  const harness = await processHarness(rows, respond);
  const disk = await smallDisk(harness.home, megabytes);
  onTestFinished(disk.remove);
  harness.prefix.push(...disk.prefix(harness.cwd));
  return { ...harness, disk, run: commandsOf(harness) };
}

describe.runIf(canMount)('on a small disk', () => {
  test.runIf(FULL)('a run fits on a disk that is smaller than all that it logs', async () => {
    const { classify } = await onSmallDisk(3, 400);
    expect((await classify().ended).json).toMatchObject({ status: 'succeeded', cost: { calls: 400 } });
  });

  test('a disk that another program keeps full is named, keeps the replies in flight, and stops the calls', {
    tags: 'slow',
  }, async () => {
    let filling = true;
    const { respond, release } = held((body) => {
      if (filling) disk.fill();
      return toyModels(body);
    });
    const { classify, disk, meter, run, written, expected } = await onSmallDisk(8, 100, respond);
    const running = classify('--out', 'out.jsonl');
    await until(() => expect(meter.inFlight).toBe(CONCURRENCY));
    release();
    const { status, json, stderr } = await running.ended;
    expect([status, json.status, json.error.code]).toEqual([1, 'failed', 'store_full']);
    expect(stderr).toMatch(/has no room left \(its disk is full\).*\n.*runs resume/);
    expect(meter.requests.length).toBeLessThanOrEqual(2 * CONCURRENCY);
    expect(json.cost.calls).toBe(meter.billed);

    filling = false;
    disk.free();
    expect((await run('runs', 'resume', json.runId)).status).toBe(0);
    expect(written('out.jsonl')).toEqual(expected);
    expect(meter.requests).toHaveLength(100);
  });

  test('with no byte free, runs are listed and deleted', { tags: 'slow' }, async () => {
    const { classify, disk, run } = await onSmallDisk(8, 20);
    const { runId } = (await classify().ended).json;
    expect(filesHolding(disk.folder, 'ant easy')).not.toEqual([]);
    if (FULL) {
      disk.fill();
      expect((await run('runs', 'list')).json.runs).toMatchObject([{ runId }]);
      disk.fill();
      expect((await classify('--no-cache').ended).json.error.code).toBe('store_full');
    }
    disk.fill();
    expect((await run('runs', 'delete', runId)).json).toEqual({ runId, deleted: true });
    expect(filesHolding(disk.folder, 'ant easy')).toEqual([]);
  });

  test.runIf(FULL)(
    'a run that fills the disk by itself can be deleted, with no room for a copy of the rest',
    async () => {
      const long = (body) => `${'Let me think. '.repeat(2000)}\n${toyModels(body)}`;
      const { start, classify, cwd, disk, meter, run } = await onSmallDisk(10, 1000, long);
      const rows = writeJsonl(toyRows(['ant', 'bee'], 25, 'kept '.repeat(12_000)), cwd, 'kept.jsonl');
      const flags = ['--labels', 'ant,bee', '--student', 'fake', '--price', 'fake=1/4'];
      expect((await start('classify', rows, ...flags).ended).status).toBe(0);
      const before = { bytes: bytesUnder(disk.folder), calls: meter.billed };

      const { json } = await classify().ended;
      expect([json.error.code, json.cost.calls]).toEqual(['store_full', meter.billed - before.calls]);
      expect(json.result.pending).toBe(1000 - json.cost.calls);
      expect((await run('runs', 'delete', json.runId)).status).toBe(0);
      expect(filesHolding(disk.folder, json.runId)).toEqual([]);
      expect(bytesUnder(disk.folder)).toBeLessThan(before.bytes * 1.1);
    },
  );

  test.runIf(FULL)('rows that do not fit are refused before any call, and leave nothing behind', async () => {
    const { start, cwd, disk, meter } = await onSmallDisk(8, 2);
    const rows = writeJsonl(toyRows(['ant', 'bee'], 2000, 'secret '.repeat(400)), cwd, 'large.jsonl');
    const flags = ['--labels', 'ant,bee', '--student', 'fake', '--price', 'fake=1/4', '--json'];
    const { json } = await start('classify', rows, ...flags).ended;
    expect([json.error.code, meter.requests]).toEqual(['store_full', []]);
    expect(filesHolding(disk.folder, 'secret')).toEqual([]);
  });

  test.runIf(FULL)(
    'a full disk with no reserve, as the first release left it, is listed and named',
    async () => {
      const { classify, disk, run } = await onSmallDisk(8, 4);
      const { runId } = (await classify().ended).json;
      rmSync(join(disk.folder, 'store.db-reserve'));
      disk.fill();
      expect((await run('runs', 'list')).json.runs).toMatchObject([{ runId }]);
      expect((await run('runs', 'delete', runId)).json.error.code).toBe('store_full');
    },
  );

  test.runIf(FULL)('a read-only home is read, and refuses a run before any call', async () => {
    const { classify, disk, meter, run, cwd } = await onSmallDisk(8, 4);
    const { runId } = (await classify().ended).json;
    disk.makeReadOnly();
    expect((await run('runs', 'list')).json.runs).toMatchObject([{ runId }]);
    expect((await run('runs', 'export', runId, '--out', join(cwd, 'rows.csv'))).status).toBe(0);
    expect((await classify('--no-cache').ended).json.error.code).toBe('store_unwritable');
    expect(meter.requests).toHaveLength(4);
  });
});

test.runIf(FULL || !canMount)(
  'at a limit on the size of files, a run stops and loses no reply, and can be listed and deleted',
  async () => {
    const harness = await processHarness(400);
    const { classify, meter, prefix, home } = harness;
    const run = commandsOf(harness);
    prefix.push(...withFileLimit(256));
    const { status, json } = await classify().ended;
    expect([status, json.error.code]).toEqual([1, 'store_full']);
    expect(json.error.message).toContain('ulimit -f');
    expect([json.cost.calls, 400 - json.result.pending]).toEqual([meter.billed, meter.billed]);
    expect(meter.billed).toBeGreaterThan(CONCURRENCY);

    if (FULL) expect((await run('runs', 'list')).json.runs).toMatchObject([{ status: 'failed' }]);
    expect((await run('runs', 'delete', json.runId)).status).toBe(0);
    expect(filesHolding(home, 'ant easy')).toEqual([]);
  },
);

test.runIf(process.platform === 'linux')('output that cannot be written is an error in words', async () => {
  const { start, prefix } = await processHarness(2);
  prefix.push('sh', '-c', 'exec "$@" >/dev/full', 'sh');
  const { status, stderr } = await start('--help').ended;
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: Cannot write to standard output.*\n$/),
  ]);
});
