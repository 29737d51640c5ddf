import { type Connected, connect } from '../client/index.ts';
import type { GlobalFlags } from './options.ts';
import { say, showDownload } from './terminal.ts';

/** What a local host has to tell while a command is at work. */
export const LISTENERS = {
  onDownload: showDownload,
  onStoreDown: (message: string) => say(`warning: ${message} No new call starts.`),
};

/** Opens a client for the length of `work`. */
export async function connected<T>(flags: GlobalFlags, work: (client: Connected) => Promise<T>): Promise<T> {
  const client = await connect({ url: flags.remote, ...LISTENERS });
  return work(client).finally(client.close);
}
