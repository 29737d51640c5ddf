import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from '@aws-sdk/client-dynamodb';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { DynamoStore } from '../../lib/store/dynamo.ts';

const dynalite: (options: object) => Server = createRequire(import.meta.url)('dynalite');

export interface Endpoints {
  dynamo: string;
  s3: string;
}

/** Gives the server's URL. */
export async function listenOnLoopback(server: Server) {
  // Under load, a server that drops idle connections races with the client that is about to reuse one.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function stopServer(server: Server) {
  const closed = new Promise((resolve) => server.close(resolve));
  server.closeAllConnections();
  return closed;
}

/** As much of S3 as the store uses: put, get, delete and list objects. */
function s3Server(objects: Map<string, Buffer>) {
  const facts = new Map<string, { item: string | string[] | undefined; time: string }>();
  return createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const [, bucket, key] = /^\/([^/?]*)\/?([^?]*)/.exec(request.url ?? '') ?? [];
    const path = `${bucket}/${key}`;
    if (request.method === 'PUT') {
      if (key) objects.set(path, body);
      facts.set(path, { item: request.headers['x-amz-meta-item'], time: new Date().toISOString() });
      response.end();
    } else if (request.method === 'DELETE') {
      objects.delete(path);
      response.writeHead(204).end();
    } else if (!key) {
      const prefix = new URL(request.url ?? '', 'http://s3').searchParams.get('prefix');
      const entries = [...objects.keys()]
        .filter((name) => name.startsWith(`${bucket}/${prefix}`))
        .map(
          (name) =>
            `<Key>${name.slice(path.length)}</Key><LastModified>${facts.get(name)?.time}</LastModified>`,
        );
      response.end(
        `<ListBucketResult>${entries.map((entry) => `<Contents>${entry}</Contents>`).join('')}</ListBucketResult>`,
      );
    } else if (objects.has(path)) {
      const item = facts.get(path)?.item;
      response.writeHead(200, item ? { 'x-amz-meta-item': item } : {}).end(objects.get(path));
    } else response.writeHead(404).end('<Error><Code>NoSuchKey</Code></Error>');
  });
}

/** Creates a table and a bucket. `open` gives a new client of them, perhaps by way of other endpoints. */
export async function createAwsStore(endpoints: Endpoints) {
  const [table, bucket] = ['items', 'values'];
  const connect = ({ dynamo, s3 }: Endpoints, maxAttempts?: number) => {
    const account = { region: 'us-east-1', credentials: { accessKeyId: 'test', secretAccessKey: 'test' } };
    return {
      dynamo: new DynamoDBClient({ ...account, maxAttempts, endpoint: dynamo }),
      s3: new S3Client({ ...account, maxAttempts, endpoint: s3, forcePathStyle: true }),
    };
  };
  const { dynamo, s3 } = connect(endpoints);
  await s3.send(new CreateBucketCommand({ Bucket: bucket }));
  await dynamo.send(
    new CreateTableCommand({
      TableName: table,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
      KeySchema: [
        { AttributeName: 'pk', KeyType: 'HASH' },
        { AttributeName: 'sk', KeyType: 'RANGE' },
      ],
    }),
  );
  await waitUntilTableExists(
    { client: dynamo, minDelay: 0.01, maxDelay: 1, maxWaitTime: 60 },
    { TableName: table },
  );
  const open = (through = endpoints, maxAttempts?: number) =>
    new DynamoStore({ table, bucket, ...connect(through, maxAttempts) });
  return { store: open(), open, table, bucket, endpoints };
}

/** A DynamoStore over dynalite and a small S3, both in memory and on loopback. */
export async function startAwsStore() {
  const objects = new Map<string, Buffer>();
  const [dynamo, s3] = [dynalite({ createTableMs: 0 }), s3Server(objects)];
  const aws = await createAwsStore({
    dynamo: await listenOnLoopback(dynamo),
    s3: await listenOnLoopback(s3),
  });
  const stop = async () => void (await Promise.all([stopServer(dynamo), stopServer(s3)]));
  return { ...aws, objects, stop };
}
