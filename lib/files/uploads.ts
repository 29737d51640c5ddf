import { createHash } from 'node:crypto';
import { join, sep } from 'node:path';
import { z } from 'zod';

import { InputError } from '../errors.ts';

export const UPLOAD_LIMITS = {
  /** In base64, and escaped once more on its way to Lambda, this still fits a request. */
  inlineBytes: 2_000_000,
  bytes: 500_000_000,
  keptMs: 24 * 3600_000,
} as const;

/** No separator, `#`, control character or leading dot, so a name is one plain file's on any system. */
const NAME = String.raw`[^./\\#:\x00-\x1f][^/\\#:\x00-\x1f]{0,79}`;
const ID = `[0-9a-f]{64}/${NAME}`;
const REFERENCE = new RegExp(
  String.raw`^(${ID})(#(?!labels=|names=)[^/\\\x00]*?)?((?:#(?:labels|names)=${ID}){0,2})$`,
);

const name = z
  .string()
  .regex(
    new RegExp(`^${NAME}$`),
    'expected a file name of up to 80 characters, with no / \\ # : or first dot',
  )
  .refine((text) => !/\p{Surrogate}/u.test(text), 'expected well-formed text');

export const UploadRequest = z.union([
  z.strictObject({ name, text: z.string() }),
  z.strictObject({ name, base64: z.base64() }),
  z.strictObject({
    name,
    bytes: z.number().int().min(0).max(UPLOAD_LIMITS.bytes),
    sha256: z.string().regex(/^[0-9a-f]{64}$/),
  }),
]);
export type UploadRequest = z.infer<typeof UploadRequest>;

export const Upload = z.object({
  /** The id, `SHA256/NAME`. The same file has the same id, so a request that is repeated stays the same. */
  file: z.string(),
  expiresAt: z.string(),
  /** Where to PUT a file that did not come with the request. */
  url: z.string().optional(),
});
export type Upload = z.infer<typeof Upload>;

/** Where uploads wait for the requests that name them. */
export interface UploadStore {
  /** A file that has been fetched is at `folder/ID`. */
  folder: string;
  put(id: string, content: Buffer): Promise<void>;
  /** A URL that takes exactly so many bytes, for a short while. */
  urlFor(id: string, bytes: number): Promise<string>;
  /** False if there is no such upload, or it has expired. */
  fetch(id: string): Promise<boolean>;
}

export const sha256Of = (content: Buffer): string => createHash('sha256').update(content).digest('hex');

export async function upload(store: UploadStore, request: UploadRequest): Promise<Upload> {
  const expiresAt = new Date(Date.now() + UPLOAD_LIMITS.keptMs).toISOString();
  if ('sha256' in request) {
    const file = `${request.sha256}/${request.name}`;
    return { file, expiresAt, url: await store.urlFor(file, request.bytes) };
  }
  const content = 'text' in request ? Buffer.from(request.text) : Buffer.from(request.base64, 'base64');
  const file = `${sha256Of(content)}/${request.name}`;
  await store.put(file, content);
  return { file, expiresAt };
}

/** The part of a `Setup` that reads a request's file names as upload ids. A path is refused. */
export function uploadedFiles(store: UploadStore) {
  const fetched = async (id: string) => {
    if (await store.fetch(id)) return join(store.folder, id);
    throw new InputError('unknown_upload', `There is no upload ${id}. Uploads last a day; send it again.`);
  };
  return {
    async pathOf(reference: string) {
      const [, id, part = '', companions = ''] = REFERENCE.exec(reference) ?? [];
      if (id === undefined || /#(labels|names)=/.test(part) || /\p{Surrogate}/u.test(reference)) {
        const message = 'Through the API a file is the id that POST /v1/uploads gave, never a path.';
        throw new InputError('not_an_upload', message);
      }
      let path = (await fetched(id)) + part;
      for (const [, setting, other = ''] of companions.matchAll(/(#\w+=)([^#]+)/g))
        path += setting + (await fetched(other));
      return path;
    },
    withoutPaths: (text: string) =>
      text
        .split(store.folder + sep)
        .map((piece, i) => (i === 0 ? piece : piece.replace(/^[0-9a-f]{64}./, '')))
        .join(''),
  };
}
