import { loadLocalHost } from '../hosts/local/load.ts';
import type { OnDownload } from '../models/provider.ts';
import type { Client } from './client.ts';

export interface ConnectOptions {
  /** A deployment's API, or `thinksteps serve`. Without one, runs are done in this process. */
  url?: string;
  /** Called with the progress of the embedded model's download. */
  onDownload?: OnDownload;
}

export interface Connected extends Client {
  /** Resolves when the runs that this process hosts have ended. Absent if it hosts none. */
  drain?(): Promise<unknown>;
  /** Waits for the runs that this process hosts, then lets go of the store. */
  close(): Promise<void>;
}

/** Opens the local or the remote client. Each loads only its own code. */
export async function connect({
  url,
  ...listeners
}: ConnectOptions & { onStoreDown?(message: string): void } = {}): Promise<Connected> {
  if (url !== undefined) {
    const { caller } = await import('./remote/call.ts');
    const { uploading } = await import('./remote/files.ts');
    const { remoteService } = await import('./remote/service.ts');
    return { ...uploading(remoteService(caller(url))), close: async () => {} };
  }
  const { openLocalHost, readSetup } = await loadLocalHost();
  const { runService } = await import('./service.ts');
  const setup = await readSetup(process.env);
  const host = openLocalHost(process.env, setup.endpoints, listeners);
  const client = runService(host, { ...setup, pathOf: async (file) => file });
  return { ...client, drain: host.drain, close: host.close };
}
