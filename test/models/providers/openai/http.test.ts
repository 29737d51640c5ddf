import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { post } from '../../../../lib/models/providers/openai/http.ts';
import { listenOnLoopback, stopServer } from '../../../support/aws-servers.ts';

function serve(listener) {
  const server = createServer(listener);
  onTestFinished(() => stopServer(server));
  return listenOnLoopback(server);
}

/** Says back the method, the key and the body, in two parts that split a character. */
async function echo(request, response) {
  const body = Buffer.from(`\ufeff${request.method} ${request.headers.authorization} ${await text(request)}`);
  const status = request.url === '/refused' ? 429 : 200;
  response.writeHead(status, { 'retry-after': '3' }).write(body.subarray(0, -2));
  response.end(body.subarray(-2));
}

const [headers, body] = [new Headers({ authorization: 'Bearer k' }), 'Zoë 🐝'];

test.each(['/plain', '/refused', '/empty', '/301', '/302', '/303', '/307', '/308', '/elsewhere'])(
  'it gives what fetch gives for %s',
  async (path) => {
    const elsewhere = await serve(echo);
    const origin = await serve((request, response) => {
      const redirect = Number(request.url.slice(1));
      if (redirect) response.writeHead(redirect, { location: '/plain' }).end();
      else if (request.url === '/elsewhere') response.writeHead(307, { location: elsewhere }).end();
      else if (request.url === '/empty') response.writeHead(204).end();
      else echo(request, response);
    });
    const ours = await post(origin + path, headers, body, 60_000);
    const theirs = await fetch(origin + path, { method: 'POST', headers, body });

    expect([ours.status, ours.headers['retry-after'] ?? null, ours.text]).toEqual([
      theirs.status,
      theirs.headers.get('retry-after'),
      await theirs.text(),
    ]);
  },
);

test('the timeout also covers a handshake that never ends', { tags: 'slow' }, async () => {
  const silent = createTcpServer((socket) => socket.resume());
  const url = (await listenOnLoopback(silent)).replace('http', 'https');
  onTestFinished(() => void silent.close());
  await expect(post(url, headers, body, 50)).rejects.toMatchObject({ name: 'AbortError' });
});

test.each(['0', '1'])(
  'with NODE_USE_ENV_PROXY=%s it takes the route that node:http takes',
  { tags: 'slow' },
  async (use) => {
    const url = await serve((_request, response) => response.end('direct'));
    const proxy = createServer((_request, response) => response.end('proxy')).on(
      'connect',
      (_request, socket) => {
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nproxy'));
      },
    );
    onTestFinished(() => stopServer(proxy));
    const script = `
    import { get } from 'node:http';
    import { post } from './lib/models/providers/openai/http.ts';
    console.log((await post('${url}', new Headers(), '', 60000)).text);
    get('${url}', (response) => response.pipe(process.stdout));`;
    const env = { NODE_USE_ENV_PROXY: use, HTTP_PROXY: await listenOnLoopback(proxy) };
    const flags = ['--import', 'tsx', '--input-type=module', '-e', script];
    const { stdout } = await promisify(execFile)(process.execPath, flags, { env });
    expect(stdout).toMatch(/^(direct|proxy)\n\1$/);
  },
);
