import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import type { Service } from '../client/client.ts';
import { InputError } from '../errors.ts';
import { TICKET_PATH, type UploadFolder } from '../files/upload-folder.ts';
import { apiApp } from './app.ts';
import { addConsole } from './console.ts';
import { addDownloads } from './downloads.ts';
import { errorReply } from './error-reply.ts';

/**
 * Any web page can send requests to loopback, and ours spend money, so other sites' requests are refused. Host
 * reveals a site that has pointed its own name at 127.0.0.1; Origin or Sec-Fetch-Site reveals any other.
 * Following a link to the console is allowed.
 */
const ownPagesOnly: MiddlewareHandler = async ({ req }, next) => {
  const { host = '', origin, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = req.header();
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host))
    return errorReply(403, 'foreign_host', 'This server answers only to 127.0.0.1 and localhost.');
  const isLink = req.method === 'GET' && destination === 'document';
  const isOwn = site === 'none' || site === 'same-origin' || isLink;
  if (isOwn && (origin === undefined || origin === `http://${host}`)) return next();
  return errorReply(403, 'foreign_origin', "This server answers no other site's pages.");
};

export interface ServerOptions {
  /** 0 takes any free one. */
  port: number;
  /** Absent if large files go elsewhere. */
  uploads?: UploadFolder;
  report(error: Error): void;
}

/** Serves the API and the console on loopback. */
export async function startServer(service: Service, { port, uploads, report }: ServerOptions) {
  const app = apiApp(service, { report, outermost: ownPagesOnly });
  addConsole(app, service);
  addDownloads(app, service);
  if (uploads) {
    app.put(`${TICKET_PATH}/:ticket`, async ({ req, body }) => {
      await uploads.receive(req.param('ticket'), req.raw.body ?? []);
      return body(null, 204);
    });
  }

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(({ code }) => {
    throw new InputError(
      'port_unavailable',
      `Cannot listen on port ${port} (${code}). Choose another with --port.`,
    );
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
