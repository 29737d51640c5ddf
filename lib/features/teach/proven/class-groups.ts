import { group } from 'd3-array';
import { highest, poolOf } from '../../../procedures/examples.ts';
import type { Example } from '../../../procedures/procedure.ts';
import { excerpt } from '../../../procedures/prompt.ts';
import { byConfusion, type Miss } from '../loop/fresh-errors.ts';

/** Up to so many classes are studied in one request. More are studied in groups. */
const CLASSES = { atOnce: 20, inAGroup: 12 };
/** How many rows of each class are looked up, to see which classes lie near it. */
const ROWS_LOOKED_UP = 10;

/** About how many groups there will be. No group is smaller than it must be, so there are under twice as many. */
export const groupsWanted = (classes: number): number =>
  classes <= CLASSES.atOnce ? 1 : Math.ceil(classes / CLASSES.inAGroup);

/** Splits many classes into groups, keeping together those that the student confuses or whose rows look alike. */
export function classGroups(labels: string[], rows: Example[], misses: Miss[]): string[][] {
  if (groupsWanted(labels.length) === 1) return [labels];

  const { grams } = poolOf(rows);
  const neighbours = [...group(rows, ({ label }) => label)].flatMap(([label, own]) =>
    own.slice(0, ROWS_LOOKED_UP).map(({ text }) => {
      const scores = grams.similarities(grams.vectorOf(excerpt(text)));
      const [nearest = -1] = highest(scores, 1, (row) => rows[row]?.label !== label);
      return { text, label, prediction: rows[nearest]?.label ?? null };
    }),
  );

  const groupOf = new Map(labels.map((label) => [label, [label]]));
  function join(one: string, other: string | null): void {
    const [a, b] = [groupOf.get(one), groupOf.get(other ?? '')];
    if (!a || !b || a === b || a.length + b.length > CLASSES.inAGroup) return;
    a.push(...b);
    for (const label of b) groupOf.set(label, a);
  }
  for (const [first] of byConfusion([...misses, ...neighbours]))
    if (first) join(first.label, first.prediction);
  // Small groups that are left over share a request.
  for (const one of labels) for (const other of labels) join(one, other);
  return [...new Set(groupOf.values())];
}
