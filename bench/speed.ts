// Whole processes, side by side, against one fake endpoint (50 ms, 32 at once). `npm run bench` runs this in a
// network namespace that has only loopback. With PEERS=FOLDER (see peers/install.sh) the peers run too.
// thinksteps stores every reply and keeps its ledger, while the peers' caches are off.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { table } from '../lib/text/layout.ts';

const CLI = resolve('dist/bin/thinksteps.js');
const PEERS = process.env.PEERS && resolve(process.env.PEERS);
const parts = process.argv.length > 2 ? process.argv.slice(2) : ['peers', 'scale', 'start'];
const node = process.execPath;
const folder = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
cpSync('bench/peers', folder, { recursive: true });
if (PEERS) symlinkSync(join(PEERS, 'node_modules'), join(folder, 'node_modules'));

const endpoint = spawn(node, [...process.execArgv, 'bench/endpoint.ts', '50'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const url = `http://127.0.0.1:${Number(await once(endpoint.stdout, 'data'))}/v1`;
const env = {
  PATH: process.env.PATH,
  HOME: folder,
  OPENAI_BASE_URL: url,
  OPENAI_API_KEY: 'none',
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
};

/** Seconds and peak MiB of one process, which must make exactly one request a row. */
async function measure(rows: number, ...command: string[]) {
  const texts = Array.from(
    { length: rows },
    (_, i) => `The print button does nothing on page ${i} of the report.`,
  );
  writeFileSync(join(folder, 'rows.jsonl'), texts.map((text) => `${JSON.stringify({ text })}\n`).join(''));
  writeFileSync(join(folder, 'rows.csv'), `text\n${texts.join('\n')}\n`);
  rmSync(join(folder, '.thinksteps'), { recursive: true, force: true });
  const child = spawn('time', ['-f', '%e %M', '-o', 'time.txt', ...command], {
    cwd: folder,
    env,
    stdio: 'ignore',
  });
  const [status] = await once(child, 'close');
  const requests = Number(await (await fetch(url)).text());
  if (status !== 0 || requests !== rows)
    throw new Error(`${command.join(' ')}: status ${status}, ${requests} requests.`);
  const [seconds, kilobytes] = readFileSync(join(folder, 'time.txt'), 'utf8').split(' ').map(Number);
  return { seconds, mebibytes: kilobytes / 1024 };
}

const classify = [
  node,
  CLI,
  'classify',
  'rows.jsonl',
  '--labels',
  'bug,feature,question',
  '--student',
  'fake',
  '--price',
  'fake=0.1/0.5',
  '--concurrency',
  '32',
  '--out',
  'out.jsonl',
];

type Measured = Awaited<ReturnType<typeof measure>>;

/** The commands take turns for five rounds, and each gives its median run. One that takes over 15 s runs once. */
async function compare(title: string, runs: [name: string, rows: number, command: string[]][]) {
  const samples: Measured[][] = runs.map(() => []);
  for (let round = 0; round < 5; round++) {
    for (const [i, [, rows, command]] of runs.entries())
      if (round === 0 || samples[i][0].seconds <= 15) samples[i].push(await measure(rows, ...command));
  }
  const lines = [[title, 'Seconds', '×', 'Peak MiB', '×', 'Runs']];
  let first: Measured | undefined;
  for (const [i, [name]] of runs.entries()) {
    const sorted = samples[i].sort((a, b) => a.seconds - b.seconds);
    const { seconds, mebibytes } = sorted[sorted.length >> 1];
    first ??= { seconds, mebibytes };
    lines.push([
      name,
      seconds.toFixed(1),
      (seconds / first.seconds).toFixed(2),
      mebibytes.toFixed(0),
      (mebibytes / first.mebibytes).toFixed(2),
      sorted.map((run) => run.seconds.toFixed(1)).join(' '),
    ]);
  }
  console.log(`${table(lines)}\n`);
}

function medianMs(...args: string[]): number {
  const times = Array.from({ length: 21 }, () => {
    const began = performance.now();
    execFileSync(node, args, { env });
    return performance.now() - began;
  });
  return times.sort((a, b) => a - b)[10];
}

try {
  if (parts.includes('peers')) {
    const peers = PEERS && {
      Ax: [node, 'ax.mjs'],
      DSPy: [join(PEERS, 'venv/bin/python'), 'with_dspy.py'],
      promptfoo: [
        'node_modules/.bin/promptfoo',
        'eval',
        '-c',
        'promptfoo.yaml',
        '-j',
        '32',
        '--no-cache',
        '--no-table',
        '-o',
        'out.json',
      ],
    };
    const all = { 'A bare fetch pool': [node, 'pool.mjs'], thinksteps: classify, ...peers };
    await compare(
      '5,000 rows',
      Object.entries(all).map(([name, command]) => [name, 5000, command]),
    );
  }
  if (parts.includes('scale'))
    await compare('thinksteps', [
      ['10,000 rows', 10_000, classify],
      ['100,000 rows', 100_000, classify],
    ]);
  if (parts.includes('start')) {
    const starts = {
      'node -e 0': medianMs('-e', '0'),
      '--help': medianMs(CLI, '--help'),
      'script check': medianMs(CLI, 'script', 'check', 'examples/reviews.lwt'),
    };
    const lines = Object.entries(starts).map(([name, ms]) => [
      name,
      ms.toFixed(0),
      (ms / starts['node -e 0']).toFixed(2),
    ]);
    console.log(table([['Median of 21 starts', 'ms', '×'], ...lines]));
  }
} finally {
  endpoint.kill();
  rmSync(folder, { recursive: true, force: true });
}
