import { createHash } from 'node:crypto';
import { createReadStream, openAsBlob } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { checked } from '../../engine/requests.ts';
import { InputError, ThinkstepsError } from '../../errors.ts';
import { kindOf, RunRequest } from '../../features/index.ts';
import { beside, splitPath } from '../../files/data-path.ts';
import { checkReadable } from '../../files/text.ts';
import { UPLOAD_LIMITS } from '../../files/uploads.ts';
import { uploadName } from '../../text/upload-name.ts';
import type { Client, Service } from '../client.ts';
import { checkedUrl } from './call.ts';

const PUT_ATTEMPTS = 3;

/** Sends a file to the URL that was given for it, which needs no signature. */
export async function put(url: string, body: Blob, path: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const request = { method: 'PUT', body, redirect: 'error' } as const;
    const reply = await fetch(checkedUrl(url), request).catch(() => undefined);
    await reply?.body?.cancel();
    if (reply?.ok) return;
    if (attempt < PUT_ATTEMPTS && (!reply || reply.status >= 500)) continue;
    const why = reply ? `status ${reply.status}` : 'no reply';
    throw new ThinkstepsError('upload_failed', `Could not upload ${path} (${why}). Try again.`);
  }
}

/** What an upload's request says of a file: a small one's content, or a large one's size and digest. */
export async function contentOf(path: string) {
  const { size } = await stat(path);
  if (size <= UPLOAD_LIMITS.inlineBytes) return { base64: await readFile(path, 'base64') };
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return { bytes: size, sha256: hash.digest('hex') };
}

async function send(service: Service, path: string): Promise<string> {
  const stats = await checkReadable(path);
  if (!stats.isFile())
    throw new InputError('not_a_file', `${path} is a pipe or a device. Save its rows to a file.`);
  if (stats.size > UPLOAD_LIMITS.bytes)
    throw new InputError(
      'file_too_large',
      `${path} is over ${UPLOAD_LIMITS.bytes / 1e6} MB, the most that an upload holds. Split it.`,
    );
  const { file, url } = await service.upload({
    name: uploadName(basename(path)),
    ...(await contentOf(path)),
  });
  if (url) await put(url, await openAsBlob(path), path);
  return file;
}

/** Turns `PATH#part#labels=PATH#names=PATH` into the same with ids, reading it as `openTable` does. */
async function referenceTo(path: string, idOf: (path: string) => Promise<string>): Promise<string> {
  const { file, part, ...others } = splitPath(path);
  let reference = (await idOf(file)) + (part === undefined ? '' : `#${part}`);
  for (const [setting, other] of Object.entries(others)) {
    if (other !== undefined) reference += `#${setting}=${await idOf(beside(file, other))}`;
  }
  return reference;
}

/** A client whose requests name files on this machine, which it uploads first. */
export function uploading(service: Service): Client {
  const uploaded = async (given: RunRequest) => {
    const request = checked(RunRequest, given);
    const sent = new Map<string, Promise<string>>();
    const idOf = (path: string) => {
      const id = sent.get(path) ?? send(service, path);
      sent.set(path, id);
      return id;
    };
    return (await kindOf(request.command).mapFiles(request, (path) => referenceTo(path, idOf))) as RunRequest;
  };
  return {
    ...service,
    checkData: async (data) =>
      service.checkData({ ...data, file: await referenceTo(data.file, (path) => send(service, path)) }),
    estimate: async (request) => service.estimate(await uploaded(request)),
    start: async (request, options) => service.start(await uploaded(request), options),
    putSchedule: async (name, request) => service.putSchedule(name, await uploaded(request)),
  };
}
