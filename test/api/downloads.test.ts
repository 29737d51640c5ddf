import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { caller } from '../../lib/client/remote/call.ts';
import { remoteService } from '../../lib/client/remote/service.ts';
import { ThinkstepsError } from '../../lib/errors.ts';
import { openTable } from '../../lib/files/table.ts';
import { toyRows } from '../support/fake-models.ts';
import { collect, tempFolder, writeJsonl } from '../support/harness.ts';
import { serve, servedHarness, shout } from './served.ts';

const labels = ['ant', 'bee'];
const download = (url, runId, name) => fetch(`${url}/console/runs/${runId}/${name}`);

test("another server's rows download in each format, with every column, and their text reads back the same", async () => {
  const harness = await servedHarness();
  const { url } = await serve(remoteService(caller(harness.url)));
  const rows = [
    { id: '007', note: '=1+1', text: 'ant "a",\nb' },
    { id: '008', note: '@anna <b>é</b>', text: 'bee 蜂' },
  ];
  const { runId } = await harness.request({ command: 'classify', data: { rows }, labels });
  await harness.client.correct(runId, '0-1', 'ant');
  async function readBack(name) {
    const reply = await download(url, runId, name);
    expect(reply.headers.get('content-disposition')).toContain(
      `filename="${name.replace('.', `-${runId}.`)}"`,
    );
    const path = join(tempFolder(), name);
    writeFileSync(path, Buffer.from(await reply.arrayBuffer()));
    return (await collect((await openTable(path)).rows())).map(({ values }) => values);
  }
  for (const format of ['csv', 'xlsx', 'jsonl']) {
    expect(await readBack(`rows.${format}`)).toMatchObject([
      { ...rows[0], prediction: 'ant', answered_by: 'student' },
      { ...rows[1], prediction: 'ant', answered_by: 'person' },
    ]);
    expect(await readBack(`corrections.${format}`)).toMatchObject([
      { ...rows[1], label: 'ant', prediction: 'bee' },
    ]);
  }
  expect(await (await download(url, runId, 'rows.csv')).text()).toContain("007,'=1+1,");
});

test('a script and a report download as files, never as pages, and what a run lacks is said', async () => {
  const { url, request } = await servedHarness();
  const script = (await request(shout())).runId;
  const experiment = { datasets: [{ test: writeJsonl(toyRows(labels, 1)) }], methods: ['default'] };
  const report = await download(
    url,
    (await request({ command: 'experiment', experiment })).runId,
    'report.html',
  );
  expect(await (await download(url, script, 'script.lwt')).text()).toBe(`${shout().script}\n`);
  expect(await report.text()).toMatch(/^<!doctype html>/i);
  expect(Object.fromEntries(report.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': 'attachment; filename="report.html"',
  });
  const codeOf = async (runId, name) => (await (await download(url, runId, name)).json()).code;
  expect(await codeOf(script, 'steps.json')).toBe('not_found');
  expect(await codeOf(script, 'rows.csv')).toBe('no_rows');
  expect(await codeOf('nothing', 'rows.csv')).toBe('run_not_found');
});

/** A service with endless pages, each large enough to be sent on its own. */
function endless(onPage = (_page) => {}) {
  const rows = vi.fn(async (_runId, { after = '0' }) => {
    onPage(Number(after));
    return { columns: ['text'], rows: [{ text: 'x'.repeat(1_000_000) }], next: `${Number(after) + 1}` };
  });
  return { rows };
}

test('rows are sent as they are read', async () => {
  const service = endless();
  const reader = (await download((await serve(service)).url, 'run', 'rows.jsonl')).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toMatch(/^{"text":"xxx/);
  await reader.cancel();
  expect(service.rows.mock.calls.length).toBeLessThan(50);
});

test('a download that fails part way does not end as if it were whole', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const { url } = await serve(
    endless((page) => {
      if (page === 1) throw new ThinkstepsError('remote_unreachable', 'Gone.');
    }),
  );
  await expect(download(url, 'run', 'rows.csv').then((reply) => reply.text())).rejects.toThrow();
});

test('rows that a workbook cannot hold are refused in words', async () => {
  const reply = await download((await serve(endless())).url, 'run', 'rows.xlsx');
  expect(await reply.json()).toMatchObject({
    code: 'file_too_large',
    detail: expect.stringContaining('.csv'),
  });
});
