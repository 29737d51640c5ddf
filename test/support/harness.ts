import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { readRun } from '../../lib/client/read.ts';
import { runService } from '../../lib/client/service.ts';
import { eventsOf, followEvents } from '../../lib/engine/events.ts';
import { rowsPage } from '../../lib/engine/export.ts';
import { itemsOf } from '../../lib/engine/items.ts';
import { openRun } from '../../lib/engine/run-kind.ts';
import { resumeRun, startRun } from '../../lib/engine/start.ts';
import { kindOf } from '../../lib/features/index.ts';
import { nodesOf } from '../../lib/features/script/stored-nodes.ts';
import { openDataset } from '../../lib/files/dataset.ts';
import { localHost } from '../../lib/hosts/local/host.ts';
import { Config } from '../../lib/models/config.ts';
import { Endpoints } from '../../lib/models/providers/endpoints.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { toyModels } from './fake-models.ts';
import { FAKE_PRICE, type Respond, startProvider } from './fake-provider.ts';

import { settingsFor } from './settings.ts';

export { fakeModel, settingsFor } from './settings.ts';

export const KEY = 'sk-test-0123456789abcdef';

export const noWait = (_ms, signal?) => setTimeout(0, undefined, { signal });

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeJsonl(rows, folder = tempFolder(), name = 'rows.jsonl') {
  const path = join(folder, name);
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return path;
}

export const datasetOf = (rows) => openDataset(writeJsonl(rows));

/** The real definitions, handlers and model client in one process, against a fake provider. Backoffs take no time. */
export async function testHarness(respond: Respond = toyModels, options = {}) {
  const provider = await startProvider(respond);
  onTestFinished(() => provider.stop());
  const store = options.store ?? new SqliteStore(':memory:');
  const host = localHost({
    store,
    connection: connectProviders({ keyFor: async () => KEY }),
    presence: { id: 'test', isDead: () => false },
    sleep: noWait,
    ...options,
  });
  const finish = async ({ runId }) => {
    const [outcome] = await host.drain();
    return { ...(await readRun(host, runId)), outcome };
  };
  const start = async (plan, settings = {}) =>
    startRun(host, await plan, settingsFor(provider.url, settings));
  const config = Config.parse({
    teacher: 'fake-teacher',
    student: 'fake-student',
    models: Object.fromEntries(
      ['fake-teacher', 'fake-student', 'fake-other', 'fake-embedder'].map((id) => [
        id,
        { price: FAKE_PRICE },
      ]),
    ),
  });
  const endpoints = new Endpoints(config, { OPENAI_BASE_URL: provider.url });
  const client = runService(host, { config, endpoints, pathOf: async (file) => file });
  return {
    client,
    /** Runs a request as the CLI and the API do. */
    request: async (request) => finish(await client.start(request)),
    host,
    store,
    url: provider.url,
    meter: provider.meter,
    start,
    finish,
    run: async (plan, settings = {}) => finish(await start(plan, settings)),
    resume: async (runId, resumeOptions = {}) => finish(await resumeRun(host, runId, resumeOptions)),
  };
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** A run's exported rows, read a page at a time. */
export async function rowsOf(store, runId) {
  const rows = [];
  for (let after = '0-0'; after !== undefined; ) {
    const open = await openRun(store, runId);
    const page = await rowsPage(kindOf(open.run.command).table(open), { after, limit: 300 });
    rows.push(...page.rows);
    after = page.next;
  }
  return rows;
}

export const eventsOfRun = (store, runId) => followEvents((after) => eventsOf(store, runId, after))();

export const nodesOfRun = (store, runId, { script, revision }) =>
  nodesOf(itemsOf(store, runId), { job: 'main', chunk: 0, revision }, script);
