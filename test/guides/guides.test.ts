import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { cli, ENTRY } from '../support/cli.ts';
import { kindOf } from '../support/fake-models.ts';
import { startProvider } from '../support/fake-provider.ts';
import { blocksOf, guideModels, paste } from './guides.ts';

/** What each guide's commands must print. */
const PRINTED = {
  'answer-over-http.md': /"answer":"bug".*\nbug \{ inputTokens/s,
  'extract-fields.md': /total +100\.0%.*Wrote read\.csv/s,
  'gate-and-nightly.md': /Wrote baseline\.json.*0 3 \* \* \*/s,
  'label-a-spreadsheet.md': /Wrote steps\.json.*Wrote labelled\.xlsx.*Wrote to-label\.csv/s,
  'reproduce-the-papers.md': /Method .* Mean.*Wrote report\.html, table\.tex/s,
  'serve-from-aws.md': /"answer":"\w+".*"procedure":"helpdesk"/,
  'solve-with-a-script.md': /Ben, Carla, Ann.*Wrote parcels\.csv/s,
};

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await promisify(server.close.bind(server))();
  return port;
}

/** A folder with the examples, in which `npx thinksteps` is the CLI under test and `aws` prints nothing. */
async function checkout(models = guideModels) {
  const provider = await startProvider(models);
  onTestFinished(() => provider.stop());
  const { cwd, env, start } = cli({ OPENAI_BASE_URL: provider.url });
  cpSync('examples', join(cwd, 'examples'), { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(process.cwd(), join(cwd, 'node_modules', 'thinksteps'));
  const bin = join(cwd, 'bin');
  mkdirSync(bin);
  const programs = { npx: `shift; exec "${process.execPath}" "${ENTRY}" "$@"`, aws: '' };
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return { cwd, start, env: { ...env, PATH: `${bin}:${process.env.PATH}` } };
}

test.each(readdirSync('docs/guides'))('%s can be pasted from top to bottom', async (guide) => {
  const { cwd, env } = await checkout();
  const port = await freePort();
  // The conformance suite deploys. Here a local server stands where the deployment would.
  const server = `npx thinksteps serve &
    URL=http://127.0.0.1:8484 AWS_REGION=us-east-1 AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test
    curl -s --retry 10 --retry-connrefused -o /dev/null $URL\n`;
  const commands = blocksOf(join('docs/guides', guide))
    .filter((block) => !block.includes('aws s3'))
    .map((block) => (block.includes('npx cdk') ? server : block))
    .join('')
    .replaceAll('thinksteps serve', `thinksteps serve --port ${port}`)
    .replaceAll(':8484', `:${port}`);
  expect(await paste(commands, { cwd, env })).toMatch(PRINTED[guide]);
});

test('the demo ends with the steps, a before and after, the script, the answer and the cost', async () => {
  const script = readFileSync('examples/reviews.lwt', 'utf8');
  const { cwd, env } = await checkout((body) => (kindOf(body) === 'script' ? script : guideModels(body)));
  mkdirSync(join(cwd, 'dist', 'bin'), { recursive: true });
  symlinkSync(ENTRY, join(cwd, 'dist', 'bin', 'thinksteps.js'));
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/demo.mjs'], { cwd, env });
  expect(stdout).toMatch(/Steps\n.*Before \(plain\) +After \(taught\).*Script\n.*Answer\n +4\n.*Cost/s);
});

test('--version prints the version that the changelog opens with', async () => {
  const { stdout } = await cli().run('--version');
  expect(stdout).toBe(`${/^## (.*)/m.exec(readFileSync('CHANGELOG.md', 'utf8'))[1]}\n`);
});
