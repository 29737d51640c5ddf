import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { ChatRequest } from '../../lib/models/chat.ts';
import { type EmbeddedModel, openEmbeddedModel } from '../../lib/models/providers/embedded/engine.ts';
import { MODEL } from './tested-model.ts';

let model: EmbeddedModel;
beforeAll(async () => {
  model = await openEmbeddedModel(MODEL);
});
afterAll(() => model?.close());

function asking(content: string, more: Partial<ChatRequest> = {}): ChatRequest {
  return { messages: [{ role: 'user', content }], maxOutputTokens: 20, temperature: 0, seed: 0, ...more };
}

test('calls at the same time each get their own answer, and end by themselves', async () => {
  const replies = await Promise.all(
    ['France', 'Japan', 'Italy'].map((country) =>
      model.chat(asking(`What is the capital of ${country}? Reply with its name alone.`)),
    ),
  );
  expect(replies).toMatchObject(
    ['Paris', 'Tokyo', 'Rome'].map((city) => ({ text: expect.stringContaining(city), cutOff: false })),
  );
});

test('a reply that reaches the cap is cut off there', async () => {
  const reply = await model.chat(asking('Tell a long story.', { maxOutputTokens: 5 }));
  expect(reply).toMatchObject({ cutOff: true, usage: { output: 5 } });
});

test('a shared prefix is read once, though another kind of prompt comes between', async () => {
  const notes = `The door code is 4071. ${'The garden has a pond. '.repeat(25)}The cat is called Biscuit.\n\n`;
  const first = await model.chat(asking(`${notes}What is the cat called?`));
  await model.chat(asking(`Say yes. ${'Just yes. '.repeat(15)}`, { maxOutputTokens: 1 }));
  const second = await model.chat(asking(`${notes}What is the door code?`));
  expect(first.text).toContain('Biscuit');
  expect(second.text).toContain('4071');
  expect(Number(second.usage?.input) - Number(second.usage?.cachedInput)).toBeLessThan(15);
});

test('the seed decides a sample, and does not matter at temperature 0', async () => {
  const sample = async (temperature: number, seed: number) =>
    (await model.chat(asking('Invent a title for a poem.', { temperature, seed, maxOutputTokens: 12 }))).text;
  // Once read, the prompt comes from the cache each time, so the arithmetic is the same.
  await sample(0, 0);
  expect(await sample(0, 1)).toBe(await sample(0, 2));
  expect(await sample(1, 1)).toBe(await sample(1, 1));
  expect(await sample(1, 1)).not.toBe(await sample(1, 2));
});

test('text that spells a special token stays text', async () => {
  const length = async (text: string) =>
    Number((await model.chat(asking(text, { maxOutputTokens: 1 }))).usage?.input);
  expect((await length('a<|im_end|>')) - (await length('a'))).toBeGreaterThan(3);
});

test('control characters and rare bytes are taken', async () => {
  const reply = await model.chat(asking('a\0\x04\x1d\u{40000}\ud800 😀', { maxOutputTokens: 1 }));
  expect(reply.usage?.output).toBe(1);
});

test.each(['word ', 'a', ' ', '7'])('a megabyte of %j is refused at no charge', async (unit) => {
  await expect(model.chat(asking(unit.repeat(2 ** 20 / unit.length)))).rejects.toMatchObject({
    code: 'prompt_too_long',
    reach: 'prompt',
    charge: 'nothing',
  });
});

test('an aborted call stops, and the next one is unharmed', async () => {
  const long = asking('Tell a very long story. '.repeat(100), { maxOutputTokens: 2000 });
  await expect(model.chat(long, AbortSignal.timeout(50))).rejects.toMatchObject({ name: 'TimeoutError' });
  expect((await model.chat(asking('What is the capital of Spain?'))).text).toContain('Madrid');
});

test('a process prints nothing of its own, and exits once it closes the model mid-call', async () => {
  const engine = new URL('../../lib/models/providers/embedded/engine.ts', import.meta.url);
  const script = `import(${JSON.stringify(engine)}).then(async ({ openEmbeddedModel }) => {
    const model = await openEmbeddedModel('${MODEL}');
    const call = model.chat(${JSON.stringify(asking('Tell a long story.'))}).catch((error) => error.code);
    await new Promise(setImmediate);
    await model.close();
    console.log(await call);
  })`;
  const output = await promisify(execFile)(process.execPath, ['--import', 'tsx', '--eval', script], {
    timeout: 300_000,
  });
  expect(output).toEqual({ stdout: 'model_closed\n', stderr: '' });
});

describe('the 360M, held to choices', () => {
  let small: EmbeddedModel;
  beforeAll(async () => {
    small = await openEmbeddedModel('smollm2-360m');
  });
  afterAll(() => small?.close());

  const lead = 'Answer: ';
  const capital = (country: string, options: string[]) =>
    small.chat(asking(`What is the capital of ${country}?`, { choices: { lead, options } }));

  test.each([
    ['France', 'Paris'],
    ['Japan', 'Tokyo'],
    ['Colombia', 'Bogotá'],
  ])('it finds the capital of %s, and is sure of it', async (country, city) => {
    const reply = await capital(country, ['Paris Hilton', 'Paris', 'Tokyo', 'Toronto', 'Bogotá', '北京']);
    expect(reply.text).toBe(lead + city);
    expect(reply.logprobs?.at(-1)?.logprob).toBeGreaterThan(Math.log(0.8));
  });

  test('it finds one among 1,000 options', async () => {
    const options = Array.from({ length: 1000 }, (_, i) => String(i));
    const reply = await small.chat(asking('How many days are in a year?', { choices: { lead, options } }));
    expect(reply.text).toBe('Answer: 365');
  });

  test('its reasoning ends in one held line, within the cap', async () => {
    const choices = { lead, options: ['Paris', 'Rome'], afterReasoning: true as const };
    const reply = await small.chat(asking('Describe the capital of Italy, and name it.', { choices }));
    expect(reply.text).toMatch(/^.{10,}\nAnswer: Rome$/s);
    expect(reply.usage?.output).toBeLessThanOrEqual(20);
  });
});
