import { expect, test } from 'vitest';
import { freeCoreGauge } from '../../../../lib/models/providers/embedded/threads.ts';

test('threads give way to a busy process, and come back when it ends', () => {
  const clock = { wall: 0, ours: 0 };
  const freeCores = freeCoreGauge(4, () => ({ ...clock }));
  const after = (ms: number, cores: number) => {
    clock.wall += ms;
    clock.ours += ms * cores;
    return freeCores();
  };
  expect(after(10, 0)).toBe(4);
  expect([3.9, 3.2, 1.5, 0.2, 16].map((cores) => after(1000, cores))).toEqual([4, 3, 1, 1, 4]);
});
