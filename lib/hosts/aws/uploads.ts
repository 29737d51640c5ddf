import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { allow, TIMEOUTS } from '../../aws-sdk.ts';
import { saveUpload } from '../../files/upload-folder.ts';
import { UPLOAD_LIMITS, type UploadStore } from '../../files/uploads.ts';

export const UPLOADS_PREFIX = 'uploads/';
const URL_SECONDS = 15 * 60;

/** By default a presigned URL would carry the checksum of an empty body. The id holds the file's own. */
const connect = () => new S3Client({ ...TIMEOUTS, requestChecksumCalculation: 'WHEN_REQUIRED' });

/** Uploads in a bucket, fetched into `folder` to be read. */
export function awsUploads(Bucket: string, folder: string, s3 = connect()): UploadStore {
  const address = (id: string) => ({ Bucket, Key: UPLOADS_PREFIX + id });
  return {
    folder,
    async put(id, Body) {
      await s3.send(new PutObjectCommand({ ...address(id), Body }));
    },
    urlFor: (id, ContentLength) =>
      getSignedUrl(s3, new PutObjectCommand({ ...address(id), ContentLength }), {
        expiresIn: URL_SECONDS,
        signableHeaders: new Set(['content-length']),
      }),
    async fetch(id) {
      if (existsSync(join(folder, id))) return true;
      const object = await s3.send(new GetObjectCommand(address(id))).catch(allow('NoSuchKey'));
      if (!object) return false;
      const content = object.Body as Readable;
      // A lifecycle rule deletes it, but may take days to.
      if (Number(object.LastModified) + UPLOAD_LIMITS.keptMs <= Date.now()) {
        content.destroy();
        return false;
      }
      await saveUpload(folder, id, content, UPLOAD_LIMITS.bytes);
      return true;
    },
  };
}
