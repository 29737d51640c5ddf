import { readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { modelFile } from '../../../../lib/models/providers/embedded/cache.ts';
import { startHub, tinyModel } from './hub.ts';

const { config, tokenizer } = tinyModel.files;
const [weights] = tinyModel.files.weights;
const totalBytes = config.bytes + tokenizer.bytes + weights.bytes;

test('downloads the pinned revision once, with progress up to the total', async () => {
  const { requests } = await startHub();
  const onProgress = vi.fn();
  const path = await modelFile(tinyModel, onProgress);
  expect(onProgress).toHaveBeenLastCalledWith(totalBytes, totalBytes);
  expect(await modelFile(tinyModel)).toBe(path);
  expect(requests).toEqual(
    [config, tokenizer, weights].map(({ name }) => `/test/tiny/resolve/0123456789abcdef/${name}`),
  );
});

test('without THINKSTEPS_MODELS, models go under XDG_CACHE_HOME', async () => {
  const { folder } = await startHub();
  vi.stubEnv('THINKSTEPS_MODELS', '');
  vi.stubEnv('XDG_CACHE_HOME', folder);
  expect(dirname(await modelFile(tinyModel))).toBe(join(folder, 'thinksteps', 'models'));
});

test('downloads at the same time leave one whole file', async () => {
  const { folder } = await startHub();
  const path = await modelFile(tinyModel);
  const alone = await readFile(path);
  await rm(path);
  await Promise.all([modelFile(tinyModel), modelFile(tinyModel), modelFile(tinyModel)]);
  expect(await readdir(folder)).toEqual([basename(path)]);
  expect(await readFile(path)).toEqual(alone);
});

test('a dropped connection is picked up where it stopped', async () => {
  let first: ServerResponse | undefined;
  const sent: number[] = [];
  await startHub((response, body) => {
    sent.push(body.length);
    if (first) return response.end(body);
    first = response;
    return response.write(body.subarray(0, 1001));
  });
  await modelFile(tinyModel, () => first?.destroy());
  expect(sent).toEqual([weights.bytes, weights.bytes - 1001]);
});

test.each<[string, (response: ServerResponse, body: Buffer) => void, RegExp]>([
  ['refused', (response) => response.writeHead(403).end(), /HTTP 403/],
  ['altered', (response, body) => response.end(Buffer.from(body).fill(9, body.length - 1)), /checksum/],
  ['too short', (response, body) => response.end(body.subarray(0, -2)), /checksum/],
  ['too long', (response, body) => response.end(Buffer.concat([body, body])), /longer than/],
  ['a login page', (response) => response.end('<html>Sign in</html>'), /not a safetensors file/],
])('weights that are %s fail with the cause and the fix, and leave nothing', async (_, send, cause) => {
  const { folder } = await startHub(send);
  const error = await modelFile(tinyModel).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'model_download_failed', message: expect.stringMatching(cause) });
  expect(error.message).toContain('HF_ENDPOINT');
  expect(await readdir(folder)).toEqual([]);
});

test('a hub that is down is reported with the reason', async () => {
  const { server } = await startHub();
  server.close();
  await expect(modelFile(tinyModel)).rejects.toThrow(/ECONNREFUSED/);
});

test('a folder that cannot be made names the variable to set', async () => {
  const { folder } = await startHub();
  await writeFile(join(folder, 'file'), '');
  vi.stubEnv('THINKSTEPS_MODELS', join(folder, 'file', 'models'));
  await expect(modelFile(tinyModel)).rejects.toThrow(/Could not save .*THINKSTEPS_MODELS/);
});

test('what a killed download left is removed, and nothing else', async () => {
  const { folder } = await startHub();
  for (const name of ['killed.thinksteps-partial', 'live.thinksteps-partial', 'mine.gguf']) {
    await writeFile(join(folder, name), '');
    if (!name.startsWith('live')) await utimes(join(folder, name), 0, 0);
  }
  const path = await modelFile(tinyModel);
  expect((await readdir(folder)).sort()).toEqual(['live.thinksteps-partial', 'mine.gguf', basename(path)]);
});
