import { describe, expect, test } from 'vitest';
import { BASELINES } from '../../../lib/features/experiment/baselines/baseline.ts';
import { baselineCalls, taskPromptOf } from '../../../lib/features/experiment/baselines/estimate.ts';
import { MERGE } from '../../../lib/features/experiment/baselines/merges.ts';
import { SOLVE, SOLVE_PART } from '../../../lib/features/experiment/baselines/modules.ts';
import { solvePrompt, WORKED } from '../../../lib/features/experiment/baselines/prompts.ts';
import { runBaseline } from '../../../lib/features/experiment/baselines/run.ts';
import { DEFAULT_SIZE, generateProblems } from '../../../lib/lwt/problems/generate.ts';
import { PROBLEM_NAMES } from '../../../lib/lwt/problems/problem.ts';
import { isRight } from '../../../lib/lwt/problems/score.ts';
import { mostTokens, sizeOf } from '../../../lib/models/cost.ts';
import { readPrompt, solverReply } from '../../support/fake-solver.ts';

async function run(method, name, query, reply = solverReply) {
  const questions = [];
  const output = await runBaseline(method, name, query, async (question) => {
    questions.push(question);
    return { text: reply(question.messages), cutOff: false };
  });
  return { output, questions };
}

/** Never gives the same answer twice, which makes every search as wide as it can be. */
function fickle(name, length = 1) {
  let calls = 0;
  return (messages) => {
    const number = `7${String(++calls).padStart(length, '0')}7`;
    if (readPrompt(messages).kind === 'score') return `Score: ${calls % 11}`;
    return `Answer: ${['keywords', 'sorting', 'intersection'].includes(name) ? `["${number}"]` : number}`;
  };
}

const sum = (items, each) => items.reduce((total, item) => total + each(item), 0);

describe.each(PROBLEM_NAMES)('%s', (name) => {
  const [problem] = generateProblems(name, { size: 2 * DEFAULT_SIZE[name], count: 1, seed: 3 });

  test.each(BASELINES)('%s is always right with a perfect student', async (method) => {
    for (const size of [2, 3, 7, 32]) {
      for (const { query, answer } of generateProblems(name, { size, count: 10, seed: 0 })) {
        const { output } = await run(method, name, query);
        expect(isRight(name, output, answer), `${query} gave ${output}`).toBe(true);
      }
    }
  });

  test.each(BASELINES)('%s neither shows nor finds an answer that the student never gave', async (method) => {
    const { output, questions } = await run(method, name, problem.query, fickle(name));
    expect(isRight(name, output, problem.answer)).toBe(false);
    for (const { messages } of questions) {
      const { proposed } = readPrompt(messages);
      const shown = messages.filter(({ role }) => role === 'assistant').map(({ content }) => content);
      expect(isRight(name, proposed ?? '', problem.answer)).toBe(false);
      for (const example of shown) expect(taskPromptOf(method, name)).toContain(example);
    }
  });

  test.each(BASELINES)('%s reaches its most calls and keeps within its most tokens', async (method) => {
    const bytes = Buffer.byteLength(problem.query);
    const calls = baselineCalls(method, name, bytes);
    const { questions } = await run(method, name, problem.query, fickle(name, 2 * bytes + 58));
    expect(questions).toHaveLength(sum(calls, ({ most }) => most));
    expect(sum(questions, ({ messages }) => mostTokens(sizeOf(messages)))).toBeLessThanOrEqual(
      sum(calls, ({ most, size, quotes }) => most * (mostTokens(size) + (quotes?.most ?? 0))),
    );
    const caps = (items) => new Set(items.map(({ replyTokens }) => replyTokens));
    expect(caps(questions)).toEqual(caps(calls));
  });

  test('every example has the right answer, and true sums in its working', () => {
    for (const module of [SOLVE[name], SOLVE_PART[name], MERGE[name]]) {
      for (const { query, working, answer } of module.examples) {
        expect(readPrompt(solvePrompt(module, query, WORKED)).answer).toBe(answer.replaceAll(', ', ','));
        for (const [, left, right] of working.matchAll(/([-+*/\d.]+) = ([-\d.]+)/g)) {
          expect(new Function(`return ${left}`)()).toBeCloseTo(Number(right), 5);
        }
      }
    }
  });

  test('each method asks in its own way', async () => {
    const asked = [];
    for (const method of BASELINES)
      asked.push(JSON.stringify((await run(method, name, problem.query)).questions));
    expect(new Set(asked).size).toBe(BASELINES.length);
    const lengths = ['zero-shot', 'few-shot', 'cot', 'got'].map(
      (method) => taskPromptOf(method, name).length,
    );
    expect(lengths).toEqual([...new Set(lengths)].sort((a, b) => a - b));
  });
});

test.each([
  ['large-digits', '99999999+1', '100000000'],
  ['large-digits', '10000001 + 20000002', '30000003'],
  ['large-digits', '5+7', '12'],
  ['arithmetic', '1-2-3-4*5-6', '-30'],
  ['arithmetic', '2*3*4/8', '3'],
  ['arithmetic', '1/3+1/3+1/3+1/3', '1.33'],
  ['intersection', '[1, 2, 3, 4] []', '[]'],
  ['sorting', "['3','1','2','1']", '[1, 1, 2, 3]'],
])('GoT splits %s %s validly', async (name, query, answer) => {
  expect(isRight(name, (await run('got', name, query)).output, answer)).toBe(true);
});

test.each(['2*(3+4)-1', '2*-3'])('GoT leaves %s whole', async (query) => {
  const { questions } = await run('got', 'arithmetic', query, () => '1');
  expect(new Set(questions.map(({ messages }) => readPrompt(messages).query))).toEqual(new Set([query]));
});
