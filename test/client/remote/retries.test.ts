import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { caller } from '../../../lib/client/remote/call.ts';
import { remoteService } from '../../../lib/client/remote/service.ts';
import { START_LEASE_MS, startOnce } from '../../../lib/engine/idempotency.ts';
import { runKey } from '../../../lib/engine/run.ts';
import { InputError } from '../../../lib/errors.ts';
import { SqliteStore } from '../../../lib/store/sqlite.ts';
import { shout } from '../../api/served.ts';
import { listenOnLoopback, stopServer } from '../../support/aws-servers.ts';
import { noWait } from '../../support/harness.ts';

/** A server that gives these replies in turn. Status 0 drops the connection. */
async function answering(...replies) {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(request.headers);
    const reply = replies.shift();
    const [status, body = { message: 'From the gateway' }] = typeof reply === 'function' ? reply() : reply;
    if (status === 0) response.destroy();
    else response.writeHead(status, { location: '/elsewhere' }).end(JSON.stringify(body));
  });
  onTestFinished(() => stopServer(server));
  return { heard, service: remoteService(caller(await listenOnLoopback(server), noWait)) };
}

describe('the remote client', () => {
  test('repeats a start under one key until the gateway has an answer', async () => {
    const { service, heard } = await answering(
      [429],
      [0],
      [503],
      [409, { code: 'start_in_progress' }],
      [202, { runId: 'r' }],
    );
    expect(await service.start(shout())).toEqual({ runId: 'r' });
    expect(heard.map((headers) => headers['idempotency-key'])).toEqual(
      Array(5).fill(heard[0]['idempotency-key']),
    );
    expect(heard[0].authorization).toMatch(/execute-api\/aws4_request, SignedHeaders=\S*idempotency-key/);
  });

  test('repeats a resume only if it was surely not done, and takes a repeated delete as done', async () => {
    await expect((await answering([429], [503])).service.resume('r')).rejects.toThrow(/answered 503/);
    await expect(
      (await answering([0], [404, { code: 'run_not_found' }])).service.delete('r'),
    ).resolves.toBeUndefined();
  });

  test('waits for a start that outlasts the gateway, and does not repeat anything else that does', async () => {
    const clock = vi.spyOn(Date, 'now');
    onTestFinished(() => clock.mockRestore());
    const late = () => {
      clock.mockReturnValue(Date.now() + 30_000);
      return [503];
    };
    const { service } = await answering(late, [202, { runId: 'r' }], late);
    expect(await service.start(shout())).toEqual({ runId: 'r' });
    await expect(service.estimate(shout())).rejects.toMatchObject({ code: 'gateway_timeout' });
  });

  test.each([
    [[[403]], 'forbidden'],
    [[[302]], 'not_the_api'],
    [Array(6).fill([0]), 'remote_unreachable'],
  ])('explains %j as %s', async (replies, code) => {
    const { service, heard } = await answering(...replies);
    await expect(service.list()).rejects.toMatchObject({ code });
    expect(heard).toHaveLength(replies.length);
  });

  test.each(['', 'api.example', 'http://api.example', 'https://me:word@api.example'])(
    'refuses the URL "%s"',
    (url) => {
      expect(() => caller(url)).toThrow(/A remote URL is https/);
    },
  );
});

describe('an idempotency key', () => {
  function keyed() {
    const [store, clock] = [new SqliteStore(':memory:'), { now: 0 }];
    const make = (runId) => store.put(runKey(runId), {});
    const start = (work = make, request = { a: 1, b: 2 }) =>
      startOnce(store, { key: 'k', request }, work, () => clock.now);
    return { start, clock };
  }

  test('has a repeat wait for the first start, and take over from one that died', async () => {
    const { start, clock } = keyed();
    const first = await new Promise((begun) => start((runId) => new Promise(() => begun(runId))));
    await expect(start()).rejects.toMatchObject({ code: 'start_in_progress' });
    clock.now = START_LEASE_MS;
    expect([await start(), await start(undefined, { b: 2, a: 1 })]).toEqual([first, first]);
  });

  test('is free again after a refusal, which is told once more if it came too late to be heard', async () => {
    const { start, clock } = keyed();
    const refuse = (ms) => async () => {
      clock.now += ms;
      throw new InputError('bad_row', 'Row 9.');
    };
    await expect(start(refuse(0), { other: 1 })).rejects.toThrow('Row 9.');
    await expect(start(refuse(40_000))).rejects.toThrow('Row 9.');
    await expect(start()).rejects.toThrow('Row 9.');
    await expect(start()).resolves.toMatch(/^\d{8}-/);
  });
});
