import { expect, test } from 'vitest';
import { apiError, startProvider } from '../../../support/fake-provider.ts';
import { fakeModel } from '../../../support/harness.ts';
import { clientHarness, clientsOf, inTurn } from '../../harness.ts';

const failing =
  (status, error = {}, headers = {}) =>
  () =>
    apiError(status, error, headers);
const page = (status) => () => new Response('<html><h1>Sign in</h1></html>', { status });
const unsupported = (param) => apiError(400, { code: 'unsupported_parameter', param });
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

test.each([
  ['a rate limit', failing(429, { code: 'rate_limit_exceeded' }), 0],
  ['a 500', failing(500), 1],
  ['a 408', failing(408), 1],
  ["a gateway's page", page(502), 1],
  ["a proxy's page with status 200", page(200), 1],
  ['a reset', { fault: 'reset' }, 1],
  ['empty choices', { choices: [] }, 0],
  ['null content', { text: null }, 0],
  ['null content and no usage', { text: null, usage: null }, 1],
])('%s is retried, and what it may have cost is counted', async (_name, fault, unknown) => {
  const { open, meter, sleeps } = await clientHarness(inTurn(fault, 'yes'));
  const { ask, cost } = await open();

  expect(await ask('Well?')).toEqual({ text: 'yes', cutOff: false });
  expect([meter.requests.length, sleeps.length, (await cost()).unknown.calls]).toEqual([2, 1, unknown]);
  expect((await cost()).usd).toBeGreaterThanOrEqual(meter.usd - 1e-12);
});

test.each(['hang', 'stall'])('a %s is timed out, and stays counted', { tags: 'slow' }, async (fault) => {
  const { open } = await clientHarness(() => ({ fault }));
  const { ask, cost } = await open({ endpoint: { timeoutSeconds: 0.1 } });
  await expect(ask('Well?')).rejects.toMatchObject({ code: 'timeout', transient: true });
  expect((await cost()).unknown.calls).toBe(6);
});

test.each([
  [() => ({ 'retry-after': '7' }), 7000],
  [() => ({ 'retry-after-ms': '2500', 'retry-after': '3' }), 2500],
  [() => ({ 'retry-after': new Date(Date.now() + 60_000).toUTCString() }), 50_000],
])('Retry-After is waited out (%#)', async (headers, ms) => {
  const { open, sleeps } = await clientHarness(inTurn(() => apiError(429, {}, headers()), 'yes'));
  await (await open()).ask('Well?');
  expect(total(sleeps)).toBeGreaterThanOrEqual(ms);
  expect(total(sleeps)).toBeLessThan(ms * 1.21);
});

test('waits double, with jitter, and after six tries only the call is given up', async () => {
  const { open, meter, sleeps } = await clientHarness(failing(503));
  const { ask, ledger } = await open();
  const waited = [];
  for (const text of ['one', 'two']) {
    await expect(ask(text)).rejects.toMatchObject({ name: 'CallError', transient: true });
    waited.push(total(sleeps.splice(0)));
  }
  expect(meter.requests).toHaveLength(12);
  for (const ms of waited) expect(ms > 7750 && ms < 15_500).toBe(true);
  expect(waited[0]).not.toBe(waited[1]);
  expect((await ledger()).halt).toBeUndefined();
});

test('being told to slow down does not use up the tries for faults', async () => {
  const { open } = await clientHarness(inTurn(...Array(8).fill(failing(429)), failing(500), 'yes'));
  expect((await (await open()).ask('Well?')).text).toBe('yes');
});

test.each([
  ['quota_exhausted', failing(429, { type: 'insufficient_quota' }), /Add credit/, 1],
  ['quota_exhausted', failing(429, { code: 'project_spend_limit_exceeded' }), /spending limit/, 1],
  ['quota_exhausted', failing(402), /Add credit/, 1],
  ['bad_key', failing(401), /OPENAI_API_KEY/, 1],
  ['bad_key', failing(400, { message: 'API key not valid.' }), /OPENAI_API_KEY/, 1],
  ['unknown_model', failing(404, { code: 'model_not_found' }), /"fake-student".*--student/, 1],
  ['unknown_model', failing(403, { code: 'model_not_found' }), /--student/, 1],
  ['unknown_model', page(404), /a web page.*\/v1/, 1],
  ['rejected_parameter', failing(400, { param: 'max_tokens', message: 'Too large.' }), /maxOutputTokens/, 1],
  ['rate_limited', failing(429, {}, { 'retry-after': '3600' }), /60 minutes/, 1],
  ['rate_limited', failing(429, { message: 'Please retry in 3600.0s.' }), /60 minutes/, 1],
  [
    'unknown_price',
    failing(404, { message: 'No endpoints satisfy the max price.' }),
    /--price fake-student=/,
    1,
  ],
  ['rate_limited', failing(429), /--concurrency/, 12],
  ['not_an_api', page(200), /a web page.*proxy/, 6],
])('%s ends the run for every worker, and names the fix (%#)', async (code, fault, fix, requests) => {
  const { open, meter } = await clientHarness(fault);
  const message = expect.stringMatching(fix);
  await expect((await open()).ask('one')).rejects.toMatchObject({ code, message });
  await expect((await open()).ask('two')).rejects.toMatchObject({ name: 'RunHalted', code, message });
  expect(meter.requests).toHaveLength(requests);
});

