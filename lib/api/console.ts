import { openAsBlob } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Service } from '../client/client.ts';
import { contentOf, put } from '../client/remote/files.ts';
import { checked } from '../engine/requests.ts';
import { InputError } from '../errors.ts';
import { UPLOAD_LIMITS, UploadRequest } from '../files/uploads.ts';
import { parseScript } from '../lwt/parse.ts';
import { inputsOf } from '../lwt/references.ts';
import { formatSteps } from '../procedures/format.ts';
import { stepsFrom } from '../procedures/steps-file.ts';
import { errorReply } from './error-reply.ts';
import type { App } from './route.ts';

const BUILT = new URL(import.meta.url.endsWith('.ts') ? '../../dist/web/' : '../../web/', import.meta.url);
const PAGES = ['/', '/new', '/runs/:id', '/runs/:id/review', '/nightly', '/nightly/:name'];
const ASSETS = { 'console.js': 'text/javascript', 'console.css': 'text/css', 'icon.svg': 'image/svg+xml' };

/** The page runs only our own script, and can reach only the server that it came from. */
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-cache',
};

async function built(name: string, type: string): Promise<Response> {
  const content = await readFile(new URL(name, BUILT)).catch(() => undefined);
  if (!content) return errorReply(404, 'console_not_built', 'The console is not built. Run "npm run build".');
  return new Response(content, { headers: { ...HEADERS, 'content-type': `${type}; charset=utf-8` } });
}

/** Passes a file's chunks on, and throws once there is more than an upload may hold. */
async function* withinLimit(chunks: AsyncIterable<Uint8Array> | Uint8Array[]) {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > UPLOAD_LIMITS.bytes)
      throw new InputError(
        'file_too_large',
        `An upload holds at most ${UPLOAD_LIMITS.bytes / 1e6} MB. Split the file.`,
      );
    yield chunk;
  }
}

export function addConsole(app: App, client: Pick<Service, 'upload'>): void {
  for (const path of PAGES) app.get(path, () => built('index.html', 'text/html'));
  for (const [name, type] of Object.entries(ASSETS)) app.get(`/assets/${name}`, () => built(name, type));

  // The parser would make the page several times larger, so a form asks here what a script reads.
  app.post('/console/script-inputs', async ({ req }) => {
    const { script } = checked(z.object({ script: z.string() }), await req.json().catch(() => undefined));
    return Response.json({ inputs: inputsOf(parseScript(script)) });
  });

  // Likewise the shapes of answer, which a steps file is written with.
  app.post('/console/steps-file', async ({ req }) =>
    Response.json({ text: formatSteps(stepsFrom(await req.json().catch(() => undefined))) }),
  );

  // The page may not reach a deployment's bucket, so its files pass through here.
  app.put('/console/files', async ({ req }) => {
    const folder = await mkdtemp(join(tmpdir(), 'thinksteps-'));
    try {
      const [path, name = ''] = [join(folder, 'file'), req.query('name')];
      await writeFile(path, withinLimit(req.raw.body ?? []));
      const { file, url } = await client.upload(checked(UploadRequest, { name, ...(await contentOf(path)) }));
      if (url?.startsWith('/')) {
        const headers = { host: req.header('host') ?? '' };
        const reply = await app.request(url, { method: 'PUT', headers, body: await openAsBlob(path) });
        if (!reply.ok) return reply;
      } else if (url) await put(url, await openAsBlob(path), name);
      return Response.json({ file });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}
