/** A server with fake models behind it, and a browser. It needs no test runner, so the benchmark uses it too. */

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { startServer } from '../../lib/api/server.ts';
import { uploadService } from '../../lib/client/service.ts';
import { uploadFolder } from '../../lib/files/upload-folder.ts';
import { localHost } from '../../lib/hosts/local/host.ts';
import { Config } from '../../lib/models/config.ts';
import { Endpoints } from '../../lib/models/providers/endpoints.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { FAKE_PRICE, type Respond, startProvider } from '../support/fake-provider.ts';

export const buildConsole = () => execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build-web.ts']);

export function launch() {
  const places = (process.env.PATH ?? '').split(delimiter);
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => places.map((place) => join(place, name)))
    .find((path) => existsSync(path));
  if (!executablePath)
    throw new Error('There is no chromium on the PATH. Install it: apt-get install chromium');
  return chromium.launch({ executablePath });
}

export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export async function consoleHarness(respond: Respond) {
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-'));
  const provider = await startProvider(respond);
  const host = localHost({
    store: new SqliteStore(join(folder, 'store.db')),
    connection: connectProviders({ keyFor: async () => 'sk-test' }),
    presence: { id: 'test', isDead: () => false },
    sleep: (_ms, signal) => setTimeout(0, undefined, { signal }),
  });
  const config = Config.parse({
    teacher: 'fake-teacher',
    student: 'fake-student',
    models: { 'fake-teacher': { price: FAKE_PRICE }, 'fake-student': { price: FAKE_PRICE } },
  });
  const endpoints = new Endpoints(config, { OPENAI_BASE_URL: provider.url });
  const uploads = uploadFolder(join(folder, 'uploads'));
  const client = uploadService(host, { config, endpoints }, { uploads });
  const server = await startServer(client, { port: 0, uploads, report: console.error });
  return {
    url: server.url,
    folder,
    host,
    client,
    meter: provider.meter,
    file: async (rows, name = 'rows.jsonl') => (await client.upload({ name, text: jsonl(rows) })).file,
    /** Runs a request to its end, and gives its page. */
    async run(request) {
      const { runId } = await client.start(request);
      await host.drain();
      return `/runs/${runId}`;
    },
    async close() {
      await server.close();
      await provider.stop();
      await host.drain();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
