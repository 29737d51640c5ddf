import { expect, test } from 'vitest';
import { openRun } from '../../../lib/engine/run-kind.ts';
import { graphOf } from '../../../lib/features/script/inspect-graph.ts';
import { nodeOf } from '../../../lib/features/script/inspect-node.ts';
import { promptOf } from '../../support/fake-provider.ts';
import { rowsOf, testHarness, writeJsonl } from '../../support/harness.ts';

/** A model that replies with the first line of the first message. */
const parrot = ({ messages }) => messages[0].content.split('\n')[0];
const scriptRun = (script, input, more = {}) => ({
  command: 'script run',
  script,
  inputs: { input },
  ...more,
});

test('each type is read from a reply as a model words it', async () => {
  const { request, meter } = await testHarness(parrot);
  const cases = [
    ['"yes/no"', 'Yes, it does.', 'yes'],
    ['"yes/no"', '{"answer": "no"}', 'no'],
    ['"low|high"', 'Answer: **High**', 'high'],
    ['{(input)}', 'tea pot', 'Tea pot'],
    ['"number"', 'About 2,400 dollars.', '2400'],
    ['"number"', '0.0000001', '0.0000001'],
    ['"date"', '3 March 2025', '2025-03-03'],
    ['"[text]"', '["Peru", "Chile"]', '["Peru","Chile"]'],
    ['"[{n: number, paid: yes/no}]"', '[{"n": "$5", "paid": true}]', '[{"n":"5","paid":"yes"}]'],
    ['"{who: text, n: number}"', '{"n": 2, "who": "Ann"}', '{"who":"Ann","n":"2"}'],
  ];
  const steps = cases.map(([type, reply], i) => `(${i})=LLM(${JSON.stringify(reply)}, as=${type})`);
  const all = `(99)=TEXT("${cases.map((_, i) => `{(${i})}`).join('\\n')}\\n{(9)}[who]")`;
  const { result } = await request(scriptRun([...steps, all].join('\n'), '[Mug, Tea pot]'));

  expect(result.answer.split('\n')).toEqual([...cases.map(([, , output]) => output), 'Ann']);
  expect(meter.requests).toHaveLength(cases.length);
});

test('a reply that cannot be read is asked for once more, and then fails its row alone', async () => {
  const { request, store } = await testHarness((body) =>
    body.messages.length > 1 && parrot(body) === 'Hmm' ? 'no' : parrot(body),
  );
  const rows = {
    file: writeJsonl([
      { text: '[yes, Hmm]' },
      { text: '[yes, I have no idea]' },
      { text: '["No, I cannot tell."]' },
    ]),
  };
  const script = '(0)=EACH({(input)}, "{(item)}", as="yes/no")\n(1)=COUNT({(0)}, "yes")';
  const { runId } = await request({ command: 'script run', script, rows });

  expect(await rowsOf(store, runId)).toMatchObject([
    { output: '1' },
    { output: null, error: expect.stringMatching(/Step \(0\).*asked twice.*no idea/) },
    { output: null, error: expect.stringMatching(/asked twice.*cannot tell/) },
  ]);
  const { calls } = await nodeOf(await openRun(store, runId), 0, {});
  expect(calls.map(({ reply }) => reply)).toEqual(['yes', 'Hmm', 'no']);
});

const ESCALATING = `(0)=LLM("easy {(input)}")
(1)=EACH({(input)}, "hard {(item)}", model="teacher")
(2)=LLM("{(input)}", as="yes/no")
(3)=IF({(2)}, {(1)}, {(0)})`;

test('a step can name the teacher, and an untaken branch makes no call', async () => {
  const { request, meter, store } = await testHarness(parrot);
  const sent = () => meter.requests.splice(0).map((body) => `${body.model}: ${parrot(body)}`);

  expect((await request(scriptRun(ESCALATING, 'yes'))).result.answer).toBe('["hard yes"]');
  expect(sent()).toEqual(['fake-student: yes', 'fake-teacher: hard yes']);
  const { runId, result } = await request(scriptRun(ESCALATING, 'no'));
  expect([result.answer, sent()]).toEqual(['easy no', ['fake-student: no', 'fake-student: easy no']]);

  const open = await openRun(store, runId);
  expect((await graphOf(open, {})).nodes.find(({ step }) => step === 1).state).toBe('skipped');
  expect((await nodeOf(open, 1, {})).calls).toEqual([]);
});

test('a condition that fails runs neither branch, and is the fault', async () => {
  const { request, meter } = await testHarness(parrot);
  const { error } = await request(scriptRun(ESCALATING.replace(', as="yes/no"', ''), 'Perhaps'));
  expect([error.code, meter.requests.map(promptOf)]).toEqual(['bad_value', ['Perhaps']]);
});

test("the estimate counts the teacher's steps, both branches and every follow-up", async () => {
  const { client } = await testHarness();
  const { estimate } = await client.estimate(scriptRun(ESCALATING, 'yes'));
  const calls = (bill) => Object.fromEntries(bill.models.map(({ role, calls }) => [role, calls]));
  expect(calls(estimate.worst)).toEqual({ teacher: 3, student: 3 });
  expect(calls(estimate.likely).student).toBe(2);
});

test('a prompt that is sent twice has its cost shown once', async () => {
  const { request, store } = await testHarness(parrot);
  const { runId, cost } = await request(
    scriptRun('(0)=LLM("b")\n(1)=EACH({(input)}, "{(item)}")', '[a, a, b]'),
  );
  const open = await openRun(store, runId);
  const calls = [...(await nodeOf(open, 0, {})).calls, ...(await nodeOf(open, 1, {})).calls];

  expect(calls.map(({ repeated }) => repeated)).toEqual([undefined, undefined, true, true]);
  expect(calls.reduce((sum, { usd = 0 }) => sum + usd, 0)).toBeCloseTo(cost.usd, 9);
});
