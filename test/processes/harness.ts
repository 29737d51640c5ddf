import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { startProvider } from '../support/fake-provider.ts';
import { KEY, writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

export const CONCURRENCY = 16;

/** The CLI, a file of rows to classify, and a fake provider. */
export async function processHarness(count, respond = toyModels) {
  const { url, meter, stop } = await startProvider(respond);
  onTestFinished(stop);
  const thinksteps = quickCli({ OPENAI_BASE_URL: url, OPENAI_API_KEY: KEY });
  const rows = toyRows(['ant', 'bee'], count / 2);
  const file = writeJsonl(rows, thinksteps.cwd);
  const other = { ant: 'bee', bee: 'ant' };
  return {
    ...thinksteps,
    meter,
    classify: (...flags) =>
      thinksteps.start(
        ...['classify', file, '--labels', 'ant,bee', '--student', 'fake', '--price', 'fake=1/4', '--json'],
        ...['--concurrency', `${CONCURRENCY}`, ...flags],
      ),
    runs: async () => (await thinksteps.run('runs', 'list', '--json')).json.runs,
    expected: rows.map((row) => ({
      ...row,
      prediction: row.text.includes('tricky') ? other[row.label] : row.label,
    })),
    written: (name) =>
      readFileSync(join(thinksteps.cwd, name), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}
