import { on } from 'node:events';
import { longWork } from '../../client/long-work.ts';
import { InputError, ThinkstepsError } from '../../errors.ts';
import { localTimer } from '../../features/nightly/timer.ts';
import { uploadedFiles } from '../../files/uploads.ts';
import { openLocalHost } from '../../hosts/local/open.ts';
import { Endpoints } from '../../models/providers/endpoints.ts';
import type { Answer, Order } from '../helpers.ts';

function failureOf(error: Error): Answer {
  const name = error instanceof InputError ? 'InputError' : error.name;
  const code = error instanceof ThinkstepsError ? error.code : undefined;
  return { error: { name, code, message: error.message, stack: error.stack } };
}

/** The other end of `startHelpers`. It lives as long as the server does. */
export async function serveHelper(): Promise<never> {
  let host: ReturnType<typeof openLocalHost> | undefined;
  async function perform({ config, method, args }: Order): Promise<Answer> {
    const endpoints = new Endpoints(config, process.env);
    host ??= openLocalHost(process.env, endpoints, { hostsRuns: false });
    const work = longWork(host, { config, endpoints, ...uploadedFiles(host.uploads) }, localTimer);
    return { result: await Reflect.apply(work[method], work, args) };
  }
  process.on('disconnect', () => process.exit());
  if (process.connected)
    for await (const [order] of on(process, 'message')) process.send?.(await perform(order).catch(failureOf));
  process.exit();
}
