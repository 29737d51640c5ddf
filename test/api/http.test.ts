import { once } from 'node:events';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { apiApp } from '../../lib/api/app.ts';
import { withinLambda } from '../../lib/api/lambda-limit.ts';
import { sha256Of } from '../../lib/files/uploads.ts';
import { writeJsonl } from '../support/harness.ts';
import { serve, servedHarness, shout } from './served.ts';

/** Not `fetch`, which sets Host and Sec-Fetch-* itself. */
async function ask(url, method, body?, headers = {}) {
  const sent = request(url, {
    method,
    headers: { ...(body && { 'content-type': 'application/json' }), ...headers },
  });
  const [reply] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
  return { status: reply.statusCode, type: reply.headers['content-type'], body: await json(reply) };
}
const CSV = 'text,label\nant easy,ant\nbee easy,bee\n';

test('a start answers 202, and the run then shows its progress and cost', async () => {
  const { url, host } = await servedHarness();
  const { status, body } = await ask(`${url}/v1/runs`, 'POST', shout());
  expect(status).toBe(202);
  await host.drain();
  expect((await ask(`${url}/v1/runs/${body.runId}`, 'GET')).body).toMatchObject({
    progress: { done: 1, of: 1 },
    cost: { calls: 1 },
  });
});

test.each([
  ['GET', '/v1/runs/gone', undefined, {}, 404, 'run_not_found'],
  ['GET', '/v2', undefined, {}, 404, 'not_found'],
  ['GET', '/v1/runs/any/rows?after=zz', undefined, {}, 400, 'invalid_request'],
  ['GET', '/v1/runs/any/rows?after=-5', undefined, {}, 400, 'invalid_request'],
  ['GET', '/v1/runs/any/events?after=zz', undefined, {}, 400, 'invalid_request'],
  ['GET', '/v1/runs?limit=0', undefined, {}, 400, 'invalid_request'],
  ['POST', '/v1/runs', '{', {}, 400, 'invalid_request'],
  ['POST', '/v1/runs', shout({ apiKey: 'k' }), {}, 400, 'invalid_request'],
  ['POST', '/v1/runs', shout({ inputs: {} }), {}, 422, 'missing_input'],
  ['POST', '/v1/runs', shout(), { 'transfer-encoding': 'chunked' }, 411, 'length_required'],
  ['POST', '/v1/runs', ' ', { 'content-length': '3000001' }, 413, 'request_too_large'],
  ['POST', '/v1/runs', shout(), { 'content-type': 'text/plain' }, 415, 'not_json'],
  ['POST', '/v1/runs', shout(), { host: 'pages.example' }, 403, 'foreign_host'],
  ['POST', '/v1/runs', shout(), { host: 'localhost.example' }, 403, 'foreign_host'],
  ['POST', '/v1/runs', shout(), { origin: 'https://pages.example' }, 403, 'foreign_origin'],
  ['POST', '/v1/runs', shout(), { origin: 'http://127.0.0.1:1' }, 403, 'foreign_origin'],
  ['POST', '/v1/runs', shout(), { origin: 'null' }, 403, 'foreign_origin'],
  [
    'POST',
    '/v1/runs/a/cancel',
    undefined,
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' },
    403,
    'foreign_origin',
  ],
  [
    'GET',
    '/v1/runs',
    undefined,
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' },
    403,
    'foreign_origin',
  ],
])('%s %s %j %j is a problem: %i %s', async (method, path, body, headers, status, code) => {
  const { url, service } = await servedHarness();
  expect(await ask(url + path, method, body, headers)).toEqual({
    status,
    type: 'application/problem+json',
    body: { type: 'about:blank', title: expect.any(String), status, detail: expect.any(String), code },
  });
  expect((await service.list()).runs).toEqual([]);
});

test("the server's own pages are let in, and so is a link from elsewhere", async () => {
  const { url } = await servedHarness();
  const own = { origin: url, 'sec-fetch-site': 'same-origin' };
  expect((await ask(`${url}/v1/estimates`, 'POST', shout(), own)).status).toBe(200);
  const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' };
  expect((await ask(`${url}/openapi.json`, 'GET', undefined, link)).body.paths).toHaveProperty(['/v1/runs']);
});

