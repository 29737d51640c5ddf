import { expect, test } from 'vitest';
import { takingTurns } from '../../../lib/hosts/local/turns.ts';
import { SqliteStore } from '../../../lib/store/sqlite.ts';

test('readers that never wait for anything else let a timer fire, and each gets its turn', async () => {
  const store = takingTurns().pausing(new SqliteStore(':memory:'));
  const reads = [0, 0, 0];
  let fired = false;
  setTimeout(() => {
    fired = true;
  }, 1);
  const isEnough = () => fired && reads.every((count) => count > 0);
  await Promise.all(
    reads.map(async (_, reader) => {
      for (; !isEnough() && reads[reader] < 1e6; reads[reader]++)
        await store.get({ partition: 'a', id: 'b' });
    }),
  );
  expect(Math.max(...reads)).toBeLessThan(1e6);
});
