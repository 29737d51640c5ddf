import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packRow, unpackRow } from '../../lib/engine/packed-rows.ts';

const stored = (row) => JSON.stringify(packRow(row));

test('any row comes back as it was', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'b', '\n', '😀', '\ud83d'),
    maxLength: 60,
    size: 'max',
  });
  const values = fc.dictionary(fc.constantFrom('b', 'a', '2', '1'), fc.oneof(text, fc.array(text), fc.nat()));
  fc.assert(
    fc.property(values, text, (values, glue) => {
      const texts = Object.values(values).flat();
      const row = { values, inputs: { all: texts.toReversed().join(glue), first: `${texts[0]}`, none: '' } };
      expect(unpackRow(JSON.parse(stored(row)))).toEqual(row);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a long text is stored once, alone, among other columns or nested', () => {
  const [title, body] = ['a title that is long enough to count', 'word '.repeat(2000)];
  for (const row of [
    { values: { body }, inputs: { text: body } },
    { values: { title, body }, inputs: { text: `title: ${title}\nbody: ${body}` } },
    { values: { data: { text: body } }, inputs: { text: body } },
  ])
    expect(stored(row).length).toBeLessThan(body.length + 200);
});
