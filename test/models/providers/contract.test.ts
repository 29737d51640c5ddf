import { describe, expect, onTestFinished, test } from 'vitest';
import { mostTokens, requestSize } from '../../../lib/models/cost.ts';
import { FREE } from '../../../lib/models/prices.ts';
import { EMBEDDED_MODELS } from '../../../lib/models/providers/embedded/catalog.ts';
import { Endpoints } from '../../../lib/models/providers/endpoints.ts';
import { connectProviders, PROVIDERS, providerOf } from '../../../lib/models/providers/index.ts';
import { converseReply, invalid, startBedrock } from '../../support/fake-bedrock.ts';
import { startHub } from './embedded/hub.ts';
import { yesModel } from './embedded/yes-model.ts';
import { GOOD_KEY, startWireFormat, WIRE_FORMATS } from './openai/wire-formats.ts';

/** The endpoint that `PROVIDER/yes` stands for, when the provider's own variables point at its fake. */
async function byVariables(provider) {
  const endpoints = new Endpoints({ endpoints: {} }, await startWireFormat(provider));
  const endpoint = endpoints.get(endpoints.route(`${provider}/yes`).endpoint);
  return { ...endpoint, key: endpoints.keyFor(endpoint) };
}

/**
 * For each provider, an endpoint whose one model, `yes`, answers "yes" in two tokens, and has no room for a
 * prompt of 1,000 bytes.
 */
const ENDPOINTS = {
  ...Object.fromEntries(Object.keys(WIRE_FORMATS).map((name) => [name, () => byVariables(name)])),
  async bedrock() {
    const { url } = await startBedrock(({ model, body, raw }) => {
      if (model !== 'yes') return invalid('The provided model identifier is invalid.');
      if (raw.length >= 1000) return invalid('Input is too long for requested model.');
      if (body.inferenceConfig.maxTokens > 1) return 'yes';
      return converseReply('ye', { stopReason: 'max_tokens', usage: { inputTokens: 12, outputTokens: 1 } });
    });
    const endpoints = new Endpoints({ endpoints: {} }, { AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url });
    return endpoints.get(endpoints.route('bedrock/yes').endpoint);
  },
  async embedded() {
    await startHub();
    Object.assign(EMBEDDED_MODELS, { yes: yesModel });
    onTestFinished(() => void delete EMBEDDED_MODELS.yes);
    return PROVIDERS.embedded.inProcess.endpoint;
  },
};

describe.each(Object.keys(PROVIDERS))('the provider %s', (name) => {
  async function open(otherKey?) {
    const { key, ...endpoint } = await ENDPOINTS[name]();
    const connection = connectProviders({ keyFor: async () => otherKey ?? key });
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
    const request = asking('Well?', { schema: { enum: ['yes'] }, logprobs: true });
    const { text, logprobs } = await (await open()).send(request);
    expect(['yes', '"yes"']).toContain(text.trim());
    expect([undefined, text]).toContain(logprobs?.map(({ token }) => token).join(''));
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

  const { bad_key, unknown_model, prompt_too_long, ...faults } = WIRE_FORMATS[name]?.errors ?? {};
  const REACH = {
    rate_limited: 'moment',
    provider_error: 'moment',
    quota_exhausted: 'run',
    filtered: 'prompt',
  };
  for (const code of Object.keys(faults)) {
    test(`names its own way of saying ${code}`, async () => {
      const charge = code === 'provider_error' ? 'unknown' : 'nothing';
      const sent = (await open()).send(asking(`Fail with ${code}`));
      await expect(sent).rejects.toMatchObject({ name: 'RequestError', code, reach: REACH[code], charge });
    });
  }

  if (bad_key) {
    test('names the variable whose key it refuses', async () => {
      const message = expect.stringContaining(WIRE_FORMATS[name].variables[1]);
      const sent = (await open(`not-${GOOD_KEY}`)).send(asking('Well?'));
      await expect(sent).rejects.toMatchObject({ code: 'bad_key', reach: 'run', message });
    });
  }

  test('is the one that its endpoint names', async () => {
    expect(providerOf((await open()).endpoint)).toBe(PROVIDERS[name]);
  });
});
