import { join } from 'node:path';
import { uploadFolder } from '../../files/upload-folder.ts';
import { Config } from '../../models/config.ts';
import type { OnDownload } from '../../models/provider.ts';
import { Endpoints, type Env } from '../../models/providers/endpoints.ts';
import { connectProviders } from '../../models/providers/index.ts';
import { SqliteStore } from '../../store/sqlite.ts';
import { configPathOf, homeOf } from './home.ts';
import { localHost } from './host.ts';
import { enter } from './presence.ts';

const NOTICE_MS = { first: 1000, again: 60_000 };

/** The config file in the working folder, and the endpoints that it and the environment give. */
export async function readSetup(env: Env): Promise<{ config: Config; endpoints: Endpoints }> {
  const path = configPathOf(env);
  let config = Config.parse({});
  if (path) {
    const { readSettingsFile } = await import('../../files/settings-file.ts');
    const form =
      'The config takes teacher, student, budget, concurrency, endpoints and models (see docs/reference/config.md).';
    config = await readSettingsFile(path, Config, { code: 'invalid_config', form });
  }
  return { config, endpoints: new Endpoints(config, env) };
}

interface OpenOptions {
  onDownload?: OnDownload;
  /** Hears that the store is full or broken, unless the host closes at once, in which case its caller knows. */
  onStoreDown?(message: string): void;
  /** False for a process that will start no execution. */
  hostsRuns?: boolean;
}

/** The host whose state is a folder. Any number of processes may have it open. */
export function openLocalHost(env: Env, endpoints: Endpoints, options: OpenOptions = {}) {
  const { onDownload = () => {}, onStoreDown, hostsRuns = true } = options;
  const home = homeOf(env);
  let notice: { timer: NodeJS.Timeout; at: number } | undefined;
  const store = new SqliteStore(join(home, 'store.db'), ({ message }) => {
    if (notice && Date.now() - notice.at < NOTICE_MS.again) return;
    notice = { timer: setTimeout(() => onStoreDown?.(message), NOTICE_MS.first), at: Date.now() };
  });
  const presence = enter(home, { hostsRuns: hostsRuns && !store.unwritable });
  const connection = connectProviders({ keyFor: async (endpoint) => endpoints.keyFor(endpoint), onDownload });
  const host = localHost({ store, presence, connection });
  return {
    ...host,
    store,
    uploads: uploadFolder(join(home, 'uploads')),
    async close() {
      await host.drain();
      await connection.close();
      await presence.leave();
      store.close();
      clearTimeout(notice?.timer);
    },
  };
}
