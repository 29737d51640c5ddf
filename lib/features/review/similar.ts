import { sort } from 'd3-array';
import { exampleKey, highest, poolOf } from '../../procedures/examples.ts';
import type { Example } from '../../procedures/procedure.ts';
import { excerpt } from '../../procedures/prompt.ts';
import { gramsIn, TextIndex } from '../../procedures/text-index.ts';

const SHOWN = 4;
/** Corrections change with every key, so their index is built each time, from no more than this. */
export const COMPARED = { corrections: 300, characters: 400 };

/** The labelled rows that are most like a text, by spelling. A person's answer replaces a row's older label. */
export function similarRows(text: string, labelled: Example[], corrections: Example[]) {
  const own = exampleKey(text);
  const corrected = new Set(corrections.map((row) => exampleKey(row.text)));
  const nearest = (
    rows: Example[],
    index: TextIndex,
    reviewed: boolean,
    allowed: (row: number) => boolean,
  ) => {
    const scores = index.similarities(index.vectorOf(excerpt(text)));
    return highest(scores, SHOWN, allowed).flatMap((i) => {
      const [row, score] = [rows[i], scores[i]];
      return row && score ? { text: excerpt(row.text), label: row.label, reviewed, score } : [];
    });
  };
  const { grams, keys } = poolOf(labelled);
  const starts = corrections.map((row) => row.text.slice(0, COMPARED.characters));
  const found = [
    ...nearest(corrections, new TextIndex(starts, gramsIn), true, () => true),
    ...nearest(labelled, grams, false, (i) => keys[i] !== own && !corrected.has(keys[i] ?? '')),
  ];
  return sort(found, ({ score }) => -score)
    .slice(0, SHOWN)
    .map(({ score: _, ...row }) => row);
}
