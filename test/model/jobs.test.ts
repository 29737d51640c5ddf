import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { tempFolder } from '../support/harness.ts';
import { FULL } from '../support/size.ts';

const DATA = resolve('../shared/data');
const head = (path, lines) => readFileSync(join(DATA, path), 'utf8').split(/\r?\n/).slice(0, lines);

/** No key and no endpoint, so the embedded models run. What is checked is that real replies get through, not that they are right. */
const embedded = () => cli({ ...process.env, HOME: homedir(), OPENAI_BASE_URL: '', OPENAI_API_KEY: '' });
const SMALL = ['--teacher', 'smollm2-360m', '--student', 'smollm2-360m', '--json'];

async function demo(...args) {
  const env = { ...process.env, OPENAI_BASE_URL: '', OPENAI_API_KEY: '', THINKSTEPS_HOME: tempFolder() };
  return (await promisify(execFile)(process.execPath, ['examples/demo.mjs', ...args], { env })).stdout;
}

test.runIf(FULL)(
  "the README's demo ends with a significant gain on over 100 test rows, and no unreadable reply",
  { timeout: 1_200_000 },
  async () => {
    expect(await demo()).toMatch(/On 104 test rows.*No prediction +0 +0\n.*a significant gain/s);
  },
);

test.skipIf(FULL)('the demo runs through on a few rows, with no unreadable reply', async () => {
  const [header, ...rows] = readFileSync('examples/helpdesk/test.csv', 'utf8').trim().split('\n');
  const file = join(tempFolder(), 'test.csv');
  writeFileSync(file, [header, ...rows.filter((_, i) => i % 13 === 0)].join('\n'));
  const printed = await demo('--test', file, '--validation-rows', '8');
  expect(printed).toMatch(/On 8 validation rows.* examples +8 .*On 8 test rows.*No prediction +0 +0\n/s);
});

test.runIf(FULL)('teach and classify run on tweets', async () => {
  const { cwd, run } = embedded();
  const twoClasses = (lines) => lines.filter((line) => /"(anger|joy)"}$/.test(line)).join('\n');
  writeFileSync(join(cwd, 'train.jsonl'), twoClasses(head('classification/emotion/train.jsonl', 12)));
  writeFileSync(join(cwd, 'test.jsonl'), twoClasses(head('classification/emotion/test.jsonl', 20)));
  const taught = await run(
    'teach',
    'train.jsonl',
    '--task',
    'Which emotion does the tweet express?',
    '--method',
    'prts',
    '--attempts',
    '1',
    '--per-class',
    '1',
    '--out',
    'steps.json',
    ...SMALL,
  );
  expect(taught.json).toMatchObject({ status: 'succeeded', result: { steps: expect.stringMatching(/\w/) } });

  const { result, cost } = (
    await run('classify', 'test.jsonl', '--steps', 'steps.json', '--confidence', ...SMALL)
  ).json;
  expect([result.pending, result.failed, cost.usd]).toEqual([0, 0, 0]);
  expect([result.unreadable, result.answeredBy.student.rows]).toEqual([0, result.rows]);
  // Its confidence comes from log probabilities, so it takes no more calls.
  expect(cost.calls).toBeLessThanOrEqual(result.rows);
});

test.runIf(FULL)("solve and script run on the kNoT authors' rows", async () => {
  const { cwd, run } = embedded();
  const [row, ...others] = head('knot/addition/8.csv', 3);
  const solved = await run('solve', row.split(',')[1], '--task', 'arithmetic', '--method', 'knot', '--json');
  expect(solved.stderr).toMatch(/teacher smollm2-1\.7b.*a small teacher teaches little/s);
  expect(solved.json.result.script).toMatch(/\(0\)/);
  // Whether so small a planner's script runs differs between CPUs. If it does not, the fault must be the script's.
  expect(solved.json.error?.code ?? solved.json.status).toMatch(
    /^(succeeded|invalid_script|missing_item|not_a_list)$/,
  );

  writeFileSync(join(cwd, 'rows.csv'), others.join('\n'));
  writeFileSync(
    join(cwd, 'digits.lwt'),
    '(0)=SPLIT({(input)}, "+")\n(1)=EACH({(0)}[0:2], "Write the number {(item)} as one English word.")',
  );
  const ran = await run(
    'script',
    'run',
    'digits.lwt',
    '--rows',
    'rows.csv',
    '--text-column',
    '2',
    '--out',
    'out.jsonl',
    '--json',
  );
  expect(ran.json).toMatchObject({ status: 'succeeded', result: { rows: 2, failed: 0 } });
  expect(readFileSync(join(cwd, 'out.jsonl'), 'utf8')).toMatch(/zero.*six.*\n.*six.*eight/i);
});