test('a file is an upload and never a path, wherever a request names it', async () => {
  const { url, service } = await servedHarness();
  const path = writeJsonl([{ text: 'ant', label: 'ant' }]);
  const { file } = await service.upload({ name: 'a.csv', text: CSV });
  const paths = [
    path,
    `${file}#labels=${path}`,
    `${file}#labels=b.csv`,
    `${file}#/../b`,
    `${file}/../b`,
    `${file.slice(0, 65)}..`,
  ];
  for (const file of paths) {
    const experiment = { datasets: [{ test: file }], methods: ['default'], schedule: { cron: '0 3 * * *' } };
    for (const [method, route, body] of [
      ['POST', 'data/check', { file }],
      ['POST', 'estimates', { command: 'teach', train: { file } }],
      ['POST', 'runs', shout({ inputs: {}, rows: { file } })],
      ['PUT', 'schedules/a', { command: 'experiment', experiment }],
    ])
      expect((await ask(`${url}/v1/${route}`, method, body)).body.code, file).toBe('not_an_upload');
  }
  expect((await ask(`${url}/v1/uploads`, 'POST', { name: '../a.csv', text: CSV })).status).toBe(400);
});

test('messages name the file, and not where it is kept', async () => {
  const { service } = await servedHarness();
  const { file } = await service.upload({ name: 'mine.csv', text: 'text,label\n' });
  await expect(service.checkData({ file })).rejects.toThrow(/^mine\.csv has a header but no rows/);
  await expect(service.estimate({ command: 'teach', train: { file } })).rejects.toThrow(/^mine\.csv has/);
});

test('an upload URL takes only the file that was announced, and an upload expires', async () => {
  const { url, service, uploads } = await servedHarness();
  const announced = { name: 'a.csv', bytes: CSV.length, sha256: sha256Of(Buffer.from(CSV)) };
  const { body: upload } = await ask(`${url}/v1/uploads`, 'POST', announced);
  const put = async (body) => (await fetch(upload.url, { method: 'PUT', body })).status;
  const read = () =>
    service.checkData({ file: upload.file }).then(
      ({ rows }) => rows,
      ({ code }) => code,
    );
  expect([await put(`${CSV}more`), await put(CSV.toUpperCase()), await read()]).toEqual([
    422,
    422,
    'unknown_upload',
  ]);
  expect([await put(CSV), await read()]).toEqual([204, 2]);

  const [folder, path] = [join(uploads.folder, announced.sha256), join(uploads.folder, upload.file)];
  await uploads.sweep();
  expect(readdirSync(folder)).toEqual(['a.csv']);
  for (const old of [folder, path]) utimesSync(old, 0, 0);
  expect(await read()).toBe('unknown_upload');
  await uploads.sweep();
  expect(existsSync(folder)).toBe(false);
});

test("an error that we cannot explain is reported, and its words are not the reply's", async () => {
  const { url, errors } = await serve({ list: () => Promise.reject(new Error('/private/place')) });
  const reply = await ask(`${url}/v1/runs`, 'GET');
  expect([reply.status, JSON.stringify(reply).includes('private')]).toEqual([500, false]);
  expect(errors.splice(0)).toMatchObject([{ message: '/private/place' }]);
});

test('a reply too large for Lambda is compressed, or else explained', async () => {
  const page = { columns: ['text'], rows: [{ text: 'a '.repeat(3_500_000) }] };
  const app = apiApp({ rows: async () => page }, { report: console.error, outermost: withinLambda });
  const packed = await app.request('/v1/runs/a/rows', { headers: { 'accept-encoding': 'gzip, br' } });
  expect(packed.headers.get('content-encoding')).toBe('gzip');
  expect(JSON.parse(gunzipSync(await packed.arrayBuffer()))).toEqual(page);
  const plain = await app.request('/v1/runs/a/rows');
  expect([plain.headers.get('content-type'), (await plain.json()).code]).toEqual([
    'application/problem+json',
    'reply_too_large',
  ]);
});
