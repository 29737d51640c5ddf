import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { writeWhole } from '../write-whole.ts';
import { UPLOAD_LIMITS } from './uploads.ts';

type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Writes `folder/ID` whole or not at all, and only if the content is what the id says. */
export async function saveUpload(folder: string, id: string, content: Content, most: number): Promise<void> {
  const path = join(folder, id);
  const damaged = new InputError(
    'damaged_upload',
    `What was sent as ${id} does not have the size and SHA-256 that were given for it. Send it again.`,
  );
  async function* checked() {
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of content) {
      bytes += chunk.length;
      if (bytes > most) throw damaged;
      hash.update(chunk);
      yield chunk;
    }
    if (!id.startsWith(hash.digest('hex'))) throw damaged;
  }
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, checked());
}

export type UploadFolder = ReturnType<typeof uploadFolder>;

export const TICKET_PATH = '/upload';

/** The local host's `UploadStore`. Its URLs are relative to the server that `receive` is behind. */
export function uploadFolder(path: string, now = Date.now) {
  const folder = resolve(path);
  const tickets = new Map<string, { id: string; bytes: number; until: number }>();
  const isFresh = (file: string) =>
    stat(file).then(
      ({ mtimeMs }) => mtimeMs + UPLOAD_LIMITS.keptMs > now(),
      () => false,
    );
  return {
    folder,
    put: (id: string, content: Buffer) => saveUpload(folder, id, [content], content.length),
    fetch: (id: string) => isFresh(join(folder, id)),
    async urlFor(id: string, bytes: number) {
      const ticket = randomUUID();
      tickets.set(ticket, { id, bytes, until: now() + UPLOAD_LIMITS.keptMs });
      return `${TICKET_PATH}/${ticket}`;
    },
    /** Takes the file that `urlFor` gave a ticket for. */
    async receive(ticket: string, content: Content) {
      const expected = tickets.get(ticket);
      if (!expected)
        throw new InputError('not_found', 'This URL has expired. Ask POST /v1/uploads for another.');
      await saveUpload(folder, expected.id, content, expected.bytes);
    },
    /** Deletes the uploads that have expired, and any others that are unwanted. */
    async sweep(isUnwanted = (_hash: string, _savedAt: number) => false) {
      for (const [ticket, { until }] of tickets) if (until <= now()) tickets.delete(ticket);
      for (const hash of await readdir(folder).catch(() => [])) {
        const savedAt = (await stat(join(folder, hash)).catch(() => undefined))?.mtimeMs ?? 0;
        if (savedAt + UPLOAD_LIMITS.keptMs <= now() || isUnwanted(hash, savedAt))
          await rm(join(folder, hash), { recursive: true, force: true });
      }
    },
  };
}
