import { sum } from 'd3-array';
import { cellText } from '../../files/row.ts';
import { isObject, type Json } from '../../json.ts';
import { ratio } from '../../stats/confusion.ts';
import type { Scorer, Sums } from '../../stats/measures.ts';
import type { DateOrder } from '../task.ts';
import { daysIn } from './read-date.ts';
import type { Field } from './schema.ts';

/** Text without its case, and without the spaces that a line break or a scan may add or drop. */
const textKey = (value: Json) =>
  cellText(value)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?([^\p{L}\p{N} ]) ?/gu, '$1')
    .trim();

/** A list's order does not count. A date that could be either of two days equals each of them. */
function isSame(a: Json, b: Json, field: Field, order?: DateOrder): boolean {
  const { type, items, fields } = field;
  if (items && Array.isArray(a) && Array.isArray(b)) {
    const left = [...b];
    const take = (item: Json) => {
      const at = left.findIndex((other) => isSame(item, other, items, order));
      return at >= 0 && left.splice(at, 1).length > 0;
    };
    return a.length === b.length && a.every(take);
  }
  if (fields && isObject(a) && isObject(b))
    return fields.every(([name, inner]) => isSame(a[name] ?? null, b[name] ?? null, inner, order));
  const [mine = [], theirs = []] = type === 'date' ? [a, b].map((one) => daysIn(cellText(one), order)) : [];
  if (mine.length === 0 || theirs.length === 0) return textKey(a) === textKey(b);
  return mine.length === theirs.length ? mine[0] === theirs[0] : mine.some((day) => theirs.includes(day));
}

/** How an object's fields are scored. Objects are spelled as JSON, with every field. */
export function fieldScoring(fields: [string, Field][], order?: DateOrder) {
  /** For each field, 1 if it is right and 0 if not. */
  function marksOf(answer: string | null, truth: string): number[] {
    if (answer === null || answer === truth) return fields.map(() => Number(answer === truth));
    const [given, wanted] = [JSON.parse(answer), JSON.parse(truth)];
    return fields.map(([name, field]) =>
      Number(isSame(given[name] ?? null, wanted[name] ?? null, field, order)),
    );
  }
  const score = (answer: string | null, truth: string) => sum(marksOf(answer, truth)) / fields.length;

  function scorer(): Scorer {
    let [rows, exact, right] = [0, 0, fields.map(() => 0)];
    return {
      add(truth, answer) {
        const marks = marksOf(answer, truth);
        rows++;
        if (!marks.includes(0)) exact++;
        right = marks.map((mark, i) => mark + (right[i] ?? 0));
      },
      scores: () => ({
        score: ratio(sum(right), rows * fields.length),
        metric: 'field-accuracy',
        accuracy: ratio(exact, rows),
        exactMatch: ratio(exact, rows),
        fields: fields.map(([field], i) => ({ field, accuracy: ratio(right[i] ?? 0, rows) })),
      }),
    };
  }

  const sums: Sums = {
    termsOf: (answer, truth) => [score(answer, truth), 1],
    scoreOf: ([total = 0, rows = 0]) => ratio(total, rows),
    least: 0,
    scorer,
  };
  return { marksOf, score, scorer, sums };
}
