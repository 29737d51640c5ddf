import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ENTRY } from './support/cli.ts';
import { classesOf, kindOf, toyModels } from './support/fake-models.ts';
import { startProvider } from './support/fake-provider.ts';
import { quickCli } from './support/quick-cli.ts';

const COMMANDS = [...readFileSync('README.md', 'utf8').matchAll(/^npx thinksteps (.*?)(?: +#.*)?$/gm)].map(
  ([, line]) => line.replaceAll("'", '').split(/ +/),
);

async function checkout() {
  const provider = await startProvider((body) => {
    if (kindOf(body) === 'script') return readFileSync('examples/reviews.lwt', 'utf8');
    if (kindOf(body) === 'step') return 'yes';
    return ['plain', 'guided'].includes(kindOf(body)) ? `Answer: ${classesOf(body)[0]}` : toyModels(body);
  });
  onTestFinished(() => provider.stop());
  const env = { OPENAI_BASE_URL: provider.url };
  const harness = quickCli(env);
  cpSync('examples', join(harness.cwd, 'examples'), { recursive: true });
  return { ...harness, env };
}

test('the demo ends with the steps, a before and after, the script, the answer and the cost', async () => {
  const { cwd, env } = await checkout();
  mkdirSync(join(cwd, 'dist', 'bin'), { recursive: true });
  symlinkSync(ENTRY, join(cwd, 'dist', 'bin', 'thinksteps.js'));
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/demo.mjs'], { cwd, env });
  expect(stdout).toMatch(/Steps\n.*Before \(plain\) +After \(taught\).*Script\n.*Answer\n +4\n.*Cost/s);
});

test("the README's commands run, in order", async () => {
  const { run, start } = await checkout();
  expect(COMMANDS.map(([command]) => command)).toEqual(
    expect.arrayContaining(['teach', 'classify', 'solve', 'experiment']),
  );
  for (const command of COMMANDS) {
    if (command[0] !== 'serve') expect(await run(...command)).toMatchObject({ status: 0 });
    else await expect.poll(start(...command, '--port', '0').stderr, { timeout: 60_000 }).toContain('http://');
  }
});
