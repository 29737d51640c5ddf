import { expect, test } from 'vitest';
import { digest } from '../../../lib/digest.ts';
import { BASELINES } from '../../../lib/features/experiment/baselines/baseline.ts';
import { readScore } from '../../../lib/features/experiment/baselines/prompts.ts';
import { runBaseline } from '../../../lib/features/experiment/baselines/run.ts';
import { generateProblems } from '../../../lib/lwt/problems/generate.ts';
import { isRight } from '../../../lib/lwt/problems/score.ts';
import { readPrompt, solverReply } from '../../support/fake-solver.ts';

const student = (reply) => async (question) => ({
  text: reply({ ...question, ...readPrompt(question.messages) }),
  cutOff: false,
});

const add = (method, ask) => runBaseline(method, 'large-digits', '1234+8766', ask);

test('CoT-SC takes the majority of five samples, whatever their form', async () => {
  const replies = ['Answer: 7', 'Answer: 10,000', 'No idea, sorry', 'Answer: **10000**', 'No idea, sorry'];
  const ask = student(({ sample, temperature }) => (temperature > 0 ? replies[sample] : ''));
  expect(await add('cot-sc', ask)).toBe('10000');
});

test('CoT-SC settles a tie by sample number, not by which reply came first', async () => {
  const ask = async ({ sample }) => {
    for (let turn = sample; turn < 5; turn++) await new Promise(setImmediate);
    return { text: String(sample), cutOff: false };
  };
  expect(await add('cot-sc', ask)).toBe('0');
});

test("ToT follows the student's scores against the majority, and against the truth", async () => {
  const ask = student(({ kind, sample, proposed }) => {
    if (kind === 'score') return `Score: ${proposed === '7' ? 9 : 2}`;
    return kind === 'solve' && sample === 3 ? '7' : '10000';
  });
  expect(await add('tot', ask)).toBe('7');
});

test('ToT falls back on votes when no score can be read', async () => {
  const ask = student(({ kind, sample }) => (kind === 'solve' ? String(Math.min(sample, 2)) : 'Hm.'));
  expect(await add('tot', ask)).toBe('2');
});

test("ToT's second round improves on its first", async () => {
  const ask = student(({ kind, proposed = 0 }) =>
    kind === 'score' ? proposed : String(Number(proposed) + 1),
  );
  expect(await add('tot', ask)).toBe('3');
});

test('GoT improves each part and each merge', async () => {
  const ask = student(({ kind, messages }) => (kind === 'solve' ? '777' : solverReply(messages)));
  expect(await add('got', ask)).toBe('10000');
});

test('with a student that is wrong two times in five, votes and scores each help', {
  tags: 'slow',
}, async () => {
  const problems = generateProblems('large-digits', { size: 16, count: 200, seed: 0 });
  async function score(method, judges = true) {
    const ask = student(({ kind, messages, sample = 0 }) => {
      if (kind === 'score') return judges ? solverReply(messages) : 'Score: 5';
      const roll = Number.parseInt(digest([messages, sample]).slice(0, 8), 16);
      return roll % 5 < 2 ? `Answer: ${roll}` : solverReply(messages);
    });
    let right = 0;
    for (const { query, answer } of problems) {
      right += isRight('large-digits', await runBaseline(method, 'large-digits', query, ask), answer);
    }
    return right / problems.length;
  }
  const cot = await score('cot');
  expect(cot).toBeLessThan(0.7);
  expect(await score('cot-sc')).toBeGreaterThan(cot + 0.2);
  expect(await score('tot')).toBeGreaterThan(0.98);
  expect(await score('got')).toBeGreaterThan((await score('got', false)) + 0.2);
});

test.each(BASELINES)(
  '%s gives null for cut-off or unreadable replies, and passes errors on',
  async (method) => {
    expect(await add(method, async () => ({ text: 'Answer: 100', cutOff: true }))).toBeNull();
    expect(await add(method, async () => ({ text: 'I cannot say', cutOff: false }))).toBeNull();
    await expect(add(method, () => Promise.reject(new Error('Out of budget')))).rejects.toThrow(
      'Out of budget',
    );
  },
);

test.each([
  ['Step 3 is off.\nScore: 2', 2],
  ['**Score:** 8/10', 8],
  ['Score: 10 (surely right)', 10],
  ['The score is 7.5 out of 10.', 7.5],
  ['0', 0],
  ['Score: 85', undefined],
  ['Answer: 7 is wrong', undefined],
])('reads the score in %j', (reply, score) => {
  expect(readScore(reply)).toBe(score);
});
