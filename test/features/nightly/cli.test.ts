import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toyRows } from '../../support/fake-models.ts';
import { startProvider } from '../../support/fake-provider.ts';
import { writeJsonl } from '../../support/harness.ts';
import { quickCli } from '../../support/quick-cli.ts';

const FILE = `
datasets: [{ test: rows.jsonl }]
methods: [{ script: ask.lwt }]
schedule: { cron: "0 3 * * 1-5", timeZone: Europe/Paris }
`;

test('a file is added under any name, and then runs now against that schedule’s baseline', async () => {
  const model = { broken: false };
  const provider = await startProvider(() => (model.broken ? 'ant' : 'cow'));
  onTestFinished(() => provider.stop());
  const { cwd, run } = quickCli({ OPENAI_BASE_URL: provider.url });
  writeJsonl(toyRows(['cow'], 20), cwd);
  writeFileSync(join(cwd, 'ask.lwt'), '(0)=LLM("Which animal? {(input)}")\n');
  writeFileSync(join(cwd, 'my pets.yaml'), FILE);
  const file = ['my pets.yaml', '--student', 'fake', '--price', 'fake=1/1'];

  const first = await run('experiment', ...file, '--json');
  expect([first.status, first.stderr]).toEqual([0, expect.stringContaining('thinksteps schedules add')]);
  expect((await run('schedules', 'add', ...file, '--name', 'pets')).stdout).toContain('Baseline: none yet');
  expect((await run('schedules', 'pin', 'pets', first.json.runId)).stdout).toContain('pinned by hand');

  model.broken = true;
  const { status, json } = await run('experiment', ...file, '--json');
  expect([status, json.result.gate.baselineRunId]).toEqual([4, first.json.runId]);

  expect((await run('schedules', 'list')).stdout).toMatch(/^pets +0 3 \* \* 1-5 \(Europe\/Paris\)/m);
  expect((await run('schedules', 'remove', 'pets')).status).toBe(0);
  expect(await run('schedules', 'show', 'pets', '--json')).toMatchObject({
    status: 2,
    json: { error: { code: 'schedule_not_found' } },
  });
}, 120_000);
