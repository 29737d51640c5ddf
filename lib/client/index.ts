import type { OnDownload } from '../models/provider.ts';
import type { Client } from './client.ts';

export interface ConnectOptions {
  /** A deployment's API, or `thinksteps serve`. Without one, runs are done in this process. */
  url?: string;
  /** Hears how the download of the embedded model is going. */
  onDownload?: OnDownload;
}

export interface Connected extends Client {
  /** Resolves when the runs that this process hosts have come to rest. Absent if it hosts none. */
  drain?(): Promise<unknown>;
  /** Waits for the runs that this process hosts, then lets go of the store. */
  close(): Promise<void>;
}

/** Opens the local or the remote client. Each loads only its own code. */
export async function connect({ url, onDownload = () => {} }: ConnectOptions = {}): Promise<Connected> {
  if (url !== undefined) {
    const [{ caller }, { uploading }, { remoteService }] = await Promise.all([
      import('./remote/call.ts'),
      import('./remote/files.ts'),
      import('./remote/service.ts'),
    ]);
    return { ...uploading(remoteService(caller(url))), close: async () => {} };
  }
  const [{ openLocalHost, readSetup }, { runService }] = await Promise.all([
    import('../hosts/local/open.ts'),
    import('./service.ts'),
  ]);
  const setup = await readSetup(process.env);
  const laptop = openLocalHost(process.env, setup.endpoints, onDownload);
  const client = runService(laptop, { ...setup, pathOf: async (file) => file });
  return { ...client, drain: laptop.drain, close: laptop.close };
}
