import { expect, test } from 'vitest';
import { quickCli } from '../../support/quick-cli.ts';

test.each([
  ['gpt-6-luna', 1],
  ['anthropic/claude-haiku-4-5', 5],
  ['bedrock/us.amazon.nova-micro-v1:0', 5],
])('the dry run of --confidence with %s counts %i calls a row', async (student, calls) => {
  const { run } = quickCli({
    OPENAI_BASE_URL: '',
    OPENAI_API_KEY: 'k',
    ANTHROPIC_API_KEY: 'k',
    AWS_REGION: 'us-east-1',
  });
  const file = new URL('../../../examples/helpdesk/new.csv', import.meta.url).pathname;
  const flags = ['--labels', 'a,b', '--confidence', '--dry-run', '--json'];
  const { json } = await run('classify', file, '--student', student, ...flags);
  expect(json.estimate.likely.calls).toBe(16 * calls);
});
