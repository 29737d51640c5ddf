import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replyOf } from '../../lib/models/plain-reply.ts';
import { withoutReasoning } from '../../lib/models/reasoning.ts';

const plain = (text, prompt = 'Well?') =>
  withoutReasoning({ text, cutOff: false }, [{ role: 'user', content: prompt }]).text;

test.each([
  '<think>Answer: anger</think>joy',
  '\n<THINK>\nanger\n</THINK>\n\njoy\n',
  'Answer: anger</think>\njoy',
  '<think>a</think>b</think>joy',
  'joy<think>Answer: anger',
  '<think>not </reasoning> yet</think>joy',
  '<thinking>anger</thinking>joy',
  '<thought>anger</thought>joy',
  '<reasoning>anger</reasoning>joy',
  '<seed:think>anger</seed:think>joy',
  '[THINK]anger[/THINK]joy',
  '◁think▷anger◁/think▷joy',
  '<|channel>thought\nanger<channel|>joy',
  '<|channel|>analysis<|message|>anger<|end|><|start|>assistant<|channel|>final<|message|>joy<|return|>',
  '<|channel|>final<|message|>joy',
  'analysisIt may be anger.assistantfinaljoy',
])('%j is "joy"', (text) => expect(plain(text)).toBe('joy'));

test.each([' joy \n', 'I think <b>so</b>', '{"tag": "</think>"}', 'analysis of it'])(
  '%j is left alone',
  (text) => expect(plain(text)).toBe(text),
);

test("a marker that the prompt has is the user's text, unless the reply starts with <think>", () => {
  const prompt = 'Text: my model prints </think> and nothing else';
  expect(plain('It prints </think>, so: bug', prompt)).toBe('It prints </think>, so: bug');
  expect(plain('<think>Hm.</think>It prints </think>', prompt)).toBe('It prints </think>');
  expect(plain('<reasoning>Why.</reasoning>', 'Use <reasoning> tags.')).toBe('<reasoning>Why.</reasoning>');
});

test('a stored reply that is all thought counts as cut off', () => {
  const read = (text) => replyOf({ text, cutOff: false, ms: 1 }, { messages: [] });
  expect(read('<think>Answer: joy')).toEqual({ text: '', cutOff: true });
  expect(read('<think>Answer: joy</think>')).toEqual({ text: '', cutOff: true });
  expect(read('')).toEqual({ text: '', cutOff: false });
});

test('however a reply is split into tokens, those that are kept spell its text, and no marker is left', () => {
  const pieces = fc.array(fc.constantFrom('<think>', '</think>', '[/THINK]', 'joy', ' ', '\n', '🐝'));
  const holds = fc.property(pieces, fc.integer({ min: 1, max: 9 }), (parts, size) => {
    const text = parts.join('');
    const logprobs = (text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []).map((token) => ({
      token,
      logprob: -1,
    }));
    const reply = withoutReasoning({ text, cutOff: false, logprobs }, []);
    expect(reply.logprobs.map(({ token }) => token).join('')).toBe(reply.text);
    expect(reply.text).not.toMatch(/think/i);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
