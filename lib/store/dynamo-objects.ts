import { createHash, randomUUID } from 'node:crypto';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  type S3Client,
} from '@aws-sdk/client-s3';
import { allow } from '../aws-sdk.ts';
import { patientSender } from './dynamo-retry.ts';
import type { Key } from './store.ts';

/** Above this size, an S3 request costs less than DynamoDB's write units. */
const MAX_INLINE_BYTES = 32 * 1024;
const IN_S3 = '.s3';
/** S3 allows an object 2 KB of metadata. The keys that thinksteps makes need a tenth of that. */
const MAX_METADATA_CHARACTERS = 2000;

/** The suffix marks a value that is in S3, so a write can remove the old object without reading the item first. */
export function newVersion(json: string): string {
  return randomUUID() + (Buffer.byteLength(json) > MAX_INLINE_BYTES ? IN_S3 : '');
}

export function isInS3(version: string | undefined): version is string {
  return version?.endsWith(IN_S3) ?? false;
}

/** Large values, one S3 object for each version, so that an object never changes under its reader. */
export function valueObjects(s3: S3Client, Bucket: string) {
  const patiently = patientSender();
  /** Hashed, because an item's key may be longer than S3 allows. */
  function address({ partition, id }: Key, version: string) {
    const item = createHash('sha256')
      .update(JSON.stringify([partition, id]))
      .digest('hex');
    return { Bucket, Key: `values/${item}/${version}` };
  }
  return {
    async write(key: Key, version: string, json: string): Promise<void> {
      const item = Buffer.from(JSON.stringify([key.partition, key.id])).toString('base64url');
      const Metadata = item.length <= MAX_METADATA_CHARACTERS ? { item } : undefined;
      const object = {
        ...address(key, version),
        Body: Buffer.from(json),
        ContentType: 'application/json',
        Metadata,
      };
      await patiently(() => s3.send(new PutObjectCommand(object)));
    },

    /** Needs `s3:ListBucket`, without which S3 answers "access denied" for an object that is gone. */
    async read(key: Key, version: string): Promise<string | undefined> {
      const command = new GetObjectCommand(address(key, version));
      // The socket is in use until the body has been read.
      return patiently(async () => (await s3.send(command)).Body?.transformToString()).catch(
        allow('NoSuchKey'),
      );
    },

    /** A page at a time, the names of the objects that were written before a time and whose hash has this start. */
    async *list(hashStart: string, before: number): AsyncIterable<string[]> {
      for await (const page of paginateListObjectsV2(
        { client: s3 },
        { Bucket, Prefix: `values/${hashStart}` },
      ))
        yield (page.Contents ?? []).flatMap(({ Key, LastModified }) =>
          Key && Number(LastModified) < before ? Key : [],
        );
    },

    /** The item and the version that an object was written for. Objects of the first release do not say. */
    async ownerOf(name: string): Promise<{ key: Key; version: string } | undefined> {
      const command = new HeadObjectCommand({ Bucket, Key: name });
      const item = (await patiently(() => s3.send(command)).catch(allow('NotFound')))?.Metadata?.item;
      if (item === undefined) return undefined;
      const [partition, id] = JSON.parse(Buffer.from(item, 'base64url').toString());
      return { key: { partition, id }, version: name.slice(name.lastIndexOf('/') + 1) };
    },

    /** Removes the object, if any, of a version that is not current. A stray object is no reason to fail a write. */
    async discard(key: Key, version: string | undefined): Promise<void> {
      if (!isInS3(version)) return;
      const command = new DeleteObjectCommand(address(key, version));
      await patiently(() => s3.send(command)).catch(() => {});
    },
  };
}
