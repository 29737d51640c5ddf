import { expect, test, vi } from 'vitest';
import { DEFAULT_EMBEDDED_MODEL } from '../../../../lib/models/providers/embedded/catalog.ts';
import { openEmbeddedModel } from '../../../../lib/models/providers/embedded/engine.ts';
import { startHub } from './hub.ts';

vi.mock('node-llama-cpp', () => {
  throw new Error('not installed');
});

test('without node-llama-cpp, the error names the fix and nothing is downloaded', async () => {
  const { requests } = await startHub();
  await expect(openEmbeddedModel(DEFAULT_EMBEDDED_MODEL)).rejects.toMatchObject({
    code: 'embedded_model_unavailable',
    message: expect.stringContaining('npm install --include=optional'),
  });
  expect(requests).toEqual([]);
});

test.each(['smollm3', 'constructor'])('the unknown name %s is answered with the known ones', async (name) => {
  await expect(openEmbeddedModel(name)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(DEFAULT_EMBEDDED_MODEL),
  });
});
