import { expect, test } from 'vitest';
import { callKey } from '../../../lib/models/client/call-record.ts';
import { requestFor } from '../../../lib/models/client/request.ts';
import { apiError } from '../../support/fake-provider.ts';
import { fakeModel } from '../../support/harness.ts';
import { clientHarness, held, inTurn, intercepted, question, until } from '../harness.ts';

function counting() {
  let replies = 0;
  return () => `reply ${++replies}`;
}

test('the same call costs nothing again, in any run and any order, even with no budget', async () => {
  const { open, meter } = await clientHarness(counting());
  const first = await open();
  const replies = [await first.ask('a'), await first.ask('b')];
  const second = await open({ runId: 'other', budget: 0 });

  expect([await second.ask('b'), await second.ask('a')]).toEqual(replies.toReversed());
  expect([meter.requests.length, (await second.cost()).usd]).toEqual([2, 0]);
});

test('endpoint, model, parameters, content, sample and repeat each make another call', async () => {
  const { open, url, meter } = await clientHarness(counting());
  const student = fakeModel('student', url);
  const askWith = async (change) => (await open({ models: { student: { ...student, ...change } } })).ask('a');
  const { ask } = await open();
  await Promise.all([
    ask('a'),
    ask('a '),
    ask('a', { messages: [{ role: 'system', content: 'a' }] }),
    ask('a', { temperature: 0.7 }),
    ask('a', { replyTokens: 51 }),
    ask('a', { sample: 1 }),
    (await open({ caller: { repeat: 1 } })).ask('a'),
    (await open({ caller: { repeat: 1 } })).ask('a', { sample: 1 }),
    askWith({ id: 'another' }),
    askWith({ endpoint: { name: 'default', baseUrl: `${url}/other` } }),
    askWith({ profile: { ...student.profile, reasoningEffort: 'low' } }),
  ]);
  expect(meter.requests).toHaveLength(11);

  await askWith({ price: { ...student.price, input: 9 }, endpoint: { name: 'renamed', baseUrl: url } });
  expect(meter.requests).toHaveLength(11);
});

test("a call's name is pinned, since changing it makes users pay again", () => {
  const request = {
    messages: [{ role: 'user', content: 'a' }],
    maxOutputTokens: 50,
    temperature: 0,
    seed: 0,
  };
  expect(callKey(fakeModel('student', 'http://127.0.0.1/v1'), request, null)).toMatchInlineSnapshot(`
    {
      "id": "v1",
      "partition": "call#446820b0f16c9d8a1e72101c67e366e7",
    }
  `);
});

test('workers that want the same call make it once, whichever runs they serve', async () => {
  const { respond, release } = held(counting());
  const { open, meter, sleeps } = await clientHarness(respond);
  const clients = [await open(), await open(), await open({ runId: 'other' })];
  const replies = Promise.all(clients.flatMap(({ ask }) => [ask('a'), ask('a')]));
  await until(() => expect(sleeps.length).toBeGreaterThan(20));
  release();

  expect((await replies).map(({ text }) => text)).toEqual(Array(6).fill('reply 1'));
  expect(meter.requests).toHaveLength(1);
});

test.each([
  ["the prompt's", [{ refusal: 'No.' }], { epoch: 2, retryFrom: 2 }, { epoch: 2 }],
  ["the provider's", Array(6).fill(() => apiError(500, {})), { epoch: 2 }, {}],
])(
  'a failure that is %s is no reply, and is tried again when it should be',
  async (_name, faults, again, not) => {
    for (const retry of [again, { runId: 'other' }]) {
      const { open, meter } = await clientHarness(inTurn(...faults, 'yes'));
      await expect((await open()).ask('a')).rejects.toMatchObject({ name: 'CallError' });
      await expect((await open(not)).ask('a')).rejects.toMatchObject({ name: 'CallError' });
      expect(meter.requests).toHaveLength(faults.length);
      expect((await (await open(retry)).ask('a')).text).toBe('yes');
    }
  },
);

test("without the cache a run reuses only its own replies, and still leaves them for others'", async () => {
  const { open } = await clientHarness(counting());
  const text = async (settings, content) => (await (await open(settings)).ask(content)).text;
  const fresh = { runId: 'fresh', cache: false };

  expect(await text({}, 'a')).toBe('reply 1');
  expect(await text(fresh, 'a')).toBe('reply 2');
  expect(await text({ ...fresh, epoch: 2 }, 'a')).toBe('reply 2');
  expect(await text({ ...fresh, epoch: 2 }, 'b')).toBe('reply 3');
  expect([await text({}, 'a'), await text({}, 'b')]).toEqual(['reply 1', 'reply 3']);
});

test('a reply that arrives while the store is down is stored when it is back, not bought again', async () => {
  let down = false;
  const { open, store, meter } = await clientHarness(() => {
    down = true;
    return 'yes';
  });
  const failing = intercepted(store, (_operation, _key, act) =>
    down ? Promise.reject(new Error('Down')) : act(),
  );
  const { ask, worker, cost } = await open({ process: { store: failing } });
  await expect(ask('a')).rejects.toThrow('Down');
  down = false;

  expect((await ask('a')).text).toBe('yes');
  expect((await (await open()).ask('a')).text).toBe('yes');
  await worker.account('run').post(() => {});
  expect(meter.requests).toHaveLength(1);
  expect(await cost()).toMatchObject({ calls: 1, usd: meter.usd, unknown: { calls: 0 } });
});

test('every field of a request or a message changes its key, even a new one, but only when it is set', () => {
  const model = fakeModel('student', 'http://127.0.0.1/v1');
  const request = requestFor(model, 'student', question('a'));
  const keyWith = (more) => callKey(model, { ...request, ...more }).partition;
  const changes = [
    {},
    { schema: { type: 'string' } },
    { schema: { type: 'number' } },
    { logprobs: true },
    { schema: { type: 'string' }, logprobs: true },
    { topP: 0.5 },
    { messages: [{ role: 'user', content: 'a', image: 'a.png' }] },
  ];

  expect(new Set(changes.map(keyWith)).size).toBe(changes.length);
  expect(keyWith({ topP: undefined })).toBe('call#446820b0f16c9d8a1e72101c67e366e7');
  expect(keyWith({ topP: 1, topK: 2 })).toBe(keyWith({ topK: 2, topP: 1 }));
});
