import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { save } from '../files/files.ts';
import { held, until } from '../models/harness.ts';
import { ENTRY } from '../support/cli.ts';
import { toyModels } from '../support/fake-models.ts';
import { writeJsonl } from '../support/harness.ts';
import { CONCURRENCY, processHarness } from './harness.ts';

/** Loaded into the CLI, since a signal from outside could come after the write had ended. */
const SIGNAL_ON_DRAFT = `const watcher = require('node:fs').watch('.', () => {
  watcher.close();
  process.kill(process.pid, 'SIGTERM');
});`;

/** Runs a shell command, in which `thinksteps` is the CLI. */
function shell({ cwd, env }, command) {
  const script = `thinksteps() { "${process.execPath}" "${ENTRY}" "$@"; }; ${command}`;
  return spawnSync('/bin/sh', ['-c', script], { cwd, env, encoding: 'utf8' });
}

test('a size limit or SIGTERM during a write leaves the old file, no draft, and a way to try again', {
  tags: 'slow',
}, async () => {
  const harness = await processHarness(2);
  const { cwd, env, run } = harness;
  const rows = Array.from({ length: 40 }, () => ({ text: 'ant easy', notes: 'x'.repeat(100_000) }));
  const flags = ['--labels', 'ant,bee', '--student', 'fake', '--price', 'fake=1/4', '--json'];
  const { runId } = (await run('classify', writeJsonl(rows), ...flags)).json;
  writeFileSync(join(cwd, 'out.csv'), 'old');
  const names = readdirSync(cwd);

  const exporting = `thinksteps runs export ${runId} --out out.csv`;
  const limited = shell(harness, `ulimit -f 2000; ${exporting}`);
  expect([limited.status, limited.stderr]).toEqual([
    1,
    expect.stringMatching(/^error: Cannot write out\.csv \(EFBIG: file too large\).*runs export.*\n$/),
  ]);

  const stopped = shell(
    { cwd, env: { ...env, NODE_OPTIONS: `--require ${save('a.cjs', SIGNAL_ON_DRAFT)}` } },
    exporting,
  );
  expect([stopped.status, stopped.stderr]).toEqual([143, expect.stringMatching(/Interrupted.*runs export/)]);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'out.csv'), 'utf8')]).toEqual([names, 'old']);
});

test('a pipe is refused as an output before any call', async () => {
  const harness = await processHarness(2);
  const { stderr } = shell(harness, 'thinksteps teach rows.jsonl --out /dev/stdout --dry-run | cat');
  expect(stderr).toMatch(/^error: Cannot write \/dev\/stdout/);
});

test('standard output that takes only part of the result is an error in words', async () => {
  const harness = await processHarness(2);
  writeFileSync(join(harness.cwd, 'a.lwt'), '(0)=LLM("{(input)}")');
  const { status, stderr } = shell(harness, 'ulimit -f 1; thinksteps script compile a.lwt --json >out.json');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: Cannot write to standard output.*\n$/),
  ]);
});

test('a run that is cancelled and resumed while its calls are in flight has one writer', {
  tags: 'slow',
}, async () => {
  const { respond, release } = held(toyModels);
  const { cwd, classify, run, runs, meter, written, expected } = await processHarness(20, respond);
  const first = classify('--out', 'first.jsonl');
  await until(() => expect(meter.inFlight).toBe(CONCURRENCY));
  const [{ runId }] = await runs();
  await run('runs', 'cancel', runId);
  // The resumed run waits for the calls in flight, so they are let go once it has made one of its own.
  const second = run('runs', 'resume', runId, '--out', 'second.jsonl', '--concurrency', '20');
  await until(() => expect(meter.inFlight).toBeGreaterThan(CONCURRENCY));
  release();

  expect(await first.ended).toMatchObject({ status: 1, json: { error: { code: 'resumed_elsewhere' } } });
  expect([(await second).status, written('second.jsonl')]).toEqual([0, expected]);
  expect([existsSync(join(cwd, 'first.jsonl')), meter.requests.length]).toEqual([false, 20]);
});
