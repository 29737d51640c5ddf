import { expect, test } from 'vitest';
import { answer } from '../../lib/procedures/answer.ts';
import { topicRows } from '../support/fake-student.ts';

const TASK = { task: 'Which?', labels: ['ant', 'bee'] };
const reply = (...tokens) => ({
  text: tokens.map(([token]) => token).join(''),
  logprobs: tokens.map(([token, probability]) => ({ token, logprob: Math.log(probability) })),
});
const confidenceOf = async (given) =>
  (await answer({ ...TASK, confidence: true }, 'x', async () => given)).confidence;

test('confidence is the probability of the answer alone, and not of the words around it', async () => {
  const reasoned = reply(
    ['Not the answer: bee.\n', 0.1],
    ['Answer:', 0.2],
    [' a', 0.8],
    ['nt', 0.5],
    ['\nDone.', 0.3],
  );
  expect(await confidenceOf(reasoned)).toBeCloseTo(0.4);
  expect(await confidenceOf(reply(['bee', 0.7]))).toBeCloseTo(0.7);
  expect(await confidenceOf(reply(['No idea.', 0.9]))).toBe(0);
});

test('without log probabilities it is the agreement of four more samples with the answer', async () => {
  const ask = async (_, { temperature, sample }) => ({ text: temperature && sample > 0 ? 'bee' : 'ant' });
  expect(await answer({ ...TASK, confidence: true }, 'x', ask)).toMatchObject({
    prediction: 'ant',
    confidence: 0.4,
  });
});

test('a threshold that was set on agreement is compared with agreement', async () => {
  const threshold = { confidence: 0.8, from: 'agreement' };
  const given = await answer({ ...TASK, threshold, unsure: 'blank' }, 'x', async () => reply(['ant', 0.3]));
  expect(given).toMatchObject({ prediction: 'ant', confidence: 1, answeredBy: 'student' });
});

test.each([
  ['teacher', 0.5, { prediction: 'bee', answeredBy: 'teacher' }],
  ['blank', 0.5, { prediction: null, answeredBy: 'nobody' }],
  ['teacher', 1, { prediction: 'ant', answeredBy: 'student' }],
])('unsure: %s, at a confidence of %d', async (unsure, confidence, expected) => {
  const ask = async (role) => (role === 'teacher' ? { text: 'bee' } : reply(['ant', confidence]));
  expect(await answer({ ...TASK, threshold: { confidence: 1 }, unsure }, 'x', ask)).toMatchObject({
    ...expected,
    confidence,
  });
});

test("with the likeliest examples, the linear model's doubt lowers the confidence of a student that has none", async () => {
  const rows = topicRows(20).filter(({ label }) => label !== 'cow');
  const confidenceOn = async (input, choose) => {
    const procedure = { ...TASK, confidence: true, examples: { show: 2, choose, rows } };
    return (await answer(procedure, input, async () => reply(['bee', 1]))).confidence;
  };
  expect(await confidenceOn('honey pollen', 'likeliest')).toBeGreaterThan(0.95);
  expect(await confidenceOn('zzz', 'likeliest')).toBeCloseTo(0.5, 1);
  expect(await confidenceOn('zzz', 'nearest')).toBe(1);
});
