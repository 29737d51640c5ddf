import { startServer } from '../../api/server.ts';
import type { Service } from '../../client/client.ts';
import { messageOf } from '../../errors.ts';
import { runLocalSchedules } from '../../features/nightly/local.ts';
import { nightMessage } from '../../features/nightly/verdict.ts';
import type { UploadFolder } from '../../files/upload-folder.ts';
import { homeOf } from '../../hosts/local/home.ts';
import { loadLocalHost } from '../../hosts/local/load.ts';
import { takingTurns } from '../../hosts/local/turns.ts';
import { LISTENERS } from '../connection.ts';
import { startHelpers } from '../helpers.ts';
import type { GlobalFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { say } from '../terminal.ts';

const SWEEP_MS = 3600_000;

interface Served {
  service: Service;
  uploads?: UploadFolder;
  close?(): Promise<void>;
}

const report = (error: Error) => say(`error: ${error.stack}`);

async function openRemote(url: string): Promise<Served> {
  const { caller } = await import('../../client/remote/call.ts');
  const { remoteService } = await import('../../client/remote/service.ts');
  return { service: remoteService(caller(url)) };
}

async function openLocal(): Promise<Served> {
  const { openLocalHost, readSetup } = await loadLocalHost();
  const { uploadService } = await import('../../client/service.ts');
  const setup = await readSetup(process.env);
  const host = openLocalHost(process.env, setup.endpoints, LISTENERS);
  const { uploads, store } = host;
  if (store.unwritable) throw store.unwritable;
  const complain = (error: unknown) => say(`error: ${messageOf(error)}`);
  await uploads.sweep().catch(complain);
  setInterval(() => uploads.sweep().catch(complain), SWEEP_MS).unref();
  const nights = runLocalSchedules(host, { onNight: (night) => say(nightMessage(night)), onError: complain });
  const helpers = startHelpers(setup.config);
  // Requests take turns too, since one may read a large run, but in a line apart from the runs'.
  const forRequests = { ...host, store: takingTurns().pausing(store) };
  return {
    service: uploadService(forRequests, setup, { uploads, work: helpers.work }),
    uploads,
    async close() {
      helpers.stop();
      await Promise.all([host.cancelAll().catch(complain), nights.stop()]);
      await host.close();
    },
  };
}

/** Resolves on the first SIGINT or SIGTERM. A second one ends the process as usual. */
function untilSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

export async function serve({ port, remote }: GlobalFlags & { port: number }): Promise<Outcome> {
  const { service, uploads, close } = await (remote === undefined ? openLocal() : openRemote(remote));
  try {
    const server = await startServer(service, { port, uploads, report });
    const stopped = untilSignal();
    say(`Serving ${remote ?? homeOf(process.env)} at ${server.url}`);
    await stopped;
    await server.close();
    if (close)
      say(
        'Stopping. Any runs are cancelled, and can be resumed. Their calls in flight are paid for, so they are waited for; Ctrl-C again quits now.',
      );
    return { json: { url: server.url }, text: '' };
  } finally {
    await close?.();
  }
}
