import { expect, test } from 'vitest';
import { table } from '../../lib/text/layout.ts';

test('a table stays aligned with Chinese names and combining accents', () => {
  const rows = [
    ['退款请求', '7'],
    ['cafe\u0301', '12'],
    ['bug', '3'],
  ];
  expect(table(rows)).toBe('退款请求   7\ncafe\u0301      12\nbug        3');
});
