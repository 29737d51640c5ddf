// A store of format 2: a classify run of two rows, and a stopped one of six that reused its replies.
// As with format 1, the sample is never made again.
import { expect, test } from 'vitest';
import { toyRows } from '../support/fake-models.ts';
import { collect } from '../support/harness.ts';
import { oldStore } from './old-store.ts';

test('a stopped run resumes on its packed rows, and keeps the replies of a run that is deleted', async () => {
  const { client, resume, asked, store } = await oldStore('format-2.items');
  const [stopped, buyer] = (await client.list()).runs;
  const texts = toyRows(['ant', 'bee'], 3, 'and long enough to be packed').map(({ text }) => text);
  await client.delete(buyer.runId);
  const [{ value: calls }] = await collect(store.list(`run#${stopped.runId}`, { prefix: 'reused#' }));
  const kept = await Promise.all(calls.map((partition) => store.get({ partition, id: 'v1' })));
  expect(kept).toMatchObject(Array(2).fill({ value: { state: 'replied', runId: buyer.runId } }));

  expect(await resume(stopped.runId, { budget: 1 })).toMatchObject({ status: 'succeeded' });
  expect(asked).toEqual(texts.slice(2 + stopped.cost.calls).map((text) => `Text: ${text}`));
  expect((await client.answers(stopped.runId)).rows.map(({ text }) => text)).toEqual(texts);
});
