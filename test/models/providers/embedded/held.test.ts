import { afterAll, beforeEach, expect, test } from 'vitest';
import { findCall } from '../../../../lib/models/client/call-record.ts';
import { requestFor } from '../../../../lib/models/client/request.ts';
import { EMBEDDED_MODELS } from '../../../../lib/models/providers/embedded/catalog.ts';
import { type EmbeddedModel, openEmbeddedModel } from '../../../../lib/models/providers/embedded/engine.ts';
import { embedded } from '../../../../lib/models/providers/embedded/index.ts';
import { clientsOf, question } from '../../harness.ts';
import { startHub } from './hub.ts';
import { yesModel } from './yes-model.ts';

let model: EmbeddedModel;
// The hub lasts for one test, so the first test loads the model for them all.
beforeEach(async () => {
  if (model) return;
  await startHub();
  EMBEDDED_MODELS.yes = { ...yesModel, sequences: 3 };
  model = await openEmbeddedModel('yes');
});
afterAll(async () => {
  delete EMBEDDED_MODELS.yes;
  await model?.close();
});

const chat = (more, system = 'Agree.', content = 'Well?') =>
  model.chat({
    messages: [
      { role: 'system', content: system },
      { role: 'user', content },
    ],
    maxOutputTokens: 40,
    temperature: 0,
    seed: 0,
    ...more,
  });
const held = (lead, options, more = {}) => chat({ choices: { lead, options }, ...more });
const probability = ({ logprobs }) => Math.exp(logprobs.at(-1).logprob);

/** After a newline, "ye" has this logit and every letter has 0. After a space, all tokens are alike. */
const YE_LOGIT = 2 / Math.sqrt(1 / 32 + 0.25);
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

test('the likeliest option is given, with its probability among the options', { tags: 'slow' }, async () => {
  const reply = await held('', ['no', 'yes']);
  expect(reply).toMatchObject({ text: 'yes', cutOff: false });
  expect(probability(reply)).toBeCloseTo(sigmoid(YE_LOGIT), 3);
});

test('lead and option are tokenised as one text', { tags: 'slow' }, async () => {
  const reply = await held('y', ['a', 'es']);
  expect(reply.logprobs.map(({ token }) => token)).toEqual(['y', 'es']);
  expect(probability(reply)).toBeCloseTo(sigmoid(YE_LOGIT), 3);
});

test('an option that starts another wins only where the model would stop', async () => {
  expect((await held('', ['ye', 'yes'])).text).toBe('yes');
  const reply = await held('', ['yess', 'yes']);
  expect(reply.text).toBe('yes');
  expect(probability(reply)).toBeGreaterThan(0.99);
});

test.each([
  ['one option', ['refund'], 1],
  ['a repeated option', ['a', 'a', 'b'], 1 / 2],
  ['options that part within a character', ['é', 'è'], 1 / 2],
  ['1,000 options', Array.from({ length: 1000 }, (_, i) => `c${String(i).padStart(3, '0')}`), 1 / 1000],
])('%s: the line is whole, even beyond the cap', async (_name, options, expected) => {
  const reply = await held('Answer: ', options, { maxOutputTokens: 1 });
  expect(options.map((option) => `Answer: ${option}`)).toContain(reply.text);
  expect(reply.cutOff).toBe(false);
  expect(probability(reply) / expected).toBeCloseTo(1, 3);
});

test('samples follow the seed and the temperature, and their probabilities do not', async () => {
  const sample = (seed) => held('', ['no', 'yes'], { temperature: 4, seed });
  const replies = await Promise.all(Array.from({ length: 200 }, (_, seed) => sample(seed)));
  const noes = replies.filter(({ text }) => text === 'no');
  expect(Math.abs(noes.length / 200 - sigmoid(-YE_LOGIT / 4))).toBeLessThan(0.1);
  expect(probability(noes[0])).toBeCloseTo(sigmoid(-YE_LOGIT), 3);
  for (let seed = 0; seed < 20; seed++) expect((await sample(seed)).text).toBe(replies[seed].text);
});

test.each([
  ['ends', 'A: ', 40, 'yes\nA: b'],
  ['nears its cap', 'A: ', 6, 'ye\nA: b'],
  ['has no room', 'A: ', 5, 'A: b'],
  ['starts its own answer line', 'Ye ', 40, 'Ye b'],
])('the held line follows reasoning that %s', async (_name, lead, maxOutputTokens, text) => {
  const reply = await chat({ choices: { lead, options: ['b'], afterReasoning: true }, maxOutputTokens });
  expect(reply).toMatchObject({ text, cutOff: false });
  expect(reply.logprobs.map(({ token }) => token).join('')).toBe(text);
});

test('a prompt that leaves no room for the longest option is too long', async () => {
  await expect(held('', ['a', 'b'.repeat(230)])).rejects.toMatchObject({ code: 'prompt_too_long' });
});

test('three short system prompts that take turns are each read once', async () => {
  const systems = ['a', 'b', 'c'].map((letter) => letter.repeat(20));
  const choices = { lead: '', options: ['no', 'yes'] };
  for (const system of systems) await chat({ choices }, system, '1'.repeat(150));
  for (const i of [0, 0, 2, 1, 2, 0]) {
    const { usage } = await chat({ choices }, systems[i], '2'.repeat(150));
    expect(usage.cachedInput).toBeGreaterThan(30);
  }
});

const choices = { lead: '', options: ['a', 'b'] };
const { endpoint } = embedded.inProcess;

test('a model that cannot be held gets the request that it would get without choices', () => {
  const stored = { id: 'yes', endpoint, profile: { takesTemperature: true, reasons: false } };
  expect(requestFor(stored, 'student', question('Well?', { choices, logprobs: true }))).toEqual(
    requestFor(stored, 'student', question('Well?', { logprobs: true })),
  );
});

test('a reply stored without choices serves a held question, unless that needs logprobs', async () => {
  const price = { input: 0, cachedInput: 0, cacheWrite: 0, output: 0, reasoning: 0 };
  const student = { id: 'yes', endpoint, profile: embedded.profile('yes', 'student'), price };
  const run = { runId: 'run', epoch: 1, retryFrom: 1, cache: true, models: { student } };
  let sent = 0;
  const send = (_model, request) => {
    sent++;
    return model.chat(request);
  };
  const { open, store } = clientsOf('http://127.0.0.1:9');
  const { ask } = await open({ caller: { run }, process: { connection: { send } } });

  await ask('Old?');
  expect(await ask('Old?', { choices })).toEqual({ text: 'yes', cutOff: false });
  expect(await findCall(store, run, 'student', question('Old?', { choices }))).toMatchObject({
    reply: { text: 'yes' },
  });
  expect(sent).toBe(1);

  const reply = await ask('Old?', { choices, logprobs: true });
  expect(probability(reply)).toBeCloseTo(0.5, 3);
  expect(await ask('Old?', { choices: { options: ['a', 'b'], lead: '' } })).toEqual(reply);
  expect(sent).toBe(2);
});
