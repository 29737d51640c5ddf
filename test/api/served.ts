import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startServer } from '../../lib/api/server.ts';
import { uploadService } from '../../lib/client/service.ts';
import { uploadFolder } from '../../lib/files/upload-folder.ts';
import { Config } from '../../lib/models/config.ts';
import { Endpoints } from '../../lib/models/providers/endpoints.ts';
import { toyModels } from '../support/fake-models.ts';
import { FAKE_PRICE } from '../support/fake-provider.ts';
import { tempFolder, testHarness } from '../support/harness.ts';

export const CHOICES = {
  teacher: 'fake-teacher',
  student: 'fake-student',
  models: { 'fake-teacher': { price: FAKE_PRICE }, 'fake-student': { price: FAKE_PRICE } },
};

export const shout = (more = {}) => ({
  command: 'script run',
  script: '(0)=LLM("Shout: {(input)}")',
  inputs: { input: 'hi' },
  ...more,
});

/** Models that answer once they are released. */
export function heldModels() {
  let release = () => {};
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  return { respond: (body) => gate.then(() => toyModels(body)), release };
}

/** Serves `service` on loopback. An error that the app cannot explain fails the test. */
export async function serve(service, uploads?) {
  const errors = [];
  const server = await startServer(service, { port: 0, uploads, report: (error) => errors.push(error) });
  onTestFinished(async () => {
    await server.close();
    expect(errors).toEqual([]);
  });
  return { url: server.url, errors };
}

/** A test harness behind the API. */
export async function servedHarness(respond?) {
  const harness = await testHarness(respond);
  const config = Config.parse(CHOICES);
  const endpoints = new Endpoints(config, { OPENAI_BASE_URL: harness.url });
  const uploads = uploadFolder(join(tempFolder(), 'uploads'));
  const service = uploadService(harness.host, { config, endpoints }, { uploads });
  return { ...harness, service, uploads, ...(await serve(service, uploads)) };
}
