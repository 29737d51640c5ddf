import type { Client } from '../client/client.ts';
import { connect } from '../client/index.ts';
import type { GlobalFlags } from './options.ts';
import { showDownload } from './terminal.ts';

export interface Connection {
  client: Client;
  /** Resolves when the runs that this process hosts have come to rest. Absent if it hosts none. */
  drain?(): Promise<unknown>;
}

export async function connected<T>(
  flags: GlobalFlags,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const client = await connect({ url: flags.remote, onDownload: showDownload });
  try {
    return await work({ client, drain: client.drain });
  } finally {
    await client.close();
  }
}
