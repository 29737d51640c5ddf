import { type Connected, connect } from '../client/index.ts';
import type { GlobalFlags } from './options.ts';
import { showDownload } from './terminal.ts';

/** Opens a client for the length of `work`. */
export async function connected<T>(flags: GlobalFlags, work: (client: Connected) => Promise<T>): Promise<T> {
  const client = await connect({ url: flags.remote, onDownload: showDownload });
  return work(client).finally(client.close);
}
