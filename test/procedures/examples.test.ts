import { expect, test } from 'vitest';
import { highest, poolOf, similarExamples } from '../../lib/procedures/examples.ts';
import { topicRows } from '../support/fake-student.ts';

const rowsOf = (...texts) => texts.map((text, i) => ({ text, label: `c${i}` }));
const shown = async (rows, input, more = {}) =>
  (await similarExamples({ rows, show: 2, choose: 'nearest', ...more }, input)).map(({ text }) => text);

test.each([
  ['English', ['the weather is fine', 'my cards were declined', 'where is my parcel'], 'card declines'],
  ['Chinese', ['今天天气很好', '我的银行卡丢了怎么办', '快递还没有到'], '银行卡丢失了'],
  ['Japanese', ['今日はいい天気です', 'カードをなくしました', '荷物が届きません'], 'カードをなくした'],
  ['Thai', ['วันนี้อากาศดี', 'บัตรของฉันหาย', 'พัสดุยังไม่มา'], 'ฉันทำบัตรหาย'],
  ['Russian', ['хорошая погода', 'я потерял карту', 'где моя посылка'], 'карта потеряна'],
])('in %s the nearest row comes last', async (_, texts, input) => {
  expect((await shown(rowsOf(...texts), input)).at(-1)).toBe(texts[1]);
});

test("the experiments' sampler finds the words of a Chinese sentence", () => {
  const { words } = poolOf(rowsOf('今天天气很好', '我的银行卡丢了怎么办'));
  expect(highest(words.similarities(words.vectorOf('银行卡丢失了')), 1)).toEqual([1]);
});

test.each(['nearest', 'likeliest'])(
  'a row is never its own example, however it is spaced or cased: %s',
  async (choose) => {
    const rows = rowsOf('Lost my card', 'lost my keys', 'found my card');
    expect((await shown(rows, ' lost  MY card', { choose })).sort()).toEqual([
      'found my card',
      'lost my keys',
    ]);
  },
);

test('the likeliest examples outvote one near row with a stray label', async () => {
  const rows = [...topicRows(20), { text: 'honey jar x', label: 'cow' }];
  const labels = async (choose) =>
    (await similarExamples({ rows, show: 3, choose }, 'honey pollen honey jar')).map(({ label }) => label);
  expect((await labels('nearest')).includes('cow')).toBe(true);
  expect((await labels('likeliest')).at(-1)).toBe('bee');
});

test('the linear model learns rows that come sorted by class', () => {
  const { linear, grams } = poolOf(topicRows(30).toSorted((a, b) => a.label.localeCompare(b.label)));
  for (const { text, label } of topicRows(4, 'unseen'))
    expect(linear.predict(grams.vectorOf(text))).toBe(label);
});

test('rows that are read again use the index that was built for them', () => {
  expect(poolOf(topicRows(5)).grams).toBe(poolOf(topicRows(5)).grams);
  expect(poolOf(topicRows(5)).grams).not.toBe(poolOf(topicRows(6)).grams);
});

test('of equal scores the earlier is higher', () => {
  expect(highest([1, 3, 2, 3, 0], 3)).toEqual([1, 3, 2]);
  expect(highest([0, 0], 3, (row) => row > 0)).toEqual([1]);
});
