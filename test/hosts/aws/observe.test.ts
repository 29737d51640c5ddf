import { inspect } from 'node:util';
import { Metrics } from '@aws-lambda-powertools/metrics';
import middy from '@middy/core';
import { expect, test } from 'vitest';
import { observing } from '../../../lambdas/aws-observe.ts';
import { OutOfTime, RunHalted } from '../../../lib/models/errors.ts';

async function fail(error) {
  const lines = [];
  const logger = Object.fromEntries(
    ['info', 'error'].map((level) => [level, (...line) => lines.push([level, ...line])]),
  );
  const handler = middy()
    .use(observing(logger, new Metrics({ namespace: 'Test' })))
    .handler(() => Promise.reject(error));
  const thrown = await handler({ at: { runId: 'r1' }, error: { Cause: 'private' } }, {}).catch((e) => e);
  return { thrown, lines };
}

test("an error leaves with its name and frames, and none of a user's text", async () => {
  const error = new SyntaxError('"private\n    at private" is not JSON', { cause: new Error('private') });
  const { thrown, lines } = await fail(Object.assign(error, { row: 'private' }));
  expect(thrown).toMatchObject({ name: 'SyntaxError', stack: expect.stringContaining('observe.test.ts') });
  expect(lines).toMatchObject([['error', 'SyntaxError', { at: { runId: 'r1' } }]]);
  expect(inspect([thrown, lines], { depth: null })).not.toContain('private');
});

test('the errors that Retry tells apart keep their names, and are not logged as faults', async () => {
  for (const error of [new OutOfTime(), new RunHalted('budget_reached', 'private')]) {
    const { thrown, lines } = await fail(error);
    expect([thrown.name, lines[0][0]]).toEqual([error.name, 'info']);
    expect(inspect(thrown)).not.toContain('private');
  }
});

test("AWS's own errors keep their message", async () => {
  const { thrown } = await fail(Object.assign(new Error('Not authorized.'), { $metadata: {} }));
  expect(thrown.message).toBe('Not authorized.');
});
