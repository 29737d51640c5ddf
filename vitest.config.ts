import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { DIALECTS } from './lib/models/providers/openai/dialects.ts';
import { FULL } from './test/support/size.ts';

/** No test may reach a real AWS account or model provider, whatever the developer's shell holds. */
const env = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_REGION: 'us-east-1',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: '1',
  // The Python tools are installed uncompiled, and would otherwise be compiled at every start.
  PYTHONDONTWRITEBYTECODE: '',
  // NumPy's threads would spin while other suites have the cores.
  OPENBLAS_NUM_THREADS: '1',
  ...Object.fromEntries(
    Object.values(DIALECTS)
      .flatMap(({ urlVariable, keyVariables }) => [urlVariable, ...keyVariables])
      .map((variable) => [variable, '']),
  ),
};

/** Suites that need more than Node: bash and curl, the public data sets, Python tools, a model, llama.cpp, Chromium, the registry. */
const apart = ['guides', 'shared', 'conformance', 'model', 'server', 'browser', 'package'];

const BUILD_CLI = 'test/support/build-cli.ts';
const BUILDS = {
  guides: BUILD_CLI,
  conformance: BUILD_CLI,
  model: BUILD_CLI,
  server: BUILD_CLI,
  browser: 'test/browser/setup.ts',
};

/** Whether the tests that are tagged `slow` run. */
const SLOW = FULL || Boolean(process.env.TEST_SLOW);

const unitFiles = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => `test/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && !apart.includes(path.split('/')[1]));
const holding = (text: string) => unitFiles.filter((path) => readFileSync(path, 'utf8').includes(text));
const mocking = holding('vi.mock(');
/** A file whose tests are all skipped would still be loaded, and loading is what makes these slow. */
const skipped = SLOW ? [] : holding('@module-tag slow');

const unit = {
  // The CDK's own check of a template takes seconds to load. `npm run synth` makes it.
  env: { ...env, CDK_VALIDATION: 'false' },
  tags: [{ name: 'slow', description: 'Takes over half a second, so `npm test` skips it.', skip: !SLOW }],
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // With the default of 16 MB, collecting short-lived garbage is a large part of a run's time.
  execArgv: ['--max-semi-space-size=64'],
};

export default defineConfig({
  test: {
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    // Otherwise each project, and each run, compiles the source again.
    experimental: { fsModuleCache: true },
    projects: [
      {
        test: {
          ...unit,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...apart.map((name) => `test/${name}/**`), ...mocking, ...skipped],
          // Files share a process, so that the source is loaded and optimised once, not once a file.
          isolate: false,
          setupFiles: 'test/support/restore.ts',
          globalSetup: BUILD_CLI,
        },
      },
      // A module can be mocked only before it is loaded, so each of these files has a process to itself.
      { test: { ...unit, name: 'unit-mocked', include: mocking, exclude: skipped } },
      ...apart.map((name) => ({
        test: {
          name,
          env,
          include: [`test/${name}/**/*.test.ts`],
          globalSetup: BUILDS[name],
          testTimeout: 600_000,
          hookTimeout: 900_000,
        },
      })),
    ],
  },
});
