import { createReadStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { unescape as decode } from 'node:querystring';
import type { Readable } from 'node:stream';
import { GetObjectCommand, HeadObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { isNamed, TIMEOUTS } from '../../aws-sdk.ts';
import type { Dropped, Folders } from '../../features/serving/inboxes.ts';

/** By default a stream is sent in signed chunks, which only S3 itself reads. */
const connect = () => new S3Client({ ...TIMEOUTS, requestChecksumCalculation: 'WHEN_REQUIRED' });

/** The inboxes and outboxes of a bucket. Files pass through `folder`, one at a time, since they may not fit in memory. */
export function awsFolders(Bucket: string, folder: string, s3 = connect()) {
  async function saved(name: string, content: Parameters<typeof writeFile>[1]): Promise<string> {
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, name), content);
    return join(folder, name);
  }
  const folders: Folders = {
    async fetch({ key, version }) {
      const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key: key, VersionId: version }));
      // Only the extension is kept, as it tells the format. The rest of a key need not be a file's name.
      return saved(`dropped${/^\.\w{1,16}$/.exec(extname(key)) ?? ''}`, Body as Readable);
    },
    async write(Key, content) {
      const path = await saved('result', content);
      const ContentLength = (await stat(path)).size;
      await s3.send(new PutObjectCommand({ Bucket, Key, Body: createReadStream(path), ContentLength }));
    },
  };

  /** The file that an event names, unless it is gone. AWS does not say whether the event's key is URL-encoded. */
  async function find(named: string, VersionId?: string): Promise<Dropped | undefined> {
    let failure: unknown;
    for (const key of new Set([named, decode(named.replaceAll('+', ' '))])) {
      // S3 may refuse a version of another key, and not just say that there is none.
      const head = await s3.send(new HeadObjectCommand({ Bucket, Key: key, VersionId })).catch((error) => {
        if (!isNamed(error, 'NotFound')) failure = error;
      });
      if (head?.LastModified)
        return { key, version: head.VersionId, droppedAt: head.LastModified, bytes: head.ContentLength ?? 0 };
    }
    if (failure) throw failure;
    return undefined;
  }
  return { ...folders, find };
}
