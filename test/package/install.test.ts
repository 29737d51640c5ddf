import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DEFAULT_EMBEDDED_MODEL } from '../../lib/models/providers/embedded/catalog.ts';
import { blocksOf, guideModels, paste } from '../guides/guides.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { startProvider } from '../support/fake-provider.ts';
import { size } from '../support/size.ts';

const ROOT = resolve('.');
const folder = mkdtempSync(join(tmpdir(), 'thinksteps-package-'));
const provider = await startProvider(toyModels);
const env = { ...process.env, OPENAI_BASE_URL: provider.url };
const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 })).stdout;

afterAll(async () => {
  await provider.stop();
  rmSync(folder, { recursive: true, force: true });
});

/** Packing builds, so it is done in a clone: other suites may be reading this checkout's build. */
async function pack() {
  const clone = join(folder, 'clone');
  await run(folder, 'git', 'clone', '--quiet', ROOT, clone);
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
  return join(clone, (await run(clone, 'npm', 'pack', '--silent')).trim().split('\n').at(-1));
}

/** Both are of the last commit. A git URL takes minutes, since npm installs the development tools to build it. */
const SOURCES = { 'npm pack': await pack(), 'a git URL': `git+file://${ROOT}` };

/** The embedded model's GPU builds are 600 MB that it never loads on Linux, so its CPU build stands in. */
const { optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const overrides = Object.fromEntries(
  ['cuda', 'cuda-ext', 'vulkan'].map((gpu) => [
    `@node-llama-cpp/linux-x64-${gpu}`,
    `npm:@node-llama-cpp/linux-x64@${optionalDependencies['node-llama-cpp']}`,
  ]),
);

describe.each(size({ small: ['npm pack'], full: Object.keys(SOURCES) }))('installed from %s', (source) => {
  const app = join(folder, source.replaceAll(' ', '-'));
  const bin = join(app, 'node_modules', '.bin', 'thinksteps');
  const write = (name, text) => writeFileSync(join(app, name), text);

  beforeAll(async () => {
    mkdirSync(app);
    write('package.json', JSON.stringify({ type: 'module', overrides }));
    await run(app, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', SOURCES[source]);
    write(
      'train.jsonl',
      toyRows(['ant', 'bee'], 9)
        .map((row) => JSON.stringify(row))
        .join('\n'),
    );
  });

  test('the CLI teaches and solves, without the CDK', async () => {
    expect(existsSync(join(app, 'node_modules', 'aws-cdk-lib'))).toBe(false);
    await run(app, bin, 'teach', 'train.jsonl', '--method', 'prts', '--out', 'steps.json');
    expect(readFileSync(join(app, 'steps.json'), 'utf8')).toContain('Mind bee.');
    expect(JSON.parse(await run(app, bin, 'solve', 'a b', '--json')).result.answer).toBe('A A-B');
  });

  test('serve gives the API and the console', async () => {
    const server = spawn(bin, ['serve', '--port', '0'], {
      cwd: app,
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    onTestFinished(() => void server.kill('SIGKILL'));
    const [url] = /http:\S+?:\d+/.exec(String(await once(server.stderr, 'data')));
    expect((await (await fetch(`${url}/v1/runs`)).json()).runs).toHaveLength(2);
    const page = await (await fetch(url)).text();
    expect((await fetch(new URL(/src="([^"]+)"/.exec(page)[1], url))).headers.get('content-type')).toContain(
      'javascript',
    );
  });

  test('the first guide runs, on the examples that the package holds', async () => {
    const models = await startProvider(guideModels);
    onTestFinished(() => models.stop());
    const install = blocksOf('README.md').find((block) => block.startsWith('npm install'));
    const commands = [
      install.replace(/^npm install.*\n/, ''),
      ...blocksOf('docs/guides/label-a-spreadsheet.md'),
    ];
    // In a folder of its own, so that its files and runs do not meet the other tests'.
    const cwd = join(app, 'guide');
    mkdirSync(cwd);
    symlinkSync(join(app, 'node_modules'), join(cwd, 'node_modules'));
    const printed = await paste(commands.join(''), { cwd, env: { ...env, OPENAI_BASE_URL: models.url } });
    expect(printed).toMatch(/Wrote steps\.json.*Wrote labelled\.xlsx.*Wrote to-label\.csv/s);
  });

  test.runIf(source === 'npm pack')(
    'without the optional packages, what needs one says how to add it',
    async () => {
      const install = (...names) =>
        run(
          app,
          'npm',
          'install',
          '--omit=optional',
          '--no-audit',
          '--no-fund',
          '--prefer-offline',
          ...names,
        );
      const failure = (...args) => run(app, bin, ...args).then(JSON.stringify, ({ stderr }) => stderr);
      await install();
      expect(existsSync(join(app, 'node_modules', 'node-llama-cpp'))).toBe(false);
      write(
        'service.js',
        `import { loadClassifier } from 'thinksteps';
      console.log((await (await loadClassifier('steps.json'))('bee tricky')).label);`,
      );
      expect(await run(app, process.execPath, 'service.js')).toBe('bee\n');

      const classify = ['classify', 'train.jsonl', '--steps', 'steps.json', '--out', 'out.jsonl'];
      const [, sqlite] = /"npm install --omit=optional (\S+)"/.exec(await failure(...classify));
      await install(sqlite);
      await run(app, bin, ...classify);
      expect(await failure(...classify, '--student', DEFAULT_EMBEDDED_MODEL)).toContain('--include=optional');
    },
  );

  test('the library and the construct compile against their types, and run', async () => {
    // What a CDK app in TypeScript would have of its own.
    for (const name of ['aws-cdk-lib', 'constructs'])
      symlinkSync(join(ROOT, 'node_modules', name), join(app, 'node_modules', name));
    write(
      'app.ts',
      `import { App, Stack } from 'aws-cdk-lib';
      import { connect, loadClassifier } from 'thinksteps';
      import { Thinksteps } from 'thinksteps/cdk';

      const label: string | null = (await (await loadClassifier('steps.json'))('bee tricky')).label;
      const client = await connect();
      // @ts-expect-error The types know which commands there are.
      const refusal = await client.estimate({ command: 'sing' }).catch((error) => error.code);
      await client.close();
      const app = new App({ outdir: 'cdk.out' });
      new Thinksteps(new Stack(app, 'Mine'), 'Thinksteps');
      const machines = JSON.stringify(app.synth().stacks[0].template).includes('AWS::StepFunctions::StateMachine');
      console.log(JSON.stringify([label, refusal, machines]));`,
    );
    const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules', '@types'), '--skipLibCheck'];
    await run(
      app,
      join(ROOT, 'node_modules', '.bin', 'tsc'),
      'app.ts',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2023',
      ...types,
    );
    expect(JSON.parse(await run(app, process.execPath, 'app.js'))).toEqual(['bee', 'invalid_request', true]);
  });
});

test('publint finds nothing', async () => {
  expect(await run(ROOT, 'npx', 'publint', '--strict', SOURCES['npm pack'])).toContain('All good');
});
