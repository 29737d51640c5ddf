import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../../lib/client/index.ts';
import { held, until } from '../models/harness.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { writeJsonl } from '../support/harness.ts';
import { size } from '../support/size.ts';
import { CONCURRENCY, processHarness } from './harness.ts';

async function serving(respond?) {
  const harness = await processHarness(2, respond);
  const server = harness.start('serve', '--port', '0');
  const [url] = await until(() => /http:\S+/.exec(server.stderr()) ?? expect.fail(server.stderr()));
  return { ...harness, ...server, client: await connect({ url }) };
}

test('SIGTERM starts no new call, keeps those in flight, and leaves a run that can be resumed', {
  tags: 'slow',
}, async () => {
  const { respond, release } = held(toyModels);
  const { client, child, ended, meter, runs, run, cwd } = await serving(respond);
  const data = { file: writeJsonl(toyRows(['ant', 'bee'], 20), cwd, 'more.jsonl') };
  const request = {
    command: 'classify',
    data,
    labels: ['ant', 'bee'],
    student: 'fake',
    prices: ['fake=1/4'],
  };
  await expect(client.start({ ...request, labels: ['x', 'y'] })).rejects.toMatchObject({
    name: 'InputError',
    code: 'unknown_labels',
    message: expect.stringMatching(/^more\.jsonl has/),
  });
  const { runId } = await client.start(request);
  await until(() => expect(meter.inFlight).toBe(CONCURRENCY));
  child.kill('SIGTERM');
  await until(async () => expect((await runs())[0].status).toBe('cancelled'));
  release();

  expect([(await ended).status, meter.requests.length]).toEqual([0, CONCURRENCY]);
  expect((await run('runs', 'resume', runId)).status).toBe(0);
  expect(meter.requests).toHaveLength(40);
});

test.runIf(size({ small: false, full: process.platform === 'linux' }))(
  'a file whose reader dies is refused, and the server answers before and after',
  async () => {
    const { client, child, cwd } = await serving();
    const helpers = () => readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g);
    const check = () => client.checkData({ file: writeJsonl(toyRows(['ant', 'bee'], 2), cwd) });
    // The reader is frozen, as it might be by a file that takes long.
    const [reader] = helpers();
    process.kill(Number(reader), 'SIGSTOP');
    const stuck = check().catch((error) => error);
    await until(() => expect(helpers()).toHaveLength(2));
    expect([(await client.list()).runs, (await check()).rows]).toEqual([[], 4]);

    process.kill(Number(reader), 'SIGKILL');
    expect(await stuck).toMatchObject({ code: 'file_too_large' });
    expect((await check()).rows).toBe(4);
  },
);
