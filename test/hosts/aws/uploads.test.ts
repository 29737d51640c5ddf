import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sha256Of, UPLOAD_LIMITS } from '../../../lib/files/uploads.ts';
import { awsUploads } from '../../../lib/hosts/aws/uploads.ts';
import { listenOnLoopback, stopServer } from '../../support/aws-servers.ts';
import { tempFolder } from '../../support/harness.ts';

const HASH = sha256Of(Buffer.from('rows'));

test('a presigned URL binds the size, and carries no checksum of an empty body', async () => {
  const { pathname, searchParams } = new URL(
    await awsUploads('values', tempFolder()).urlFor(`${HASH}/a b.csv`, 4),
  );
  expect(pathname).toBe(`/values/uploads/${HASH}/a%20b.csv`);
  expect(searchParams.get('X-Amz-SignedHeaders')).toBe('content-length;host');
  expect([...searchParams.keys()].filter((name) => /checksum/i.test(name))).toEqual([]);
});

test('an upload is fetched only if it is there, fresh and what its id says', async () => {
  const s3 = createServer(({ url }, response) => {
    const age = url.includes('/old') ? UPLOAD_LIMITS.keptMs : 0;
    response.writeHead(url.includes('/gone') ? 404 : 200, {
      'last-modified': new Date(Date.now() - age).toUTCString(),
    });
    response.end(
      url.includes('/gone')
        ? '<Error><Code>NoSuchKey</Code></Error>'
        : url.includes('/other')
          ? 'cows'
          : 'rows',
    );
  });
  onTestFinished(() => stopServer(s3));
  vi.stubEnv('AWS_ENDPOINT_URL', await listenOnLoopback(s3));
  const { fetch, folder } = awsUploads('values', tempFolder());

  expect(await Promise.all(['good', 'gone', 'old'].map((name) => fetch(`${HASH}/${name}`)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(readFileSync(join(folder, HASH, 'good'), 'utf8')).toBe('rows');
  await expect(fetch(`${HASH}/other`)).rejects.toMatchObject({ code: 'damaged_upload' });
});
