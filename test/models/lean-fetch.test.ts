import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { leanFetch } from '../../lib/models/providers/openai/lean-fetch.ts';
import { listenOnLoopback, stopServer } from '../support/aws-servers.ts';

test.each(['/plain', '/moved', '/empty', '/refused'])('it gives what fetch gives for %s', async (path) => {
  const server = createServer(async (request, response) => {
    const body = Buffer.from(`\ufeff${request.headers.authorization} ${await text(request)}`);
    if (request.url === '/moved') response.writeHead(308, { location: '/plain' }).end();
    else if (request.url === '/empty') response.writeHead(204).end();
    else {
      // In two parts, which split a character.
      response
        .writeHead(request.url === '/refused' ? 429 : 200, { 'retry-after': '3' })
        .write(body.subarray(0, -2));
      response.end(body.subarray(-2));
    }
  });
  const url = (await listenOnLoopback(server)) + path;
  onTestFinished(() => stopServer(server));
  const seenBy = async (send) => {
    const response = await send(url, {
      method: 'POST',
      headers: { authorization: 'Bearer k' },
      body: 'Zoë 🐝',
    });
    return [response.status, response.ok, response.headers.get('retry-after'), await response.text()];
  };
  expect(await seenBy(leanFetch)).toEqual(await seenBy(fetch));
});
