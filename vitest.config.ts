import { defineConfig } from 'vitest/config';

/** No test may reach a real AWS account or model provider, whatever the developer's shell holds. */
const env = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_REGION: 'us-east-1',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: '1',
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
};

/** Suites that need more than Node: the public data sets, Python tools, a model download, Chromium, the registry. */
const apart = ['shared', 'judges', 'model', 'browser', 'package'];

export default defineConfig({
  test: {
    // The default leaves a core idle, which on two cores is half of them.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          env,
          include: ['test/**/*.test.ts'],
          exclude: apart.map((name) => `test/${name}/**`),
          globalSetup: 'test/support/build-cli.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      ...apart.map((name) => ({
        test: {
          name,
          env,
          include: [`test/${name}/**/*.test.ts`],
          globalSetup: name === 'browser' ? 'test/browser/setup.ts' : 'test/support/build-cli.ts',
          testTimeout: 600_000,
          hookTimeout: 900_000,
        },
      })),
    ],
  },
});
