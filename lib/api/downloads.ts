import { extname } from 'node:path';
import type { Client } from '../client/client.ts';
import { allRows, resultNames, resultText } from '../client/result-files.ts';
import { InputError } from '../errors.ts';
import { encodeRows, rowFormatOf } from '../files/write/rows.ts';
import type { App } from './route.ts';

const TABLE = /^(rows|corrections)\.\w+$/;

/** A report is a page, and a row may hold anything. Neither is ever shown as a page of this server's. */
const attachment = (name: string) => ({
  'content-type': 'application/octet-stream',
  'content-disposition': `attachment; filename="${name}"`,
  'content-security-policy': "sandbox; default-src 'none'",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
});

/**
 * Sends pieces as fast as the browser takes them. The first is made beforehand, so that an early failure is a worded
 * error. A later one breaks the connection, so that part of a file is never taken for the whole.
 */
async function streamed(pieces: AsyncGenerator<Uint8Array>, name: string): Promise<Response> {
  const first = await pieces.next();
  const body = new ReadableStream<Uint8Array>({
    start: (stream) => (first.done ? stream.close() : stream.enqueue(first.value)),
    async pull(stream) {
      const { done, value } = await pieces.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    cancel: async () => void (await pieces.return(undefined)),
  });
  // Without this header, the Node adapter ends a body that fails early as if it were whole.
  return new Response(body, { headers: { ...attachment(name), 'transfer-encoding': 'chunked' } });
}

/**
 * The files that `--out` writes, and the corrections. They are made here from the client's pages, so a deployment's
 * runs download the same way, at any size.
 */
export function addDownloads(app: App, client: Client): void {
  app.get('/console/runs/:id/:name{[a-z]+\\.[a-z]+}', async ({ req }) => {
    const { id, name } = req.param();
    const table = TABLE.exec(name)?.[1] as 'rows' | 'corrections' | undefined;
    if (table) {
      const rows = await allRows((page) => client[table](id, page));
      return streamed(encodeRows(rowFormatOf(name), rows), `${table}-${id}${extname(name)}`);
    }
    const report = await client.get(id);
    const text = resultNames(report.result).includes(name) && (await resultText(report, name));
    if (!text) throw new InputError('not_found', `This run has no ${name} to download.`);
    return new Response(text, { headers: attachment(name) });
  });
}
