import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { bytesUnder } from '../../test/support/files-holding.ts';
import { smallDisk } from '../../test/support/small-disk.ts';
import { type Bench, CLASSIFY, rowsOf, secondsSince } from './harness.ts';

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

export async function storeSize({ folder, start, write }: Bench): Promise<void> {
  const long = write(
    'long.jsonl',
    rowsOf(5000, () => randomBytes(10_000).toString('hex')),
  );
  const { status } = await start('large', ['classify', long, ...CLASSIFY, '--concurrency', '64']).ended;
  const [store, home] = [statSync(join(folder, 'large', 'store.db')).size, bytesUnder(join(folder, 'large'))];
  console.log(
    `${megabytes(statSync(long).size)} of texts: ${status}; store ${megabytes(store)}, home ${megabytes(home)}`,
  );

  const { runId } = await start('large', [
    'classify',
    write(
      'one.jsonl',
      rowsOf(1, () => 'A bug.'),
    ),
    ...CLASSIFY,
  ]).ended;
  const began = performance.now();
  const { deleted } = await start('large', ['runs', 'delete', runId]).ended;
  console.log(`A small run beside it: deleted ${deleted} in ${secondsSince(began)}`);
}

export async function fullDisk({ folder, start, write, requests }: Bench): Promise<void> {
  const classify = [
    'classify',
    write(
      'short.jsonl',
      rowsOf(2000, (row) => `Ticket ${row}: it crashes.`),
    ),
    ...CLASSIFY,
  ];
  const disk = await smallDisk(join(folder, 'small'), 20);
  const onDisk = (args: string[]) => start('small', args, disk.prefix(folder));
  try {
    const { status } = await onDisk(classify).ended;
    console.log(`2,000 rows on a disk of 20 MB: ${status}; home ${megabytes(bytesUnder(disk.folder))}`);

    await requests();
    const running = onDisk([...classify, '--no-cache']);
    const named = running.says(/no room left/);
    let before = 0;
    for (; before < 500; await setTimeout(20)) before += await requests();
    // The other program goes on taking whatever is freed.
    const filling = setInterval(disk.fill, 20);
    disk.fill();
    const began = performance.now();
    before += await requests();
    const seconds = await named.then(() => secondsSince(began));
    const { runId, error } = await running.ended;
    const after = await requests();
    clearInterval(filling);
    disk.free();
    const resumed = await onDisk(['runs', 'resume', runId]).ended;
    const twice = before + after + (await requests()) - 2000;
    console.log(`Filled at call ${before}: ${error.code} after ${seconds} and ${after} more requests`);
    console.log(`Resumed: ${resumed.status}; ${twice} replies bought twice`);
  } finally {
    disk.remove();
  }
}
