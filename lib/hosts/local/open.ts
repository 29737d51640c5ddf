import { join } from 'node:path';
import { Config } from '../../models/config.ts';
import type { OnDownload } from '../../models/provider.ts';
import { Endpoints, type Env } from '../../models/providers/endpoints.ts';
import { connectProviders } from '../../models/providers/index.ts';
import { SqliteStore } from '../../store/sqlite.ts';
import { configPathOf, homeOf } from './home.ts';
import { localHost } from './host.ts';
import { enter } from './presence.ts';

/** The config file in the working folder, and the endpoints that it and the environment give. */
export async function readSetup(env: Env): Promise<{ config: Config; endpoints: Endpoints }> {
  const path = configPathOf(env);
  let config = Config.parse({});
  if (path) {
    const { readSettingsFile } = await import('../../files/settings-file.ts');
    const form =
      'The config takes teacher, student, budget, concurrency, endpoints and models (see docs/models.md).';
    config = await readSettingsFile(path, Config, { code: 'invalid_config', form });
  }
  return { config, endpoints: new Endpoints(config, env) };
}

/** The host whose state is a folder. Any number of processes may have it open. */
export function openLocalHost(env: Env, endpoints: Endpoints, onDownload: OnDownload) {
  const home = homeOf(env);
  const store = new SqliteStore(join(home, 'store.db'));
  const presence = enter(home);
  const connection = connectProviders({ keyFor: async (endpoint) => endpoints.keyFor(endpoint), onDownload });
  const host = localHost({ store, presence, connection });
  return {
    ...host,
    async close() {
      await host.drain();
      await connection.close();
      presence.leave();
      store.close();
    },
  };
}
