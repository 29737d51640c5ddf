import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ProgressMeter } from '../../lib/cli/views/progress.ts';
import { held } from '../models/harness.ts';
import { cli, ENTRY } from '../support/cli.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { startProvider } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';

function metered() {
  const meter = new ProgressMeter();
  return (seconds, ...events) => {
    for (const event of events) meter.add(event);
    return meter.read(1000 * seconds)?.text;
  };
}
const rows = (job, chunk, done, of = 1000) => ({ type: 'rows', job, chunk, done, of });

test('the time left follows the pace of new work, and not of the rows that a resume skips', () => {
  const at = metered();
  expect(at(0)).toBeUndefined();
  expect(at(0, { type: 'batch', job: 'main', rows: 1000 })).toBe('Answering, 0 of 1,000');
  expect(at(1, rows('main', 0, 250), rows('main', 1, 250))).toBe('Answering, 500 of 1,000');
  expect(at(101, rows('main', 2, 10))).toBe('Answering, 510 of 1,000, 1 h 22 min left');
  expect(at(201, rows('main', 2, 250))).toBe('Answering, 750 of 1,000, 3 min left');
  expect(at(301, rows('main', 3, 200))).toBe('Answering, 950 of 1,000, 34 s left');
  expect(at(302, { type: 'progress', stage: 'Validating', done: 5, of: 50 })).toBe('Validating, 5 of 50');
});

test.runIf(process.platform === 'linux')(
  'a terminal gets a bar for an experiment',
  { tags: 'slow' },
  async () => {
    const { respond, release } = held(toyModels);
    const provider = await startProvider(respond);
    onTestFinished(() => provider.stop());
    const { cwd, env } = cli({ OPENAI_BASE_URL: provider.url });
    writeJsonl(toyRows(['ant', 'bee'], 2), cwd, 'test.jsonl');
    writeFileSync(join(cwd, 'e.yaml'), 'datasets: [{ test: test.jsonl }]\nmethods: [default, auto]\n');
    // `script` gives the command a terminal.
    const shell = spawn('script', ['-qec', `${process.execPath} ${ENTRY} experiment e.yaml`, '/dev/null'], {
      cwd,
      env: { ...env, PATH: process.env.PATH },
    });
    let shown = '';
    shell.stdout.on('data', (part) => {
      shown += part;
      if (shown.includes('Cells, 0 of 2')) release();
    });
    expect(await once(shell, 'close')).toEqual([0, null]);
    expect(shown).toContain('░ Cells, 0 of 2; 0 calls');
  },
);
