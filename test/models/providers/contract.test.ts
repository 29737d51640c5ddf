import { describe, expect, onTestFinished, test } from 'vitest';
import { mostTokens, requestSize } from '../../../lib/models/cost.ts';
import { FREE } from '../../../lib/models/prices.ts';
import { EMBEDDED_MODELS } from '../../../lib/models/providers/embedded/catalog.ts';
import { connectProviders, PROVIDERS, providerOf } from '../../../lib/models/providers/index.ts';
import { apiError, promptOf, startProvider } from '../../support/fake-provider.ts';
import { startHub } from './embedded/hub.ts';
import { yesModel } from './embedded/yes-model.ts';

/**
 * For each provider, an endpoint whose one model, `yes`, answers "yes" in two tokens, and has no room for a
 * prompt of 1,000 bytes.
 */
const ENDPOINTS = {
  async openai(provider) {
    const { url, stop } = await startProvider((body) => {
      if (body.model !== 'yes') return apiError(404, { code: 'model_not_found' });
      if (promptOf(body).length >= 1000) return apiError(400, { code: 'context_length_exceeded' });
      const tokens = ['ye', 's'].slice(0, body.max_tokens ?? body.max_completion_tokens);
      const logprobs = body.logprobs && { content: tokens.map((token) => ({ token, logprob: -0.5 })) };
      const finish_reason = tokens.length < 2 ? 'length' : 'stop';
      return { text: 'yes', choices: [{ message: { content: tokens.join('') }, finish_reason, logprobs }] };
    });
    onTestFinished(stop);
    return { name: 'lab', provider, baseUrl: url };
  },
  async embedded() {
    await startHub();
    Object.assign(EMBEDDED_MODELS, { yes: yesModel });
    onTestFinished(() => void delete EMBEDDED_MODELS.yes);
    return PROVIDERS.embedded.inProcess.endpoint;
  },
};

describe.each(Object.keys(PROVIDERS))('the provider %s', (name) => {
  async function open() {
    const endpoint = await (ENDPOINTS[name] ?? ENDPOINTS.openai)(name);
    const connection = connectProviders({ keyFor: async () => 'none' });
    onTestFinished(() => connection.close());
    const modelOf = (id) => ({ id, endpoint, price: FREE, profile: PROVIDERS[name].profile(id, 'student') });
    const send = (request, id = 'yes') => connection.send(modelOf(id), request, async () => {});
    return { endpoint, send };
  }
  const asking = (content, more = {}) => ({
    messages: [
      { role: 'system', content: 'Agree.' },
      { role: 'user', content },
    ],
    maxOutputTokens: 8,
    temperature: 0,
    seed: 0,
    ...more,
  });

  test('gives a plain reply, whose usage is within what is reserved', async () => {
    const request = asking('Zoë 🐝?');
    const { usage, ...reply } = await (await open()).send(request);

    expect(reply).toStrictEqual({ text: 'yes', cutOff: false });
    expect(usage.cachedInput + usage.cacheWrite).toBeLessThan(usage.input);
    expect(usage.input).toBeLessThanOrEqual(mostTokens(requestSize(request)));
    expect(usage.reasoning).toBeLessThan(usage.output);
    expect(usage.output).toBeLessThanOrEqual(request.maxOutputTokens);
  });

  test('stops at the output cap, and says so', async () => {
    const reply = await (await open()).send(asking('Well?', { maxOutputTokens: 1 }));
    expect(reply).toMatchObject({ text: 'ye', cutOff: true, usage: { output: 1 } });
  });

  test('answers a request with a schema and logprobs, and any tokens that it gives spell the text', async () => {
    const { text, logprobs } = await (await open()).send(asking('Well?', { schema: {}, logprobs: true }));
    expect(text).toBe('yes');
    expect([undefined, 'yes']).toContain(logprobs?.map(({ token }) => token).join(''));
  });

  test('names a prompt that is too long, and answers the next', async () => {
    const { send } = await open();
    const fault = { name: 'RequestError', code: 'prompt_too_long', reach: 'prompt', charge: 'nothing' };
    await expect(send(asking('a'.repeat(1000)))).rejects.toMatchObject(fault);
    expect((await send(asking('Well?'))).text).toBe('yes');
  });

  test('names a model that it does not have', async () => {
    const fault = { name: 'RequestError', code: 'unknown_model', reach: 'run', charge: 'nothing' };
    await expect((await open()).send(asking('Well?'), 'other')).rejects.toMatchObject(fault);
  });

  test('is the one that its endpoint names', async () => {
    expect(providerOf((await open()).endpoint)).toBe(PROVIDERS[name]);
  });
});
