import { expect, test } from 'vitest';
import { ProgressMeter } from '../../lib/cli/views/progress.ts';

function metered() {
  const meter = new ProgressMeter();
  return (seconds, ...events) => {
    for (const event of events) meter.add(event);
    return meter.read(1000 * seconds)?.text;
  };
}
const rows = (job, chunk, done, of = 1000) => ({ type: 'rows', job, chunk, done, of });

test('the time left follows the pace of new work, and not of the rows that a resume skips', () => {
  const at = metered();
  expect(at(0)).toBeUndefined();
  expect(at(0, { type: 'batch', job: 'main', rows: 1000 })).toBe('Answering, 0 of 1,000');
  expect(at(1, rows('main', 0, 250), rows('main', 1, 250))).toBe('Answering, 500 of 1,000');
  expect(at(101, rows('main', 2, 10))).toBe('Answering, 510 of 1,000, 1 h 22 min left');
  expect(at(201, rows('main', 2, 250))).toBe('Answering, 750 of 1,000, 3 min left');
  expect(at(301, rows('main', 3, 200))).toBe('Answering, 950 of 1,000, 34 s left');
  expect(at(302, { type: 'progress', stage: 'Validating', done: 5, of: 50 })).toBe('Validating, 5 of 50');
});

test("an experiment's jobs share one bar", () => {
  const at = metered();
  const grid = { type: 'grid', cells: 4, teachings: 0, batches: 4 };
  expect(at(0, grid, rows('a', 0, 50, 100), rows('b', 0, 5, 10))).toBe('Answering, 25%');
  expect(at(10, rows('a', 0, 100, 100), rows('b', 0, 10, 10))).toBe('Answering, 50%, 20 s left');
});
