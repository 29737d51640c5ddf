import { expect, test } from 'vitest';
import { kindOf, toyStep } from '../../support/fake-models.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { rowsOf, testHarness, writeJsonl } from '../../support/harness.ts';

/** The task is to shout a query's last word. Every fourth query has only one word. */
const queries = (count, name) =>
  Array.from({ length: count }, (_, i) => ({
    query: `${i % 4 === 0 ? '' : 'then '}${name}${i}x`,
    answer: `${name}${i}x`.toUpperCase(),
  }));
const shouting = (index) => `(0)=LLM("Words: {(input)}")\n(1)=LLM("Shout: {(0)}[${index}]")`;

function teacher(body) {
  if (body.model === 'fake-student') return toyStep(promptOf(body));
  if (kindOf(body) === 'initial') return `Here:\n\`\`\`\n${shouting(0)}\n\`\`\``;
  if (kindOf(body) === 'analysis') return 'Step (1) takes the first word.';
  // One candidate does not parse, one fails on queries of one word, and one is sound.
  return promptOf(body).includes('Change only')
    ? '(0)=LLM("{(9)}")'
    : shouting(promptOf(body).includes('Split that') ? '-1:][0' : -2);
}

test('a script with one wrong step is repaired, and then holds on rows that it never saw', {
  tags: 'slow',
}, async () => {
  const { request, meter, store } = await testHarness(teacher);
  const { status, result } = await request({
    command: 'script teach',
    train: { file: writeJsonl(queries(60, 'w')) },
  });

  expect(status).toBe('succeeded');
  expect(result.initialSteps).toBe(shouting(0));
  expect(result.steps).toBe(shouting('-1:][0'));
  expect(result.validation).toMatchObject({ rows: 18, best: 'pass 1', verdict: 'helped' });
  // The teacher reads the failed row's nodes.
  expect(promptOf(meter.requests.find((body) => kindOf(body) === 'analysis'))).toMatch(
    /\(0\) gave: .*"then".*\(1\) gave: THEN/s,
  );

  const unseen = queries(20, 'new');
  const { runId } = await request({
    command: 'script run',
    script: result.steps,
    rows: { file: writeJsonl(unseen) },
  });
  expect((await rowsOf(store, runId)).map(({ output }) => output)).toEqual(
    unseen.map(({ answer }) => answer),
  );
});

test('a first script that does not parse gets its fault back, once', async () => {
  const { request, meter } = await testHarness(() => '(0)=LLM("{(9)}")');
  const { status, error } = await request({
    command: 'script teach',
    train: { file: writeJsonl(queries(8, 'w')) },
  });

  expect([status, error.code]).toEqual(['failed', 'no_steps']);
  expect(meter.requests.map(promptOf)).toEqual([
    expect.not.stringContaining('Line 1'),
    expect.stringContaining('Line 1'),
  ]);
});

test('tags in another order are right, unless their order is said to count', async () => {
  const { request, meter } = await testHarness((body) =>
    body.model === 'fake-student' ? '["urgent", "billing", "refund"]' : '(0)=LLM("{(input)}", as="[text]")',
  );
  const rows = Array.from({ length: 4 }, (_, i) => ({
    query: `Message ${i}`,
    answer: ['billing', 'refund', 'urgent'],
  }));
  const teach = { command: 'script teach', train: { file: writeJsonl(rows) }, attempts: 1, passes: 1 };

  expect((await request(teach)).status).toBe('succeeded');
  expect(meter.requests.map(kindOf)).not.toContain('analysis');
  await request({ ...teach, multiLabel: false });
  expect(meter.requests.map(kindOf)).toContain('analysis');
});
