// The built CLI against a fake endpoint on loopback that allows 20 calls a second and says nothing of its limit.
// It counts them in a token bucket, in fixed windows or in a sliding window.
// Usage, after a build: tsx bench/pace.ts [ROWS]
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { table } from '../lib/text/layout.ts';
import { apiError, startProvider } from '../test/support/fake-provider.ts';
import { THROTTLES } from '../test/support/throttles.ts';

const [LIMIT, REPLY_MS] = [20, 200];
const rows = Number(process.argv[2] ?? 600);
const CLI = resolve('dist/bin/thinksteps.js');
const CLASSIFY = 'classify rows.csv --labels bug,idea --student fake --price fake=0.1/0.5 --concurrency 128';

/** Times run from the first request to the last reply. */
async function measure(accepts: () => boolean) {
  let [first, last] = [0, 0];
  const { url, meter, stop } = await startProvider(async () => {
    first ||= Date.now();
    if (!accepts()) return apiError(429, { code: 'rate_limit_exceeded' });
    await setTimeout(REPLY_MS);
    last = Date.now();
    return 'Answer: bug';
  });
  const cwd = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
  try {
    const texts = Array.from({ length: rows }, (_, i) => `The print button does nothing on page ${i}.`);
    writeFileSync(join(cwd, 'rows.csv'), `text\n${texts.join('\n')}\n`);
    const env = { HOME: cwd, OPENAI_BASE_URL: url, OPENAI_API_KEY: 'none' };
    await promisify(execFile)(process.execPath, [CLI, ...CLASSIFY.split(' '), '--out', 'out.csv'], {
      cwd,
      env,
    });
    if (meter.billed !== rows) throw new Error(`${meter.billed} replies for ${rows} rows.`);
    return { requests: meter.requests.length, seconds: (last - first) / 1000 };
  } finally {
    await stop();
    rmSync(cwd, { recursive: true, force: true });
  }
}

// The first 20 can go at once.
const least = (rows - LIMIT) / LIMIT + REPLY_MS / 1000;
const lines = [[`${rows} rows`, 'Requests a row', 'Seconds', '× least']];
for (const [name, throttle] of Object.entries(THROTTLES)) {
  const { requests, seconds } = await measure(throttle(LIMIT, 1000));
  lines.push([name, (requests / rows).toFixed(2), seconds.toFixed(1), (seconds / least).toFixed(2)]);
}
console.log(table(lines));
