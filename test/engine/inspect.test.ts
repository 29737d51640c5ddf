import { expect, onTestFinished, test, vi } from 'vitest';
import { apiApp } from '../../lib/api/app.ts';
import { remoteService } from '../../lib/client/remote/service.ts';
import { itemsOf } from '../../lib/engine/items.ts';
import { scriptItems } from '../../lib/features/script/job.ts';
import { kindOf, TOY_SCRIPT, toyModels, toyRows } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { testHarness, writeJsonl } from '../support/harness.ts';

const labels = ['ant', 'bee', 'cow'];
const scriptRun = (script, input, settings = {}) => ({
  command: 'script run',
  script,
  inputs: { input },
  ...settings,
});

async function everyPage(read, field) {
  const all = [];
  for (let page = await read(); ; page = await read(page.next)) {
    all.push(...page[field]);
    if (!page.next) return all;
  }
}

test.each([true, false])(
  'nodes show just what the provider was sent and billed (cache: %s)',
  async (cache) => {
    const { request, client, meter } = await testHarness();
    const words = Array.from({ length: 60 }, (_, i) => `w${i}`).join(' ');
    const { runId } = await request(scriptRun(TOY_SCRIPT, words, { cache }));

    const calls = new Map();
    for (const { step } of (await client.graph(runId)).nodes)
      for (const call of await everyPage((after) => client.node(runId, step, { after }), 'calls'))
        if (!call.repeated) calls.set(call.prompt, call);
    expect([...calls.keys()].sort()).toEqual(meter.requests.map(promptOf).sort());
    expect([...calls.values()].reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(meter.usd, 9);
    expect(calls.get('Shout: w59')).toMatchObject({ reply: 'W59', reused: false });
    expect(await client.progress(runId)).toEqual({ done: 5, of: 5, unit: 'nodes' });

    const again = await request(scriptRun(TOY_SCRIPT, words));
    expect((await client.node(again.runId, 1)).calls[0]).toMatchObject({ reply: 'W0', reused: true });
  },
);

test('the critical path is the slowest chain, not the longest', async () => {
  const { request, client, store } = await testHarness();
  const { runId } = await request(scriptRun(TOY_SCRIPT, 'red fox'));
  const took = async (times) => {
    for (const [position, [startedAt, endedAt]] of times.entries())
      await scriptItems(itemsOf(store, runId), { job: 'main', chunk: 0, revision: 0 })
        .node(position)
        .update((node) => ({ ...node, startedAt, endedAt }));
    return (await client.graph(runId)).criticalPath;
  };
  const times = (end) => [
    [0, 10],
    [10, 20],
    [10, end],
    [20, 30],
    [40, 50],
  ];
  expect(await took(times(35))).toEqual([0, 2, 4]);
  expect(await took(times(25))).toEqual([0, 1, 3, 4]);
});

test('each revision of a repaired script keeps its own graph', async () => {
  const faulty = TOY_SCRIPT.replace('[0]', '[9]');
  const { request, client } = await testHarness((body) =>
    kindOf(body) === 'script' ? faulty : toyModels(body),
  );
  const { runId } = await request({ command: 'solve', query: 'red fox' });

  expect(await client.graph(runId)).toMatchObject({ revision: 1, revisions: 2, fault: undefined });
  const first = await client.graph(runId, { revision: 0 });
  expect(first.nodes.map(({ state }) => state)).toEqual(['done', 'done', 'failed', 'done', 'skipped']);
  expect(await client.node(runId, 2, { revision: 0 })).toMatchObject({ error: first.fault, calls: [] });
  await expect(client.graph(runId, { revision: 2 })).rejects.toMatchObject({ code: 'revision_not_found' });
  await expect(client.node(runId, 5)).rejects.toMatchObject({ code: 'node_not_found' });
  await expect(client.answers(runId)).rejects.toMatchObject({ code: 'no_rows' });
});

test('every count of a confusion matrix opens just its rows, across chunks and repeats', {
  tags: 'slow',
}, async () => {
  const { request, client } = await testHarness();
  const classified = await request({
    command: 'classify',
    data: { file: writeJsonl(toyRows(labels, 90)) },
    labels,
  });
  const grid = await request({
    command: 'experiment',
    experiment: { datasets: [{ test: writeJsonl(toyRows(labels, 6)) }], methods: ['default'], repeats: 2 },
  });
  const [cell] = grid.result.cells;
  for (const [{ runId }, { id, confusion }] of [
    [classified, classified.result],
    [grid, cell],
  ]) {
    for (const [i, label] of confusion.labels.entries()) {
      for (const [j, prediction] of confusion.labels.entries()) {
        const query = { cell: id, label, prediction, limit: 7 };
        const rows = await everyPage((after) => client.answers(runId, { ...query, after }), 'rows');
        expect(new Set(rows.map(({ text, repeat }) => `${repeat} ${text}`)).size).toBe(
          confusion.counts[i][j],
        );
        expect(rows.filter(({ text }) => text.startsWith(`${label} ${i === j ? 'easy' : 'tricky'}`))).toEqual(
          rows,
        );
      }
    }
  }
  expect((await client.answers(classified.runId, { only: 'wrong', limit: 200 })).rows).toHaveLength(90);
  expect((await client.answers(classified.runId, { only: 'unanswered' })).rows).toEqual([]);
  expect(await client.progress(classified.runId)).toEqual({ done: 270, of: 270, unit: 'rows' });
  expect(await client.progress(grid.runId)).toEqual({ done: 1, of: 1, unit: 'cells' });
  await expect(client.answers(grid.runId)).rejects.toMatchObject({ code: 'cell_not_found' });
});

test('the API gives what the local inspector does, for any row of a file', async () => {
  const { request, client } = await testHarness();
  const rows = { file: writeJsonl([{ input: 'red fox' }, { input: 'old hen' }]) };
  const { runId } = await request({ command: 'script run', script: TOY_SCRIPT, rows });
  const app = apiApp(client, { report: console.error });
  const remote = remoteService(async (_method, path, { query } = {}) =>
    (await app.request(`/v1${path}?${new URLSearchParams(query)}`)).json(),
  );

  expect((await remote.node(runId, 2, { row: '0-1' })).calls).toMatchObject([
    { prompt: 'Shout: old', reply: 'OLD' },
  ]);
  for (const name of ['progress', 'graph', 'answers'])
    expect(await remote[name](runId)).toEqual(await client[name](runId));
  expect(await remote.graph(runId, { row: '0-2' })).toMatchObject({ code: 'row_not_found' });
  expect(await remote.answers(runId, { after: 'x' })).toMatchObject({ status: 400 });
});

test("a first EACH's time has its calls and not the planning", async () => {
  let time = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => time);
  onTestFinished(() => clock.mockRestore());
  const { request, client } = await testHarness((body) => {
    time += kindOf(body) === 'step' ? 5000 : 20_000;
    return kindOf(body) === 'script' ? '(0)=EACH({(input)}, "Shout: {(item)}")' : toyModels(body);
  });
  const { runId } = await request({ command: 'solve', query: '["red"]' });
  expect((await client.graph(runId)).nodes).toMatchObject([{ ms: 5000 }]);
});