test('a server that is not there ends the run, and costs nothing', async () => {
  const { url, stop } = await startProvider(() => 'yes');
  await stop();
  const { ask, cost } = await clientsOf(url).open();
  await expect(ask('Well?')).rejects.toMatchObject({ code: 'unreachable' });
  expect((await cost()).usd).toBe(0);
});

const NO_ROOM = "'max_tokens' is too large: 50. This model's maximum context length is 4096 tokens.";

test.each([
  ['refused', { refusal: 'No.' }],
  ['filtered', { text: 'Half a', finish: 'content_filter' }],
  ['filtered', failing(400, { code: 'content_filter' })],
  ['prompt_too_long', failing(400, { code: 'context_length_exceeded' })],
  ['prompt_too_long', failing(400, { param: 'max_tokens', message: NO_ROOM })],
  ['prompt_too_long', failing(429, { message: 'Request too large for the model.' })],
  ['prompt_too_long', page(413)],
  ['bad_request', failing(400)],
])('%s fails one call, once, and the run goes on (%#)', async (code, fault) => {
  const { open, meter } = await clientHarness(inTurn(fault, 'yes'));
  const { ask, cost } = await open();
  await expect(ask('bad')).rejects.toMatchObject({ name: 'CallError', code, transient: false });
  expect((await ask('good')).text).toBe('yes');
  expect(meter.requests).toHaveLength(2);
  expect((await cost()).usd).toBeCloseTo(meter.usd, 12);
});

test('a cut-off reply says so, also when reasoning left no text', async () => {
  const { open } = await clientHarness(inTurn({ text: 'Half a', finish: 'length' }, { finish: 'length' }));
  const { ask } = await open();
  expect(await ask('one')).toEqual({ text: 'Half a', cutOff: true });
  expect(await ask('two')).toEqual({ text: '', cutOff: true });
});

test.each([[null], [{ prompt_tokens: 0, completion_tokens: 0 }], [{ prompt_tokens: -5 }]])(
  'a reply with the usage %j is kept, and counted at its worst case',
  async (usage) => {
    const { open } = await clientHarness(() => ({ text: 'yes', usage }));
    const { ask, cost } = await open();
    expect((await ask('Well?')).text).toBe('yes');
    expect((await cost()).unknown).toEqual({ calls: 1, usd: (5 + 8 + 64 + 50 * 4) / 1e6 });
  },
);

test('parameters that are rejected are dropped or renamed, with a warning, and the cap stays', async () => {
  const { open, meter, warnings, url } = await clientHarness((body) => {
    const rejected = ['temperature', 'reasoning_effort', 'max_tokens'].find((name) => name in body);
    return rejected ? unsupported(rejected) : 'yes';
  });
  const student = fakeModel('student', url);
  student.profile.reasoningEffort = 'none';
  const { ask, cost } = await open({ models: { student } });
  await Promise.all([...'abcdefghijkl'].map((text) => ask(text)));
  meter.requests.length = 0;
  await ask('later');

  expect(meter.requests).toEqual([
    { model: 'fake-student', messages: expect.anything(), max_completion_tokens: 50 },
  ]);
  expect(new Set(warnings).size).toBe(3);
  expect(await cost()).toMatchObject({ calls: 13, unknown: { calls: 0 } });
});

test('a provider that takes no cap at all gets no request without one', async () => {
  const { open, meter } = await clientHarness((body) =>
    unsupported('max_tokens' in body ? 'max_tokens' : 'max_completion_tokens'),
  );
  await expect((await open()).ask('Well?')).rejects.toMatchObject({ code: 'rejected_parameter' });
  expect(meter.requests.map((body) => body.max_tokens ?? body.max_completion_tokens)).toEqual([50, 50]);
});
